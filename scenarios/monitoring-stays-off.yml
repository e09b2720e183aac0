rollscope: 1
title: Silence, patch, re-enable
summary: Three tidy plays, and one failure in the middle one.
chapter: Stopping on failure
order: 60
minutes: 5
notes: >-
  Ask what else their first play switches off: backups, autoscaling, Ceph's rebalancing. Each has
  the same problem.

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
  exit_code: 2
  unguarded: 6
  plays: [Silence monitoring, Roll out the shop]

beats:
  - say: >-
      A tidy playbook in three plays. The first silences alerts, so that nobody is paged for planned
      work. The second is the rollout. The third turns the alerts back on.
    change: {faults: []}

  - say: >-
      The first play has no `serial`, so it silences all six hosts in one go. From here on, nobody
      gets paged for them.
    to: Silence alerts
    expect: {unguarded: 6}

  - ask: >-
      h03 is about to fail its health check, under `any_errors_fatal`. Which hosts are left with
      their alerts off?
    inject:
      - fail: h03@Health check
    to: h03@Deploy
    highlight: h03
    answer: unguarded
    reveal:
      say: >-
        The stop ends the playbook, not just the play. The third play never starts. Two hosts are
        out of service, and nothing will page anyone about it.
      expect: {out_of_service: 2, ran: {Re-enable alerts: []}}

  - say: >-
      The same trap can be worse. For a short planned outage, a first play drains every host, a
      second patches in batches, and a third returns them all. Nothing is fatal here, but h03 and
      h04, a whole batch, will fail.
    change:
      playbook: |
        - name: Drain the fleet
          hosts: web
          gather_facts: false
          tasks:
            - name: Drain from haproxy
              community.general.haproxy:
                host: "{{ inventory_hostname }}"
                state: disabled
              delegate_to: lb1

        - name: Roll out the shop
          hosts: web
          gather_facts: false
          serial: 2
          tasks:
            - name: Deploy
              ansible.builtin.apt:
                name: shop=2.4.0
            - name: Health check
              ansible.builtin.uri:
                url: http://localhost:8080/health

        - name: Return the fleet
          hosts: web
          gather_facts: false
          tasks:
            - name: Return to service
              community.general.haproxy:
                host: "{{ inventory_hostname }}"
                state: enabled
              delegate_to: lb1
      faults:
        - fail: h03,h04@Health check
    to: Drain from haproxy
    expect: {drained: 6}

  - ask: >-
      h01 and h02 will finish their update before anything fails. Which healthy hosts end up
      stranded?
    answer: stranded
    reveal:
      say: >-
        When every host of a batch fails, that stops the playbook too. Nothing is serving, not even
        the two hosts that were never patched.
      expect: {out_of_service: 6, ran: {Deploy: [h01, h02, h03, h04]}}

  - say: >-
      The fix: silence each batch inside the rollout, and turn its alerts back on in an `always`
      section. We go back to the first fault, where only h03 fails.
    reset: true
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
              always:
                - name: Re-enable alerts
                  community.general.nagios:
                    action: enable_alerts
                    host: "{{ inventory_hostname }}"
                    services: http
                  delegate_to: nagios1
    show: source
    lines: always

  - takeaway: >-
      A later play is not a cleanup step. Whatever a play switches off, it should switch back on
      under `always`. The run still stops with h03 and h04 out of service, but every alert is on, so
      somebody will hear about it.
    to: end
    expect: {stopped: true, unguarded: [], out_of_service: [h03, h04]}
