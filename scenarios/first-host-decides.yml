rollscope: 1
title: The first host decides
summary: The `when` of `end_play` and `end_batch` is asked of one host only.
chapter: Ending on purpose
order: 150

inventory: |
  [web]
  h01
  h02
  h03
  h04 change_freeze=true
  h05
  h06

  [lb]
  lb1

playbook: |
  - name: Roll out the shop
    hosts: web
    gather_facts: false
    serial: 2
    tasks:
      - name: Stop at a frozen host
        ansible.builtin.meta: end_play
        when: change_freeze | default(false) | bool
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
  ran: {Deploy: 6}

beats:
  - say: >-
      The rule is that a rollout must stop when it comes to a host under a change freeze. The first
      task says just that.
    show: source
    lines: Stop at a frozen host

  - say: >-
      The author tested it by freezing h03. The play ended at batch 2, and four hosts were left
      alone. It works.
    change:
      edit:
        - file: hosts
          replace: |
            h03
            h04 change_freeze=true
          with: |
            h03 change_freeze=true
            h04
    to: end
    highlight: h03
    expect: {ran: {Deploy: [h01, h02]}}

  - say: A month later the frozen host is h04. It is in the same batch.
    reset: true
    lines: h04 change_freeze
    highlight: h04

  - ask: Batch 1 is done, and h04 is in the next one. Which hosts will have run "Deploy" by the end?
    to: batch 1
    highlight: h04
    answer: {ran: Deploy}
    reveal:
      highlight: h04
      say: >-
        The frozen host was updated. `end_play` acts on everyone, so Ansible runs it once, and asks
        its `when` of the batch's first host only. That was h03, which said no.

  - say: >-
      `end_batch` asks only the first host too. `end_host` is different: it acts on one host, so
      each host is asked. With that verb, h04 is left out and the others go on.
    change:
      edit:
        - replace: 'ansible.builtin.meta: end_play'
          with: 'ansible.builtin.meta: end_host'
    to: end
    highlight: h04
    expect: {ran: {Deploy: [h01, h02, h03, h05, h06]}}

  - say: >-
      To stop the whole rollout, ask a question that has the same answer on every host. This one
      looks at all the hosts of the batch.
    reset: true
    change:
      edit:
        - replace: 'when: change_freeze | default(false) | bool'
          with: |
            when: >-
              ansible_play_batch | map('extract', hostvars)
              | selectattr('change_freeze', 'defined')
              | map(attribute='change_freeze') | map('bool') is any
    show: source
    lines: Stop at a frozen host

  - takeaway: >-
      For `end_play` and `end_batch`, the first host of the batch decides. Make the condition about
      the batch, never about "this host". With h04 frozen, the play now ends at batch 2.
    to: end
    highlight: h04
    expect: {ran: {Deploy: [h01, h02]}}
