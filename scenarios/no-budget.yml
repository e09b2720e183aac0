rollscope: 1
title: Does one failure stop it?
summary: What Ansible does about a failed host when you have not said.
chapter: Stopping on failure
order: 30
minutes: 5
notes: >-
  Take a show of hands first: who thinks that one failed host stops a rolling update? Most rooms say
  yes.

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

faults:
  - fail: h01,h03,h05@Health check

expect:
  exit_code: 2
  stopped: false
  failed: [h01, h03, h05]

beats:
  - say: >-
      `max_fail_percentage` is a failure budget: how much of a batch may fail before Ansible stops.
      Many guides say that it is 0 unless you set it. This play does not set it. Let's test that,
      first with one host in each batch.
    change:
      edit:
        - replace: 'serial: 2'
          with: 'serial: 1'
    lines: serial

  - say: >-
      The release is flaky. It will fail its health check on h01, h03 and h05. h01 fails, and the
      run stops at once. So far the guides look right.
    to: end
    highlight: h01
    expect: {failed: [h01], pending: 5, stopped: true}

  - say: >-
      The team wants faster rollouts, and changes one digit: `serial: 2`. The release is the same.
      h01 is about to fail its check again, and h02 will pass.
    reset: true
    to: h01@Deploy
    highlight: h01
    expect: {drained: [h01, h02]}

  - ask: >-
      If the guides are right, this is the last batch. Which hosts will have run "Deploy" by the
      end?
    answer: {ran: Deploy}
    reveal:
      say: >-
        The default of 0 is a myth. On ansible-core 2.20.3 there is no default budget at all. Each
        failed host drops out, and the rollout goes on without it.
      expect: {stopped: false, ran: {Deploy: 6}}

  - say: >-
      With no budget there is one rule: Ansible stops when every host of a batch has failed. In a
      batch of one, any failure does that, which is where the myth comes from.

  - say: >-
      Here one host in each batch survived. Each failed host stayed drained, and the next batch was
      drained anyway. `serial: 2` promised four hosts serving, and at the worst moment there were
      two.
    show: capacity
    expect: {out_of_service: [h01, h03, h05], lowest_serving: 2}

  - say: >-
      The fix is to write the 0 you thought you had. Here is the same flaky release with
      `max_fail_percentage: 0`.
    change:
      edit:
        - replace: 'serial: 2'
          with: |
            serial: 2
            max_fail_percentage: 0
    lines: max_fail_percentage

  - takeaway: >-
      There is no default failure budget, so set one in every play that has `serial`. The run now
      stops in batch 1, with four hosts untouched. But look at h02. It is healthy, and the stop has
      left it stranded.
    to: end
    highlight: h02
    expect: {failed: [h01], stranded: [h02], pending: 4}
