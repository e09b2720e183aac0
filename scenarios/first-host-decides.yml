rollscope: 1
title: Stopping at a frozen host
summary: An `end_play` with a `when`, which passed its test.
chapter: Ending on purpose
order: 150
minutes: 5
notes: >-
  The author did test it. Ask why the test passed, and what second test would have caught it.

inventory: |
  [web]
  h[01:06]

  [frozen]
  h04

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
        when: inventory_hostname in groups.frozen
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
      This team's rollouts must stop when they reach a host under a change freeze. Those hosts are
      in the group `frozen`, and the first task checks for them.
    show: source
    lines: Stop at a frozen host

  - say: >-
      The author tested it by freezing h03. The play ended at batch 2, and four hosts were left
      alone. It works.
    change:
      edit:
        - file: hosts
          replace: h04
          with: h03
    to: end
    highlight: h03
    expect: {ran: {Deploy: [h01, h02]}}

  - say: >-
      A month later the frozen host is h04. It is in the same batch, and the playbook has not
      changed.
    reset: true
    lines: ['[frozen]', h04]
    highlight: h04

  - ask: Batch 1 is done, and h04 is in the next one. Which hosts will have run "Deploy" by the end?
    to: batch 1
    highlight: h04
    answer: {ran: Deploy}
    reveal:
      highlight: h04
      say: The frozen host was updated, with no warning, and the exit code is 0.

  - say: >-
      The last line is the only trace. `end_play` acts on everyone, so Ansible runs it once, and
      checks its `when` on the first host of the batch only. That was h03, which is not frozen.
      Nobody looked at h04. `end_batch` works the same way.
    to: h03@Stop at a frozen host
    show: output

  - ask: >-
      Keep the condition, and change the verb to `end_host`. h04 is still second in its batch. Which
      hosts deploy?
    change:
      edit:
        - replace: 'ansible.builtin.meta: end_play'
          with: 'ansible.builtin.meta: end_host'
    highlight: h04
    answer: {ran: Deploy}
    reveal:
      say: >-
        `end_host` acts on one host, so Ansible checks each host. h04 is safe, but the rollout did
        not stop.
      expect: {pending: [h04]}

  - say: >-
      To stop the whole rollout, ask a question that has the same answer on every host. This one
      looks at all the hosts of the batch.
    reset: true
    change:
      edit:
        - replace: 'when: inventory_hostname in groups.frozen'
          with: 'when: ansible_play_batch | intersect(groups.frozen) | length > 0'
    show: source
    lines: Stop at a frozen host

  - takeaway: >-
      For `end_play` and `end_batch`, the first host of the batch decides. Make the condition about
      the batch, never about "this host". With h04 frozen, the play now ends at batch 2.
    to: end
    highlight: h04
    expect: {ran: {Deploy: [h01, h02]}}
