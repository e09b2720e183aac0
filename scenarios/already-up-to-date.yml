rollscope: 1
title: Skip what is already done
summary: '`end_host` for the hosts that already have the release.'
chapter: Ending on purpose
order: 160
minutes: 5
notes: >-
  Nothing fails in this lesson. Point that out: no budget and no `always` would have helped.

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
      - name: Read the version
        ansible.builtin.command: shopctl version
        register: installed
        changed_when: false
      - name: Leave if up to date
        ansible.builtin.meta: end_host
        when: installed.stdout == '2.4.0'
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

answers:
  - result: 'h01,h02,h03@Read the version={"stdout": "2.4.0"}'
  - result: 'h04,h05,h06@Read the version={"stdout": "2.3.1"}'

expect:
  exit_code: 0
  stranded: [h01, h02, h03]

beats:
  - say: >-
      Yesterday's rollout stopped halfway. h01, h02 and h03 already have 2.4.0, though Ansible does
      not know that yet. Today you run the playbook again.
    highlight: [h01, h02, h03]

  - say: >-
      To save time, a colleague has added two tasks before "Deploy". One reads the installed
      version. The other ends the play for a host that already has the release.
    show: source
    lines: [Read the version, Leave if]

  - ask: >-
      No task will fail, and only h04, h05 and h06 will deploy. Which hosts end up out of service?
    answer: out_of_service
    reveal:
      highlight: [h01, h02, h03]
      say: >-
        They were drained first. `end_host` then skipped the rest of the play, including the return.
        The exit code is 0, and half the fleet is gone.
      expect: {stranded: 3, exit_code: 0, ran: {Deploy: [h04, h05, h06]}}

  - say: >-
      Nothing in Ansible's recap gives it away. The three stranded hosts have a lower `ok` count,
      just as you would expect of hosts that needed nothing.
    show: recap
    expect: {failed: [], not_in_recap: []}

  - say: >-
      The two tasks are fine, but they are in the wrong place. Move them to the top, before the
      drain.
    change:
      playbook: |
        - name: Roll out the shop
          hosts: web
          gather_facts: false
          serial: 2
          tasks:
            - name: Read the version
              ansible.builtin.command: shopctl version
              register: installed
              changed_when: false
            - name: Leave if up to date
              ansible.builtin.meta: end_host
              when: installed.stdout == '2.4.0'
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
    lines: [Read the version, Leave if]

  - ask: >-
      Three hosts need the release, and the play has `serial: 2`. Which hosts are drained first?
    highlight: [h04, h05, h06]
    answer: drained
    reveal:
      to: h04@Drain from haproxy
      say: >-
        Batches are cut before any task runs. Batch 1 had nothing to do, and in batch 2 h03 has
        left. h05 does not move up to fill the gap.
      expect: {drained: [h04], batch_sizes: [2, 2]}

  - takeaway: >-
      `end_host` makes a rollout cheap to run again, as long as it comes before the drain. The same
      three hosts are updated, and all six end in service.
    compare: true
    expect: {out_of_service: [], ran: {Deploy: [h04, h05, h06]}}
