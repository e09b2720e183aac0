rollscope: 1
title: Who hears about the stop?
summary: 'Two ways to stop a rollout on purpose: `end_play` and `fail`.'
chapter: Ending on purpose
order: 180
minutes: 5
notes: >-
  Ask who, or what, reads the result of their rollouts. If it is a pipeline, it sees one number.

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
      - name: Read the error rate
        ansible.builtin.uri:
          url: http://metrics.example.com/shop/errors
        register: errors
      - name: Stop if errors are up
        ansible.builtin.meta: end_play
        when: errors.json.percent > 1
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
  - result: 'h01,h02@Read the error rate={"json": {"percent": 0}}'
  - result: 'h03,h04,h05,h06@Read the error rate={"json": {"percent": 7}}'

expect:
  exit_code: 0
  ran: {Deploy: [h01, h02]}

beats:
  - say: >-
      This rollout runs in a pipeline. Before each batch it reads the shop's error rate, and ends
      the play if that is over 1%. The check comes before the drain, so it strands nobody.
    show: source
    lines: [Read the error rate, Stop if]

  - ask: >-
      Batch 1 has the release, and errors have jumped to 7%. The check will stop the rollout. Which
      exit code does the pipeline get?
    to: batch 1
    answer: exit_code
    reveal:
      show: recap
      say: >-
        The pipeline turns green, and the ticket is closed. Two hosts run a bad release, and four
        never got it.
      expect: {ran: {Deploy: [h01, h02]}, failed: []}

  - say: >-
      To stop loudly, use `fail`. With `run_once`, one host runs the task, and its failure counts
      for the whole batch.
    change:
      edit:
        - replace: 'ansible.builtin.meta: end_play'
          with: |
            ansible.builtin.fail:
              msg: Errors are up
            run_once: true
    show: source
    lines: Stop if

  - say: >-
      The run stops at the same place, and now the exit code is 2. h03 shows as failed only because
      it ran the check. Every host is still serving.
    to: h03@Stop if errors are up
    expect: {exit_code: 2, out_of_service: [], failed: [h03]}

  - ask: >-
      Someone moves that check to just after the deploy, inside a block, with the return under
      `always`. It fails in batch 2. Which hosts end up out of service?
    change:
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
                - name: Read the error rate
                  ansible.builtin.uri:
                    url: http://metrics.example.com/shop/errors
                  register: errors
                - name: Stop if errors are up
                  ansible.builtin.fail:
                    msg: Errors are up
                  run_once: true
                  when: errors.json.percent > 1
              always:
                - name: Return to service
                  community.general.haproxy:
                    host: "{{ inventory_hostname }}"
                    state: enabled
                  delegate_to: lb1
    to: h03@Read the error rate
    answer: out_of_service
    reveal:
      to: h03@Return to service
      highlight: h04
      say: >-
        After a failed `run_once` task, only the host that ran it goes on to `always`. The rest of
        its batch just stops, so h04 is stranded.
      expect: {stranded: [h04]}

  - takeaway: >-
      Use `end_play` when stopping is a success, and `fail` when someone must know. Either way, put
      the check before the drain. Then the same 7% gives exit code 2, with all six hosts serving.
    reset: true
    change:
      edit:
        - replace: 'ansible.builtin.meta: end_play'
          with: |
            ansible.builtin.fail:
              msg: Errors are up
            run_once: true
    to: h03@Stop if errors are up
    expect: {exit_code: 2, out_of_service: []}
