rollscope: 1
title: Lose half the fleet
summary: Never more than three hosts out. Double that with one fault.
chapter: Challenges
order: 270
minutes: 10

inventory: |
  [web]
  h[01:12]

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

expect:
  exit_code: 0
  lowest_serving: 9

beats:
  - say: >-
      Twelve hosts go three at a time, and any error is fatal. The change request says that at worst
      three hosts are out. Find the fault it overlooked.
    to: end
    show: capacity
    expect: {lowest_serving: 9}

challenge:
  goal: With one fault, get 6 of the 12 hosts out at the same time.
  wins_when:
    lowest: {web: {at_most: 6}}
  allow:
    faults: [fail, unreachable, meta, interrupt, kill]
    most_faults: 1
  hints:
    - You need one batch to stay out while the next is drained.
    - What cuts a batch short but lets the rollout go on?
  solution:
    say: >-
      An unreachable host under `any_errors_fatal`, like `end_batch`, abandons its batch while the
      rollout goes on. The next batch is then drained on top of it.
    change:
      faults:
        - unreachable: h01
