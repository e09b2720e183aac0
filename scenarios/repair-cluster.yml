rollscope: 1
title: Repair a cluster upgrade
summary: Edit the playbook until no fault can cost ZooKeeper its quorum.
chapter: Repairs
order: 320
minutes: 20
notes: >-
  `serial: 2` passes the healthy run, and the sweep then finds the failure that breaks it. That
  second step is the lesson, so do not give it away.

inventory: |
  [zookeeper]
  zk[1:5]

playbook: |
  - name: Upgrade ZooKeeper
    hosts: zookeeper
    gather_facts: false
    tasks:
      - name: Install the release
        ansible.builtin.apt:
          name: zookeeper=3.9.2
        notify: Restart ZooKeeper
    handlers:
      - name: Restart ZooKeeper
        ansible.builtin.service:
          name: zookeeper
          state: restarted

expect:
  exit_code: 0
  outages: [zookeeper]

beats:
  - say: >-
      Five ZooKeeper servers need three for a quorum, and this upgrade restarts all five at once.
      Fix the playbook in your own editor. It has to hold up on a bad night too, when a restart
      fails or a server is lost.
    to: Restart ZooKeeper
    expect: {lowest: {zookeeper: 0}}

challenge:
  goal: Upgrade all five servers, so that no single fault and no bad release costs the quorum.
  repair: [outage]
  hints:
    - The cluster can spare two servers. How many are down if an earlier restart failed?
    - A batch that fails as a whole stops the run. What is the easiest batch to fail as a whole?
  solution:
    say: >-
      With `serial: 1`, a failed restart stops the run, and there is always a spare left for the
      server that dies by itself.
    change:
      edit:
        - replace: 'gather_facts: false'
          with: |
            gather_facts: false
            serial: 1
