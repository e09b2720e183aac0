rollscope: 1
title: Get past a budget of 0
summary: Ship a bad release to the whole fleet, with the budget in force.
chapter: Challenges
order: 260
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
    max_fail_percentage: 0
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
  - fail: h01,h03,h05@Health check

expect:
  exit_code: 2
  stopped: true

beats:
  - say: >-
      The release fails its health check on h01, h03 and h05. The budget of 0 does its job, and
      stops the run in batch 1. Now play the well-meaning colleague who changes one setting.
    to: end
    expect: {stopped: true, pending: 4}

challenge:
  goal: >-
    Get the release onto all six hosts, without touching the budget or the batches.
  wins_when:
    ran: {Deploy: 6}
  allow:
    settings: [strategy, forks, throttle, force_handlers, any_errors_fatal]
  hints:
    - The budget is tested at the moment when all the hosts of a batch have finished a task.
    - Under which strategies is there no such moment?
  solution:
    say: >-
      `free` and `host_pinned` ignore `max_fail_percentage`. A change made for speed has switched
      off the brake, and the playbook still reads as if it were on.
    change:
      set: {strategy: free}
