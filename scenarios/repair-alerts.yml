rollscope: 1
title: Repair the alerting
summary: Edit the playbook until no failure leaves the fleet unwatched.
chapter: Repairs
order: 310
minutes: 20
notes: >-
  The third play looks like the problem, and people try keywords on it. No keyword makes a play run
  after a stop, so nudge them towards moving its task.

inventory: |
  [web]
  h[01:06]

  [lb]
  lb1

playbook: |
  - name: Silence monitoring
    hosts: web
    gather_facts: false
    tasks:
      - name: Silence alerts
        community.general.nagios:
          action: disable_alerts
          host: "{{ inventory_hostname }}"
          services: http
        delegate_to: nagios1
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
  - name: Re-enable monitoring
    hosts: web
    gather_facts: false
    tasks:
      - name: Re-enable alerts
        community.general.nagios:
          action: enable_alerts
          host: "{{ inventory_hostname }}"
          services: http
        delegate_to: nagios1

faults:
  - fail: h03@Health check

expect:
  unguarded: 6

beats:
  - say: >-
      This rollout stopped at a failed health check, as it should. But it had silenced all six hosts
      first, and their alerts stayed off for a week. Fix the playbook in your own editor.
    to: end
    expect: {unguarded: 6}

challenge:
  goal: No failed task may leave alerts off. Strand no host, and still stop when h03 fails its check.
  repair: [guard-off, stranded]
  wins_when:
    stopped: true
    unguarded: []
  hints:
    - After a stop, no later play runs. Which section of this playbook does?
    - Silence each batch inside the rollout, and turn its alerts back on under "always".
    - If one task of an "always" fails, the next does not run. Put one block inside another.
  solution:
    say: >-
      Each batch now silences its own hosts, and each thing that is switched off has its own
      `always` to switch it back on.
    change:
      playbook: |
        - name: Roll out the shop
          hosts: web
          gather_facts: false
          serial: 2
          any_errors_fatal: true
          tasks:
            - block:
                - name: Silence alerts
                  community.general.nagios:
                    action: disable_alerts
                    host: "{{ inventory_hostname }}"
                    services: http
                  delegate_to: nagios1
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
              always:
                - name: Re-enable alerts
                  community.general.nagios:
                    action: enable_alerts
                    host: "{{ inventory_hostname }}"
                    services: http
                  delegate_to: nagios1
