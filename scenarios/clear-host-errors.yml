rollscope: 1
title: Letting a host back in
summary: '`clear_host_errors` after a reboot, a failure and a budget.'
chapter: Errors and exit codes
order: 185
minutes: 6
notes: >-
  If nobody in the room uses `clear_host_errors`, the first question and the takeaway are enough.

inventory: |
  [web]
  h[01:04]

  [lb]
  lb1

playbook: |
  - name: Roll out the shop
    hosts: web
    gather_facts: false
    serial: 2
    tasks:
      - name: Drain from haproxy
        community.general.haproxy:
          host: "{{ inventory_hostname }}"
          state: disabled
        delegate_to: lb1
      - name: Reboot
        ansible.builtin.command: systemctl reboot
      - name: Wait a minute
        ansible.builtin.pause:
          seconds: 60
      - name: Readmit
        ansible.builtin.meta: clear_host_errors
      - name: Health check
        ansible.builtin.uri:
          url: http://localhost:8080/health
      - name: Return to service
        community.general.haproxy:
          host: "{{ inventory_hostname }}"
          state: enabled
        delegate_to: lb1

  - name: Record the release
    hosts: web
    gather_facts: false
    tasks:
      - name: Note the version
        ansible.builtin.lineinfile:
          path: /etc/shop/releases
          line: 2.4.0

faults:
  - unreachable: h02@Reboot
  - reachable: h02@Wait a minute

expect:
  exit_code: 0
  in_service: 4

beats:
  - say: >-
      A reboot can cut the connection before the task reports back. Ansible then marks the host
      unreachable, and drops it. `meta: clear_host_errors` is there to let such hosts back in.
    show: source
    lines: [Reboot, Readmit]

  - say: That has just happened to h02. It will be up again within the minute.
    to: Reboot
    highlight: h02
    expect: {unreachable: [h02]}

  - say: >-
      h01 waits, and then clears the errors. h02 is back in the play, but not in step: h01 has been
      checked and returned, while h02 is still drained.
    to: Return to service
    highlight: h02
    expect: {in_service: [h01], drained: [h02]}

  - ask: >-
      Now h02 gets its turn. It never finished the reboot task. Which hosts will have finished
      "Reboot" when this batch ends?
    answer: {ran: Reboot}
    reveal:
      to: batch 1
      say: >-
        h02 does not try again. It resumes after the task that it missed. Had the connection dropped
        before the reboot, it would be serving on the old kernel, and the exit code would still be
        0.
      expect: {in_service: [h01, h02], exit_code: 0}

  - ask: >-
      Now try a failure instead. The reboot task fails on h02, and the errors are cleared as before.
      Which hosts end up out of service?
    change:
      faults:
        - fail: h02@Reboot
    to: Drain from haproxy
    highlight: h02
    answer: out_of_service
    reveal:
      highlight: h02
      say: >-
        A failed host is forgiven, but rejoins only at the next play. It misses its return and
        records a version it may not have. The exit code is 0.
      expect: {stranded: [h02], exit_code: 0, ran: {Note the version: 4}}

  - ask: >-
      One batch of four, with a budget of 30%. h02 fails before the errors are cleared, and h03
      fails its health check after. That is 50%. Does the run stop?
    change:
      set: {serial: 4, max_fail_percentage: 30}
      faults:
        - fail: h02@Reboot
        - fail: h03@Health check
    to: Drain from haproxy
    highlight: [h02, h03]
    answer: stopped
    reveal: Clearing the errors also clears the count. Ansible saw 25%, and then 25% again.

  - say: >-
      The fix is to have no error to clear. The `reboot` module expects the connection to drop, and
      waits for the host by itself.
    reset: true
    change:
      edit:
        - replace: |
            ansible.builtin.command: systemctl reboot
            - name: Wait a minute
            ansible.builtin.pause:
            seconds: 60
            - name: Readmit
            ansible.builtin.meta: clear_host_errors
          with: 'ansible.builtin.reboot:'
      faults:
        - fail: h02@Reboot
    show: source
    lines: Reboot

  - takeaway: >-
      `clear_host_errors` forgets every error, not just the one you expected. Without it, you hear
      about the failed reboot: h02 stays failed, it records no version, and the exit code is 2.
    to: end
    highlight: h02
    expect: {exit_code: 2, failed: [h02], ran: {Note the version: [h01, h03, h04]}}
