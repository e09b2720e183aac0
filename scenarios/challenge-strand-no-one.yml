rollscope: 1
title: Make it safe
summary: Find the settings under which no single failure strands a host.
chapter: Challenges
order: 290
minutes: 10

inventory: |
  [web]
  h[01:08]

  [lb]
  lb1

playbook: |
  - name: Roll out the shop
    hosts: web
    gather_facts: false
    serial: 2
    any_errors_fatal: true
    max_fail_percentage: 20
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
  - fail: h08@Health check

expect:
  stranded: [h07]
  stranding_failures: {at_least: 1}

beats:
  - say: >-
      Now it is your turn. As this play stands, one failed task strands a healthy host: here h08
      fails, and h07 is left out. Fixing this one case is not enough. rollscope will fail every task
      on every host, one at a time.
    to: end
    highlight: h07
    expect: {stranded: [h07]}

challenge:
  goal: No single failure may strand a host. Use at most four batches, and keep six hosts serving.
  wins_when:
    stranding_failures: 0
    batches: {at_most: 4}
    lowest_serving: {at_least: 6}
  allow:
    settings: [serial, max_fail_percentage, any_errors_fatal]
  hints:
    - A host is stranded when another host's failure stops its batch. Two settings here do that.
    - One host in a batch of two is 50%, and a budget of 50 lets that pass.
  solution:
    say: >-
      With no `any_errors_fatal` and a budget of 50 or more, one failed host drops out alone. The
      price is that a flaky release goes further. To have both, keep `any_errors_fatal` and return
      hosts under `always`.
    change:
      set: {any_errors_fatal: false, max_fail_percentage: 50}
