rollscope: 1
title: Waiting for the slowest host
summary: linear, free and host_pinned on a timeline, with forks.
chapter: Who runs what, and when
order: 220
minutes: 5
notes: >-
  Someone will ask which strategy is fastest. Here all three take about as long, and what differs is
  how long each host is out.

inventory: |
  [web]
  h[01:04]

  [lb]
  lb1

playbook: |
  - name: Roll out the shop
    hosts: web
    gather_facts: false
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

durations:
  Deploy: 3
  h01@Deploy: 12

options:
  forks: 4

expect:
  exit_code: 0
  seconds: 15

beats:
  - say: >-
      Four hosts in one batch, each with a lane on the timeline. "Deploy" takes 3 seconds, but 12 on
      h01. The default strategy is `linear`: no host starts a task until all have finished the one
      before. Three hosts sit drained, waiting for h01.
    to: end
    show: timeline
    expect: {seconds: 15}

  - say: >-
      With `strategy: free`, each host runs ahead as fast as it can. The run takes just as long, but
      three hosts are back in service after 6 seconds instead of 15.
    change: {set: {strategy: free}}
    to: end
    show: timeline
    expect: {seconds: 15}

  - ask: >-
      `forks` is how many tasks Ansible runs at once, 5 by default. Keep `free`, and cut it to 2.
      How many hosts are serving at the worst moment?
    change: {options: {forks: 2}}
    answer: lowest_serving
    reveal:
      show: timeline
      say: >-
        Forks limit tasks, not hosts in progress. The two workers go from host to host, and soon all
        four are drained. `throttle` is the same limit, for one task or block.

  - say: >-
      `host_pinned` is like `free`, but a worker stays with its host until that host is done. With
      two forks, no more than two hosts are ever out, and h01 holds nobody up.
    change: {set: {strategy: host_pinned}}
    to: end
    show: timeline
    expect: {lowest_serving: 2}

  - ask: >-
      That looks like the perfect rolling update. The play has `max_fail_percentage: 0`, and now the
      release fails its health check on every host. Which hosts deploy it?
    inject:
      - fail: web@Health check
    to: start
    lines: max_fail_percentage
    answer: {ran: Deploy}
    reveal:
      say: >-
        `free` and `host_pinned` ignore `max_fail_percentage`, and `any_errors_fatal` too. Nothing
        stopped the release, and nothing is serving.
      expect: {out_of_service: 4}

  - takeaway: >-
      Use `free` or `host_pinned` for work that needs no stop rule. For a rollout, stay with
      `linear` and `serial`. The same bad release then stops with half the fleet untouched.
    change: {set: {strategy: linear, serial: 2}}
    compare: true
    expect: {stopped: true, pending: [h03, h04]}
