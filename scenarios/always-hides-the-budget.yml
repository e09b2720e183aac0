rollscope: 1
title: The budget that never trips
summary: >-
  With `always` last in the play, a bad release walks past `max_fail_percentage: 0`.
chapter: Cleaning up
order: 100

inventory: |
  [web]
  h[01:08]

  [lb]
  lb1

playbook: |
  - name: Roll out the shop
    hosts: web
    gather_facts: false
    serial: 2
    max_fail_percentage: 0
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
          - name: Health check
            ansible.builtin.uri:
              url: http://localhost:8080/health
        always:
          - name: Return to service
            community.general.haproxy:
              host: "{{ inventory_hostname }}"
              state: enabled
            delegate_to: lb1

faults:
  - fail: h01,h03,h05,h07@Health check

expect:
  exit_code: 2
  stopped: false
  failed_serving: [h01, h03, h05, h07]

beats:
  - say: >-
      This play follows both rules that you have learned. It has a budget of 0, so that one failure
      stops it. And it returns hosts under `always`, so that none is stranded.
    lines: max_fail_percentage

  - say: >-
      The release is bad, and breaks one host of every two. h01 is the first to fail its health
      check.
    to: h01@Health check
    highlight: h01
    expect: {failed: [h01]}

  - ask: >-
      Half the batch has failed, against a budget of 0. Which hosts will have run "Deploy" by the
      end?
    answer: {ran: Deploy}
    reveal:
      say: >-
        The budget never tripped. The bad release reached every host, and `always` put the four
        broken ones back into service.
      expect: {stopped: false, failed_serving: 4}

  - say: >-
      Here is why. Ansible tests the budget after each task, and does not count a host that still
      has an `always` to run. After the health check, h01 has one, so the count is zero.
    to: h01@Health check
    highlight: h01

  - say: >-
      h01 counts as failed only once its `always` is over. By then the batch is over too. No task
      follows, so the budget is not tested again, and the next batch starts from zero.
    to: h01@Return to service
    highlight: h01
    expect: {failed_serving: [h01]}

  - say: >-
      The fix is one more task after the block. Any real task will do. It gives Ansible a moment to
      count.
    change:
      playbook: |
        - name: Roll out the shop
          hosts: web
          gather_facts: false
          serial: 2
          max_fail_percentage: 0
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
                - name: Health check
                  ansible.builtin.uri:
                    url: http://localhost:8080/health
              always:
                - name: Return to service
                  community.general.haproxy:
                    host: "{{ inventory_hostname }}"
                    state: enabled
                  delegate_to: lb1
            - name: Count the failures
              ansible.builtin.debug:
                msg: The batch is done
    show: source
    lines: Count the failures

  - takeaway: >-
      Never let `always` be the last thing in a play that has a budget. With one task after it, the
      same bad release stops in batch 1, and nobody is stranded. `any_errors_fatal` does not have
      this hole.
    to: end
    expect: {stopped: true, pending: 6, stranded: []}
