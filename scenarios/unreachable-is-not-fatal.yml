rollscope: 1
title: A host that is down
summary: What the stop rules make of a host that does not answer.
chapter: Stopping on failure
order: 80
minutes: 5
notes: >-
  This one surprises people who have used Ansible for years. Leave time for them to disbelieve it,
  and to try `u` on another host.

inventory: |
  [web]
  h[01:06]

  [lb]
  lb1

playbook: |
  - name: Roll out the shop
    hosts: web
    gather_facts: false
    serial: 3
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

  - name: Record the release
    hosts: web
    gather_facts: false
    tasks:
      - name: Note the version
        ansible.builtin.lineinfile:
          path: /etc/shop/releases
          line: 2.4.0

faults:
  - unreachable: h01

expect:
  exit_code: 4
  stopped: false
  unreachable: [h01]
  stranded: [h02, h03]

beats:
  - say: >-
      Two batches of three under `any_errors_fatal`, and then a second play. h01 has been down since
      yesterday, and nobody has noticed.
    lines: any_errors_fatal
    highlight: h01

  - say: >-
      The drain succeeds for all three. It runs on the load balancer, so Ansible has not yet tried
      to connect to h01.
    to: Drain from haproxy
    highlight: h01
    expect: {drained: [h01, h02, h03]}

  - ask: >-
      "Deploy" will find h01 unreachable. The playbook says that any error is fatal. Which hosts get
      as far as their health check?
    answer: {ran: Health check}
    reveal:
      say: >-
        You get the worst of both. Batch 1 is cut short, which strands h02 and h03. Then the rollout
        goes on to batch 2, and the second play runs as well. The exit code is 4.
      expect: {stranded: [h02, h03], plays: 2, exit_code: 4}

  - say: >-
      Batch 2 was drained while batch 1 was still out. For three tasks, nothing was serving at all.
    show: capacity
    expect: {lowest_serving: 0}

  - ask: >-
      Try the strictest budget instead, `max_fail_percentage: 0`. And this time h02 is down too,
      which makes two hosts of three. Does the run stop?
    change:
      edit:
        - replace: 'any_errors_fatal: true'
          with: 'max_fail_percentage: 0'
      faults:
        - unreachable: h01,h02
    lines: max_fail_percentage
    answer: stopped
    reveal:
      say: >-
        A budget counts failed hosts only. To Ansible an unreachable host has not failed, so it is
        never counted.
      expect: {unreachable: [h01, h02], in_service: 4}

  - say: >-
      The fix is to look before you drain. A first play, with no `serial`, pings every host. Then it
      asserts that every host it began with is still in the play.
    reset: true
    change:
      edit:
        - replace: '- name: Roll out the shop'
          with: |
            - name: Check the fleet
              hosts: web
              gather_facts: false
              tasks:
                - name: Ping
                  ansible.builtin.ping:
                - name: Every host answered
                  ansible.builtin.assert:
                    that: ansible_play_hosts == ansible_play_hosts_all
                  run_once: true

            - name: Roll out the shop
    show: source
    lines: ['name: Ping', run_once]

  - takeaway: >-
      An unreachable host is not a failed one, and does not stop the run, so check for it first.
      With h01 down, the run now ends before any drain, and the five live hosts keep serving. h02
      shows as failed only because it ran the assert.
    to: Every host answered
    expect: {stopped: true, out_of_service: [], failed: [h02]}
