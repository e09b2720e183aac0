rollscope: 1
title: end_host, end_batch, end_play
summary: One playbook, four verbs, and how far each one reaches.
chapter: Ending on purpose
order: 140
minutes: 5
notes: >-
  Draw the four verbs as rings, one inside the other: role, host, batch, play. The playbook is
  outside them all.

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
      - name: Leave if frozen
        ansible.builtin.meta: end_host
        when: inventory_hostname == 'h03'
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

  - name: Record the release
    hosts: web
    gather_facts: false
    tasks:
      - name: Note the version
        ansible.builtin.lineinfile:
          path: /etc/shop/releases
          line: 2.4.0

expect:
  exit_code: 0
  ran:
    Deploy: [h01, h02, h04, h05, h06]
    Note the version: 6

beats:
  - say: >-
      A `meta` task steers Ansible itself. h03 is under a change freeze, so the first task ends the
      play for it with `end_host`. We will keep this playbook, and change only the verb.
    show: source
    lines: Leave if frozen

  - say: >-
      `end_host` affects one host. h03 has left the play without failing, and h04 goes through the
      batch alone.
    to: h04@Return to service
    highlight: h03
    expect: {ran: {Deploy: [h01, h02, h04]}}

  - ask: >-
      The verb is now `end_batch`, which needs ansible-core 2.12. It fires for h03, in batch 2.
      Which hosts deploy?
    change:
      edit:
        - replace: 'ansible.builtin.meta: end_host'
          with: 'ansible.builtin.meta: end_batch'
    show: source
    lines: Leave if frozen
    answer: {ran: Deploy}
    reveal:
      to: h05@Return to service
      say: >-
        It ends this batch for h03 and h04 alike, and the rollout goes on. In a play with no
        `serial` there is only one batch, so there it is the same as `end_play`.

  - ask: >-
      Six hosts, two at a time, as before. The verb is now `end_play`, and again it fires for h03.
      Which hosts deploy?
    change:
      edit:
        - replace: 'ansible.builtin.meta: end_batch'
          with: 'ansible.builtin.meta: end_play'
    show: source
    lines: Leave if frozen
    answer: {ran: Deploy}
    reveal:
      to: h03@Leave if frozen
      say: >-
        It ends batch 2, and every batch after it. h05 and h06 are never looked at.

  - ask: Four hosts have not been updated. Which hosts run this second play?
    show: source
    lines: Record the release
    answer: {ran: Note the version}
    reveal:
      to: Note the version
      say: >-
        These verbs are not failures. Each ends one play at most, so later plays run on every host.
        Four hosts now claim a release they do not have.
      expect: {exit_code: 0}

  - say: >-
      `end_role` has the shortest reach, and needs ansible-core 2.18. The deploy has moved into a
      role, and h03 leaves only that role.
    change:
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
            - name: Update the shop
              ansible.builtin.import_role:
                name: shop
            - name: Health check
              ansible.builtin.uri:
                url: http://localhost:8080/health
            - name: Return to service
              community.general.haproxy:
                host: "{{ inventory_hostname }}"
                state: enabled
              delegate_to: lb1
      files:
        roles/shop/tasks/main.yml: |
          - name: Leave if frozen
            ansible.builtin.meta: end_role
            when: inventory_hostname == 'h03'
          - name: Deploy
            ansible.builtin.apt:
              name: shop=2.4.0
    show: source
    lines: Leave if frozen

  - takeaway: >-
      From the shortest reach to the longest: `end_role`, `end_host`, `end_batch`, `end_play`. None
      is an error, and none ends the playbook. Here h03 skipped the deploy, and was still checked
      and returned.
    to: h03@Return to service
    highlight: h03
    expect: {tasks_on: {h03: [Drain from haproxy, Health check, Return to service]}}
