rollscope: 1
title: A play, one batch at a time
summary: What `serial` does to a play, and how to read this screen.
chapter: Batches
order: 10
minutes: 5
notes: >-
  This lesson teaches the screen as much as `serial`. Give the room a moment to find the grid, the
  task list and the gauge before you go on.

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
  in_service: 6
  lowest_serving: 4

beats:
  - say: >-
      Six web servers sit behind a load balancer, and each needs a new release. Each tile is a host,
      and the list beside them is the play's four tasks. All six hosts are pending (·), because
      nothing has touched them yet.
    expect: {pending: 6}

  - say: >-
      One line makes this a rolling update. `serial: 2` cuts the hosts into batches of two. The grid
      groups them that way.
    lines: serial

  - say: >-
      The first task takes h01 and h02 out of the load balancer. They are drained (○), so it is safe
      to work on them. The gauge under the grid shows what that costs: 4 of 6 are serving.
    to: Drain from haproxy
    highlight: [h01, h02]
    expect: {drained: [h01, h02], lowest_serving: 4}

  - ask: >-
      Ansible runs a task on all its hosts before it starts the next task. Which hosts will have
      been drained by the time h01 is back in service?
    answer: {ran: Drain from haproxy}
    reveal:
      to: h01@Return to service
      say: >-
        The whole play runs once for each batch. h01 and h02 are done and in service (●), and h03
        has not run a single task.
      expect: {in_service: [h01, h02], tasks_on: {h03: []}}

  - say: >-
      Then the play starts again for the next two, and again for the last. Capacity dips three
      times, and never below 4 of 6. The batch size is how much of the fleet you can do without.
    to: end
    show: capacity
    expect: {batches: 3, lowest_serving: 4}

  - ask: >-
      Now leave `serial` out, as most playbooks do. How many hosts are serving at the worst moment?
    change: {set: {serial: null}}
    answer: lowest_serving
    reveal:
      show: capacity
      say: >-
        Without `serial` the fleet is one batch. Every task succeeds and the exit code is 0, yet the
        shop was down.
      expect: {exit_code: 0, batches: 1}

  - say: >-
      Three more states mean trouble. Ansible could not connect to h02, so it is unreachable (?).
      h03 failed a task (×). And h04 is stranded (▲): it is healthy but drained, and nothing will
      put it back.
    reset: true
    change:
      set: {max_fail_percentage: 0}
      faults:
        - unreachable: h02
        - fail: h03@Health check
    to: end
    highlight: h04
    expect: {failed: [h03], unreachable: [h02], stranded: [h04]}

  - takeaway: >-
      With `serial`, the whole play runs once for each batch. This course is about what happens when
      a batch stops halfway. You can try your own ideas at any point: `f` fails the selected host,
      `G` runs to the end, and `L` brings you back.
    reset: true
