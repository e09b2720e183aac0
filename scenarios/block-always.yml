rollscope: 1
title: 'The way back: always'
summary: '`always` runs after a failure. For which hosts?'
chapter: Cleaning up
order: 90
minutes: 5
notes: >-
  There are two limits here, and only the first has a fix. Make sure that the room leaves knowing
  the second.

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
    any_errors_fatal: true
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
  - fail: h03@Health check

expect:
  exit_code: 2
  stranded: []
  failed_serving: [h03]

beats:
  - say: >-
      This play has `any_errors_fatal`, and it returns its hosts in the `always` section of a block.
      That is much like `finally` in Python or Java.
    show: source
    lines: always

  - say: >-
      h03 fails its health check. Without `always`, h04 would be stranded from this moment. Here it
      is only drained, because its return step is still to come.
    to: h03@Health check
    highlight: h04
    expect: {drained: [h04], stranded: []}

  - ask: >-
      The `always` section runs next, and then the playbook stops. Which hosts are left out of
      service?
    answer: out_of_service
    reveal:
      to: h03@Return to service
      highlight: h03
      say: >-
        h04 is back, which is good. So is h03, which has just failed its health check. `always`
        means always, and customers now reach a broken host.
      expect: {failed_serving: [h03], stopped: true}

  - ask: >-
      That is one limit, and here is the other. This time h03 drops off the network during "Deploy".
      The return runs on the load balancer, and needs no connection to h03. Which hosts are left out
      of service?
    change:
      faults:
        - unreachable: h03@Deploy
    to: h03@Drain from haproxy
    highlight: h03
    answer: out_of_service
    reveal:
      highlight: h03
      say: >-
        An unreachable host leaves the play on the spot, and runs no `rescue` and no `always`. When
        it comes back, it will still be drained.
      expect: {unreachable: [h03], ran: {Return to service: [h01, h02, h04, h05, h06]}}

  - say: >-
      No block can help that host. But the first limit has a fix: return only the hosts that passed.
      Register the check, and test its result under `always`. The `is defined` covers a host that
      failed before its check.
    reset: true
    change:
      edit:
        - replace: '- name: Health check'
          with: |
            - name: Health check
              register: health
        - replace: '- name: Return to service'
          with: |
            - name: Return to service
              when: health is defined and health is succeeded
    show: source
    lines: ['register:', 'when:']

  - takeaway: >-
      Put the return under `always`, and guard it. When h03 fails its check again, h04 is serving,
      and h03 stays out. `always` does not cover lost connections, so after exit code 4, check the
      load balancer yourself.
    to: end
    highlight: [h03, h04]
    expect: {out_of_service: [h03], stranded: [], stopped: true}
