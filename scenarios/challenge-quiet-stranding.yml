rollscope: 1
title: Strand a host, and exit 0
summary: Leave a healthy host drained in a run that passes any pipeline.
chapter: Challenges
order: 250
minutes: 8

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

expect:
  exit_code: 0
  stranded: []

beats:
  - say: >-
      This playbook is careful. It stops at any error, and returns its hosts under `always`. Its
      author says that a green run means every host is serving. Prove them wrong.
    show: source
    lines: always

challenge:
  goal: With one fault, leave a host stranded in a run that exits 0.
  wins_when:
    stranded: {at_least: 1}
    exit_code: 0
  allow:
    faults: [fail, unreachable, meta, interrupt, kill]
    most_faults: 1
  hints:
    - A failure gives 2 and a lost connection gives 4. You need a way out that is not an error.
    - Press n once, so that batch 1 is drained. Then press m.
  solution:
    say: >-
      `end_host`, `end_batch` and `end_play` are not errors, and they skip `always`. Any of them
      between a drain and its return strands a host in a green run.
    change:
      faults:
        - meta: end_host:h01@Deploy
