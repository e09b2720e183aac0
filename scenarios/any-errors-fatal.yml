rollscope: 1
title: Stop at the first failure
summary: '`any_errors_fatal` sounds safe. Where does it leave the batch?'
chapter: Stopping on failure
order: 50
minutes: 5
notes: >-
  The stranded host is the heart of the course. Stay on the output until someone notices that
  nothing in it mentions h04 again.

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
    any_errors_fatal: true
    tasks:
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
      - name: Return to service
        community.general.haproxy:
          host: "{{ inventory_hostname }}"
          state: enabled
        delegate_to: lb1

faults:
  - fail: h03@Health check

expect:
  exit_code: 2
  in_service: [h01, h02]
  failed: [h03]
  stranded: [h04]
  pending: [h05, h06]

beats:
  - say: >-
      Six hosts, two at a time. `any_errors_fatal` tells Ansible to stop everything when any host
      fails. It sounds like the safe choice.
    change: {faults: []}
    lines: any_errors_fatal

  - say: Batch 1 is drained, updated, checked and returned. All is well.
    to: batch 1
    expect: {in_service: [h01, h02]}

  - say: >-
      Batch 2 is drained and has the release. Now we break something: the health check will fail on
      h03.
    inject:
      - fail: h03@Health check
    to: h03@Deploy
    highlight: h03
    expect: {drained: [h03, h04]}

  - ask: h03 fails the check, and h04 passes it. Which hosts end up out of service?
    highlight: h03
    answer: out_of_service
    reveal:
      to: h03@Health check
      say: >-
        The batch finishes the fatal task, and then the playbook stops. "Return to service" never
        runs. h04 is healthy and updated, and gets no traffic. It is stranded.
      expect: {failed: [h03], stranded: [h04]}

  - say: >-
      This is what your terminal would show. Only h03 stands out. The last you hear of h04 is "ok",
      and its line in the recap says `failed=0`. Nothing tells you to go and put it back.
    to: end
    show: output
    expect: {ran: {Return to service: [h01, h02]}}

  - say: >-
      The recap has four lines for six hosts. h05 and h06 ran no task, so Ansible does not list
      them. They are still serving the old release.
    show: recap
    expect: {not_in_recap: [h05, h06]}

  - say: >-
      The fix has two parts. First, the drain, the deploy and the check go into a `block`.
    change:
      playbook: |
        - name: Roll out the shop
          hosts: web
          gather_facts: false
          serial: 2
          any_errors_fatal: true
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
    show: source
    lines: site.yml:7-8

  - say: >-
      Then the return moves into the block's `always` section, which runs whether the block fails or
      not.
    show: source
    lines: always

  - ask: >-
      h03 is about to fail its check again, and this time `always` will tidy up. Which hosts will
      have the release by the end?
    to: h03@Deploy
    highlight: h03
    answer: {ran: Deploy}
    reveal:
      say: >-
        `always` does not forgive the failure. It runs, and then the playbook stops as before, so
        batch 3 never starts.
      expect: {stopped: true, pending: [h05, h06]}

  - takeaway: >-
      `any_errors_fatal` stops the batch where it stands, healthy hosts included. Put the return
      under `always`, and h04 is back in service. So is the broken h03, which we fix in "Cleaning
      up".
    to: end
    highlight: h04
    expect: {stopped: true, stranded: [], failed_serving: [h03], pending: [h05, h06]}
