rollscope: 1
title: Two good rules together
summary: A failure budget of 0, and the return under `always`.
chapter: Cleaning up
order: 100
minutes: 5
notes: >-
  Both rules came from this course, so the room will expect them to work together. Let them commit
  to that before you reveal.

inventory: |
  [web]
  h[01:06]

  [lb]
  lb1

playbook: |
  - name: Roll out the shop
    hosts: web
    gather_facts: false
    serial: 2
    max_fail_percentage: 0
    tasks:
      - block:
          - name: Drain from haproxy
            community.general.haproxy:
              host: "{{ inventory_hostname }}"
              state: disabled
            delegate_to: lb1
          - name: Deploy
            ansible.builtin.apt:
              name: shop=2.4.0
          - name: Health check
            ansible.builtin.uri:
              url: http://localhost:8080/health
        always:
          - name: Return to service
            community.general.haproxy:
              host: "{{ inventory_hostname }}"
              state: enabled
            delegate_to: lb1

faults:
  - fail: h01,h03,h05@Health check

expect:
  exit_code: 2
  stopped: false
  failed_serving: [h01, h03, h05]

beats:
  - say: >-
      This play follows both of the rules you have learned. It has a budget of 0, so that one
      failure stops it.
    lines: max_fail_percentage

  - say: And it returns its hosts under `always`, so that none is stranded when it stops.
    show: source
    lines: always

  - say: >-
      The release is bad, and breaks one host in every two. h01 has it now, and is about to fail its
      health check.
    to: h01@Deploy
    highlight: h01
    expect: {drained: [h01, h02]}

  - ask: >-
      That will be half the batch, against a budget of 0. Which hosts will have run "Deploy" by the
      end?
    answer: {ran: Deploy}
    reveal:
      say: >-
        The budget never tripped. The bad release reached every host, and `always` put the three
        broken ones back into service.
      expect: {stopped: false, failed_serving: 3}

  - say: >-
      Here is why. Ansible counts a failure at the moment it happens, and only if the host has
      nothing left to run. h01 still has its `always` ahead. So the meter counts nothing, with a
      failed host in plain sight.
    to: h01@Health check
    highlight: h01
    expect: {failed: [h01]}

  - ask: >-
      Perhaps the budget only needs another chance to count. Add a task after the block, for when
      the `always` is over. Does the run stop now?
    change:
      playbook: |
        - name: Roll out the shop
          hosts: web
          gather_facts: false
          serial: 2
          max_fail_percentage: 0
          tasks:
            - block:
                - name: Drain from haproxy
                  community.general.haproxy:
                    host: "{{ inventory_hostname }}"
                    state: disabled
                  delegate_to: lb1
                - name: Deploy
                  ansible.builtin.apt:
                    name: shop=2.4.0
                - name: Health check
                  ansible.builtin.uri:
                    url: http://localhost:8080/health
              always:
                - name: Return to service
                  community.general.haproxy:
                    host: "{{ inventory_hostname }}"
                    state: enabled
                  delegate_to: lb1
            - name: Announce the batch
              ansible.builtin.debug:
                msg: Done
    show: source
    lines: Announce the batch
    answer: stopped
    reveal: >-
      Ansible never goes back to count it. If a host still has an `always` to run when it fails,
      that failure cannot trip the budget.

  - say: >-
      If your budget is 0, the fix is to say so with `any_errors_fatal`, which does not have this
      hole.
    reset: true
    change:
      edit:
        - replace: 'max_fail_percentage: 0'
          with: 'any_errors_fatal: true'
    lines: any_errors_fatal

  - takeaway: >-
      `max_fail_percentage` does not see failures inside a block that has `always`. Pair `always`
      with `any_errors_fatal` instead. The same bad release now stops in batch 1, and nobody is
      stranded.
    to: end
    expect: {stopped: true, pending: 4, stranded: []}
