rollscope: 1
title: How often is once?
summary: '`run_once` under `serial`, under `--limit`, and when it fails.'
chapter: Who runs what, and when
order: 210
minutes: 5
notes: >-
  Ask whether their migration is safe to run three times. Many are, which is why nobody has noticed.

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
      - name: Migrate the database
        ansible.builtin.command: shopctl migrate
        run_once: true
        register: migration
      - name: Show the schema
        ansible.builtin.debug:
          msg: "schema {{ migration.stdout }}"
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

answers:
  - result: 'Migrate the database={"stdout": "42"}'

expect:
  exit_code: 0
  ran: {Migrate the database: [h01, h03, h05]}

beats:
  - say: >-
      Six web hosts share one database. Its migration must run once, so the task has `run_once:
      true`.
    show: source
    lines: [Migrate the database, Show the schema]

  - say: >-
      The first host, h01, runs it. The result is shared: h02 did not run the task, yet it has the
      registered variable too.
    to: Show the schema
    show: output
    expect: {ran: {Migrate the database: [h01], Show the schema: [h01, h02]}}

  - ask: >-
      The play has `serial: 2`. Which hosts will have run the migration by the end?
    answer: {ran: Migrate the database}
    reveal:
      highlight: [h01, h03, h05]
      say: >-
        Each batch is a run of the whole play, so "once" means once for each batch. The database was
        migrated three times.
      expect: {times: {Migrate the database: 3}}

  - ask: >-
      Next week h01 is being rebuilt, so you leave it out with `--limit '!h01'`. Which hosts run the
      migration?
    change: {options: {limit: '!h01'}}
    answer: {ran: Migrate the database}
    reveal:
      highlight: [h02, h04, h06]
      say: >-
        The first host of each batch runs it. A limit does not stop a `run_once` task from running.
        It just moves it to other hosts.
      expect: {ran: {Migrate the database: [h02, h04, h06]}}

  - ask: >-
      All six hosts again, and the migration fails on h01. There is no budget, and h02 has not
      failed. Which hosts deploy?
    reset: true
    inject:
      - fail: h01@Migrate the database
    highlight: h01
    answer: {ran: Deploy}
    reveal:
      say: >-
        The failure is shared, like the result. It counts for the whole batch, and a batch that has
        failed as a whole stops the playbook.
      expect: {stopped: true}

  - say: To run it once in the whole rollout, give the task a play of its own, with no `serial`.
    reset: true
    change:
      playbook: |
        - name: Prepare the database
          hosts: web
          gather_facts: false
          tasks:
            - name: Migrate the database
              ansible.builtin.command: shopctl migrate
              run_once: true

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
    show: source
    lines: Prepare the database

  - takeaway: >-
      `run_once` means once for each batch, on that batch's first host. In a play of its own there
      is one batch, so the migration runs a single time.
    to: h05@Return to service
    expect: {times: {Migrate the database: 1}, in_service: 6}
