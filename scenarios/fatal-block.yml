rollscope: 1
title: Fatal only where it matters
summary: Put up with a failed download, but never a failed migration.
chapter: Stopping on failure
order: 70
minutes: 5
notes: >-
  Ask for a step in their own playbooks where half done is worse than not done. Migrations and
  certificate swaps usually come up.

inventory: |
  [web]
  h[01:06]

  [lb]
  lb1

playbook: |
  - name: Roll out the shop
    hosts: web
    gather_facts: false
    max_fail_percentage: 19
    tasks:
      - name: Download the release
        ansible.builtin.get_url:
          url: https://repo.example.com/shop-2.4.0.tgz
          dest: /opt/shop/releases
      - any_errors_fatal: true
        block:
          - name: Migrate the shard
            ansible.builtin.command: shopctl migrate
      - name: Switch to the release
        ansible.builtin.file:
          src: /opt/shop/releases/2.4.0
          dest: /opt/shop/current
          state: link

faults:
  - fail: h02@Migrate the shard

expect:
  exit_code: 2
  stopped: true
  ran: {Switch to the release: []}

beats:
  - say: >-
      Six hosts, each with a shard of the database, all in one batch. The budget of 19% allows one
      failure in six, which is 17%. A host that misses a release can catch up tomorrow.
    change: {faults: []}
    lines: max_fail_percentage

  - say: >-
      The download fails on h02. That is within the budget, so the other five migrate and switch.
      Here partial progress is better than none.
    inject:
      - fail: h02@Download the release
    to: Switch to the release
    highlight: h02
    expect: {failed: [h02], stopped: false, ran: {Switch to the release: 5}}

  - say: >-
      A migration that breaks halfway is different. That shard may be corrupt, and no host should
      switch until a person has looked. So that one task sits in a block with its own
      `any_errors_fatal`.
    reset: true
    show: source
    lines: any_errors_fatal

  - ask: >-
      Ansible works on five hosts at a time, so h06 waits for its turn. Before it gets one, the
      migration fails on h02, which is fatal. Which hosts run the migration?
    to: Download the release
    highlight: [h02, h06]
    answer: {ran: Migrate the shard}
    reveal:
      show: timeline
      say: >-
        h06 starts its migration after h02 has failed. Ansible hands a task to the whole batch
        before it looks at any stop rule. To protect the later shards, you need `serial`.
      expect: {ran: {Migrate the shard: 6}}

  - say: >-
      Then everything stops, and no host switches. One host in six is within the budget, but inside
      the block the budget does not count.
    to: Migrate the shard
    expect: {stopped: true, ran: {Switch to the release: []}}

  - ask: >-
      Why not put `any_errors_fatal` on the whole play, beside the budget? Say we do, and only the
      download fails on h02. Which hosts switch now?
    change:
      edit:
        - replace: 'max_fail_percentage: 19'
          with: |
            max_fail_percentage: 19
            any_errors_fatal: true
      faults:
        - fail: h02@Download the release
    lines: [max_fail_percentage, any_errors_fatal]
    answer: {ran: Switch to the release}
    reveal:
      to: Download the release
      say: >-
        `any_errors_fatal` wins every time. With both on one play, the 19 does nothing, and one bad
        download cancels the release.
      expect: {stopped: true}

  - takeaway: >-
      Give the play a budget, and put `any_errors_fatal` on a block around the steps where partial
      progress is worse than none. With the block alone, the same failed download costs one host,
      and the other five are updated.
    reset: true
    change:
      faults:
        - fail: h02@Download the release
    to: Switch to the release
    expect: {ran: {Switch to the release: 5}}
