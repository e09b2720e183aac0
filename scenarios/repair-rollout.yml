rollscope: 1
title: Repair a rollout
summary: Edit the playbook until no fault can strand a host.
chapter: Repairs
order: 300
minutes: 15
notes: >-
  Let people work in pairs. Most start by removing `any_errors_fatal`, and rollscope then tells them
  that the run no longer stops.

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
  stranded: [h04]

beats:
  - say: >-
      Last night h03 failed its health check, and h04 was stranded until morning. This time you fix
      the playbook yourself, in your own editor. Each time you save, rollscope tries every fault on
      it.
    to: end
    highlight: h04
    expect: {stranded: [h04]}

challenge:
  goal: No fault may strand a host. Keep batches of two, and still stop when h03 fails its check.
  repair: [stranded]
  wins_when:
    stopped: true
    batch_sizes: [2, 2]
  hints:
    - The stop is fine. What is missing is a step that runs even after it.
    - Put the first three tasks under "block", and the return under its "always".
  solution:
    say: >-
      With the return under `always`, a stop no longer skips it. For a real playbook, go one step
      further, and return only the hosts that passed their check.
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
