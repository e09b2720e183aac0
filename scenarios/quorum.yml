rollscope: 1
title: Rebooting a cluster
summary: Three etcd members, one at a time. How many can you spare?
chapter: Keeping the service up
order: 227
minutes: 6
notes: >-
  The same arithmetic holds for ZooKeeper, Consul, Vault, Ceph monitors and Galera. Use whichever
  the room runs.

inventory: |
  [etcd]
  etcd[1:3]

playbook: |
  - name: Patch the cluster
    hosts: etcd
    gather_facts: false
    serial: 1
    tasks:
      - name: Install updates
        ansible.builtin.apt:
          upgrade: dist
      - name: Reboot
        ansible.builtin.reboot:
      - name: Wait for the member
        ansible.builtin.wait_for:
          port: 2379

faults:
  - unreachable: etcd3

expect:
  exit_code: 4
  outages: [etcd]
  lowest: {etcd: 1}

beats:
  - say: >-
      A web shop can limp along on one host. etcd cannot: it accepts a write only when a majority of
      its members agree. With three members, it needs two. That is its quorum.
    change: {faults: []}

  - say: >-
      This play reboots one member at a time, and waits for it to come back. While etcd1 is down,
      the other two still make a majority.
    to: Reboot
    highlight: etcd1
    expect: {lowest: {etcd: 2}, outages: []}

  - ask: >-
      To shorten the window, someone sets `serial: 2`. One member is always up. What do clients see
      while the first batch reboots?
    change: {set: {serial: 2}}
    choices:
      - say: Nothing unusual
        because: That would be true of web servers.
      - say: Slower writes
        because: The last member cannot write at any speed.
      - {say: No writes at all, right: true}
    reveal:
      to: Reboot
      say: >-
        One member of three is not a majority. etcd3 is healthy and refuses every write, so whatever
        depends on the cluster stops too.
      expect: {lowest: {etcd: 1}, outages: [etcd]}

  - ask: >-
      Back to `serial: 1`. But the disk of etcd3 died last night, and since the cluster kept
      working, nobody noticed. How many members are serving at the worst moment?
    reset: true
    highlight: etcd3
    answer: {lowest: etcd}
    reveal:
      to: Reboot
      say: >-
        The cluster had already used up its spare. `serial: 1` limits what Ansible takes down, and
        knows nothing about what was down before.
      expect: {outages: [etcd]}

  - say: >-
      Ansible finds out about etcd3 only in the last batch. By then the cluster has lost its quorum
      twice, once for each reboot.
    to: end
    show: capacity
    expect: {unreachable: [etcd3], times: {Reboot: 2}}

  - say: >-
      The fix is to ask the cluster before each reboot. This command fails unless every member is
      healthy, and in a batch of one, a failure stops the run.
    change:
      edit:
        - replace: '- name: Install updates'
          with: |
            - name: Check every member
              ansible.builtin.command: etcdctl endpoint health --cluster
              changed_when: false
            - name: Install updates
      faults:
        - unreachable: etcd3
        - fail: etcd@Check every member
    show: source
    lines: Check every member

  - ask: >-
      With five members, the cluster could spare two. Would you then raise `serial` to 2?
    reveal: >-
      You could, but keep it at 1. The second spare is for the member that fails while you are
      working.

  - takeaway: >-
      Update a cluster one member at a time, and before each one, check that all are healthy. With
      etcd3 dead, the run now stops before any reboot. etcd1 failed only the check, so the cluster
      keeps its majority.
    to: end
    expect: {stopped: true, ran: {Reboot: []}, outages: []}
