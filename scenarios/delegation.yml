rollscope: 1
title: Running a task somewhere else
summary: '`delegate_to`: whose variables, whose facts, and whose fault.'
chapter: Who runs what, and when
order: 200
minutes: 6
notes: >-
  The timeline is the part to linger on. Ask who edits a file on a load balancer from several hosts
  at once.

inventory: |
  [web]
  h[01:04]

  [web:vars]
  port=8080

  [lb]
  lb1 port=443

playbook: |
  - name: Roll out the shop
    hosts: web
    gather_facts: false
    serial: 2
    tasks:
      - name: Show the port
        ansible.builtin.debug:
          msg: "{{ inventory_hostname }}:{{ port }}"
        delegate_to: lb1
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
  - unreachable: lb1@Return to service

expect:
  exit_code: 4
  unreachable: [h01, h02]

beats:
  - say: >-
      The drain in this playbook has `delegate_to: lb1`. The task is about a web host, but it has to
      run on the load balancer. So two hosts are involved, and each has its own variables.
    change: {faults: []}
    highlight: lb1

  - ask: >-
      The web hosts have `port=8080`, and lb1 has `port=443`. Batch 1 is h01 and h02. What does this
      task print?
    show: source
    lines: Show the port
    answer: {printed: Show the port}
    choices:
      - lb1:443
      - h01:443 and h02:443
      - {say: h01:8080 and h02:8080, right: true}
    reveal:
      to: Show the port
      show: output
      say: >-
        A delegated task still belongs to its host, runs once for each, and sees that host's
        variables. Only the connection goes elsewhere.
      expect: {printed: {Show the port: ['h01:8080', 'h02:8080']}}

  - say: >-
      The facts it sets go to the host too, unless you add `delegate_facts: true`. Here `pool` is
      set without it, and `backend` with it.
    change:
      playbook: |
        - name: Set two facts
          hosts: h01
          gather_facts: false
          tasks:
            - name: Set the pool
              ansible.builtin.set_fact: {pool: blue}
              delegate_to: lb1
            - name: Set the backend
              ansible.builtin.set_fact: {backend: shop}
              delegate_to: lb1
              delegate_facts: true
            - name: Who has what
              ansible.builtin.debug:
                msg: >-
                  h01: pool={{ pool | default('-') }} backend={{ backend | default('-') }},
                  lb1: pool={{ hostvars.lb1.pool | default('-') }}
                  backend={{ hostvars.lb1.backend | default('-') }}
            - name: Use ansible_delegated_vars
              ansible.builtin.debug:
                msg: "{{ ansible_delegated_vars.lb1.port }}"
    show: source
    lines: [Set the pool, delegate_facts]

  - say: >-
      `pool` went to h01, and only `backend` to lb1. Read a delegate's variables with
      `hostvars.lb1`. Some guides use `ansible_delegated_vars`, but in a later task that is
      undefined, and fails the host.
    to: Use ansible_delegated_vars
    show: output
    expect:
      failed: [h01]
      printed: {Who has what: ['h01: pool=blue backend=-, lb1: pool=- backend=shop']}

  - say: >-
      Back to the rollout, in one batch of four. Each host has a lane here. All four drains hit lb1
      in the same second. If the task edits a file there, they overwrite one another.
    reset: true
    change: {faults: [], set: {serial: 4}}
    to: end
    show: timeline

  - say: >-
      `throttle: 1` on the task makes them take turns. The drains now form a staircase, and the
      other tasks still run side by side.
    change:
      edit:
        - replace: '- name: Drain from haproxy'
          with: |
            - name: Drain from haproxy
              throttle: 1
    to: end
    show: timeline

  - ask: >-
      Batches of two again. The web hosts are fine, but lb1 goes down just before the first return.
      Which web hosts does Ansible report as unreachable?
    reset: true
    to: Health check
    highlight: lb1
    answer: unreachable
    reveal:
      say: >-
        The host gets the blame for its delegate, and lb1 has no line in the recap. The whole batch
        is lost, so the run stops with both hosts drained.
      expect: {out_of_service: [h01, h02], stopped: true}

  - takeaway: >-
      Delegation moves the connection and nothing else. The variables, the facts and the blame stay
      with the host. When a healthy host is reported unreachable, look for the arrow: `[h01 ->
      lb1]`.
    show: output
    to: Return to service
