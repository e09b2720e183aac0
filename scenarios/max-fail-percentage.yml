rollscope: 1
title: The failure budget
summary: How `max_fail_percentage` counts, and what stops when it trips.
chapter: Stopping on failure
order: 40
minutes: 5
notes: >-
  People remember the percentage and forget the word "more". Have them work out the number that
  stops their own play at the first failure.

inventory: |
  [web]
  h[01:08]

  [lb]
  lb1

playbook: |
  - name: Roll out the shop
    hosts: web
    gather_facts: false
    serial: 4
    max_fail_percentage: 25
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

  - name: Record the release
    hosts: web
    gather_facts: false
    tasks:
      - name: Note the version
        ansible.builtin.lineinfile:
          path: /etc/shop/releases
          line: 2.4.0

faults:
  - fail: h01@Deploy
  - fail: h02@Health check

expect:
  exit_code: 2
  failed: [h01, h02]
  stranded: [h03, h04]
  pending: 4

beats:
  - say: >-
      Eight hosts go in batches of four, with a failure budget of 25%. A second play records the
      release. Watch the budget meter, which counts the failures in the batch.
    change: {faults: []}
    lines: [serial, max_fail_percentage]

  - ask: >-
      One host in each batch fails to deploy, h01 and then h05. That is 25% of a batch, twice. Does
      the run stop?
    inject:
      - fail: h01,h05@Deploy
    answer: stopped
    reveal:
      to: h05@Deploy
      say: >-
        The budget trips only when more than 25% has failed, and exactly 25% is not more. Each batch
        also starts from zero. To stop at one host in four, write 24.
      expect: {failed: [h01, h05], stopped: false}

  - say: >-
      Start again. h01 fails to deploy, which uses up the whole budget. The other three carry on,
      and h02 is about to fail its health check.
    reset: true
    to: h01@Deploy
    highlight: h02
    expect: {failed: [h01]}

  - ask: >-
      That will make two of four, and blow the budget. You may have heard that this ends only the
      play, and that later plays go on. Which hosts will run this second play?
    show: source
    lines: Record the release
    answer: {ran: Note the version}
    reveal:
      show: output
      say: >-
        Later plays do not go on. On ansible-core 2.20.3, NO MORE HOSTS LEFT ends the whole
        playbook, so do not count on a later play to clean up.
      expect: {plays: [Roll out the shop]}

  - say: >-
      Now look at the hosts. Ansible tests the budget after each task, not at the end of the batch.
      h03 and h04 passed their health check, but "Return to service" never came. They are stranded,
      and half the fleet is out.
    to: h02@Health check
    highlight: [h03, h04]
    expect: {stranded: [h03, h04], out_of_service: 4}

  - takeaway: >-
      Ansible checks the budget after every task, one batch at a time. Go over it, and the whole
      batch stops where it stands. So keep batches small: with the same faults, `serial: 1` loses
      one host instead of four.
    change: {set: {serial: 1}}
    compare: true
    expect: {out_of_service: [h01], stranded: []}
