rollscope: 1
title: Leave monitoring off
summary: This playbook shrugs off a failed host. Get its alerts stuck off.
chapter: Challenges
order: 280
minutes: 8

inventory: |
  [web]
  h[01:06]

  [lb]
  lb1

playbook: |
  - name: Silence monitoring
    hosts: web
    gather_facts: false
    tasks:
      - name: Silence alerts
        community.general.nagios:
          action: disable_alerts
          host: "{{ inventory_hostname }}"
          services: http
        delegate_to: nagios1

  - name: Roll out the shop
    hosts: web
    gather_facts: false
    serial: [1, 5]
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

  - name: Re-enable monitoring
    hosts: web
    gather_facts: false
    tasks:
      - name: Re-enable alerts
        community.general.nagios:
          action: enable_alerts
          host: "{{ inventory_hostname }}"
          services: http
        delegate_to: nagios1

expect:
  exit_code: 0
  unguarded: []

beats:
  - say: >-
      Alerts are silenced in the first play, and turned on in the third. There is no budget and no
      `any_errors_fatal`, so the author is sure that the third play always runs.
    to: Silence alerts
    expect: {unguarded: 6}

challenge:
  goal: Fail one task on one host, and leave all six with their alerts off.
  wins_when:
    unguarded: 6
  allow:
    faults: [fail]
    most_faults: 1
  hints:
    - Even with no budget, one rule can stop a playbook.
    - Which host is a whole batch by itself?
  solution:
    say: >-
      The canary is a batch of one, and a batch that fails as a whole stops the playbook. So when
      the canary does its job, the whole fleet is left unwatched.
    change:
      faults:
        - fail: h01@Health check
