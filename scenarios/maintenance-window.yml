rollscope: 1
title: When the window closes
summary: Time runs out mid-rollout. Where should you look at the clock?
chapter: Ending on purpose
order: 170
minutes: 5
notes: >-
  Ask how long their slowest batch took last month. That is how early the last batch has to start.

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
      - block:
          - name: Drain from haproxy
            community.general.haproxy:
              host: "{{ inventory_hostname }}"
              state: disabled
            delegate_to: lb1
          - name: Deploy
            ansible.builtin.apt:
              name: shop=2.4.0
          - name: Read the clock
            ansible.builtin.setup:
              gather_subset: ['!all', '!min', date_time]
          - name: Stop after 23:00
            ansible.builtin.meta: end_play
            when: ansible_facts.date_time.time >= '23:00'
          - name: Health check
            ansible.builtin.uri:
              url: http://localhost:8080/health
        always:
          - name: Return to service
            community.general.haproxy:
              host: "{{ inventory_hostname }}"
              state: enabled
            delegate_to: lb1

clock: 2026-01-06T22:00

durations:
  Deploy: 2100

expect:
  exit_code: 0
  stranded: [h03, h04]

beats:
  - say: >-
      The maintenance window runs from 22:00 to 23:00, and the rollout starts on time. Tonight the
      package mirror is slow, and each deploy takes 35 minutes.

  - say: >-
      The playbook guards the window. After the deploy it reads the clock, and ends the play if it
      is past 23:00.
    show: source
    lines: [Read the clock, Stop after]

  - say: >-
      Its author thought about stranding, too. The work is in a block, with the return under
      `always`.
    show: source
    lines: always

  - say: Batch 1 was done by 22:36. Batch 2 has now finished its deploy, and it is 23:10.
    to: h03@Deploy
    highlight: [h03, h04]
    expect: {seconds: {at_least: 4200, at_most: 4259}, drained: [h03, h04]}

  - ask: >-
      `end_play` is about to fire inside the block. People say that `always` runs no matter what.
      Which hosts end up out of service?
    answer: out_of_service
    reveal:
      to: h03@Stop after 23:00
      highlight: [h03, h04]
      say: >-
        On ansible-core 2.20.3, `always` does not run after `end_play`, `end_batch` or `end_host`.
        Two hosts are stranded for the night, and no task has failed.
      expect: {stranded: [h03, h04], exit_code: 0}

  - say: >-
      The fix is to look at the clock at the top of the batch, before the drain. A batch that has
      started may then finish late, so leave it room: start no batch after 22:30.
    change:
      playbook: |
        - name: Roll out the shop
          hosts: web
          gather_facts: false
          serial: 2
          tasks:
            - name: Read the clock
              ansible.builtin.setup:
                gather_subset: ['!all', '!min', date_time]
            - name: Start none after 22:30
              ansible.builtin.meta: end_play
              when: ansible_facts.date_time.time >= '22:30'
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
    show: source
    lines: [Read the clock, Start none]

  - ask: >-
      The mirror is as slow as before, at 35 minutes for each deploy. Which hosts get the release
      tonight?
    answer: {ran: Deploy}
    reveal:
      to: h03@Start none after 22:30
      say: >-
        Batch 2 reads the clock at 22:35, and the play ends there. h03 and h04 were never drained,
        so they go on serving the old release.
      expect: {ran: {Deploy: [h01, h02]}, seconds: {at_least: 2100, at_most: 2159}}

  - takeaway: >-
      Stop between batches, never inside one, because `always` will not save you from `end_play`.
      The same slow night now ends inside the window, with every host serving.
    compare: true
    expect: {out_of_service: [], seconds: {at_most: 3600}}
