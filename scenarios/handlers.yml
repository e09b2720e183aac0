rollscope: 1
title: When does the restart come?
summary: When handlers run, for which hosts, and how to flush them.
chapter: Who runs what, and when
order: 225
minutes: 5
notes: >-
  This lesson is about when a handler runs. The chapter "Keeping the service up" is about how many
  hosts it restarts at once.

inventory: |
  [web]
  h[01:04]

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
      - name: Write the settings
        ansible.builtin.copy:
          content: "workers = 8"
          dest: /etc/shop/shop.conf
        notify: Restart the shop
      - name: Prune old releases
        ansible.builtin.command: shopctl prune
      - name: Health check
        ansible.builtin.uri:
          url: http://localhost:8080/health
      - name: Return to service
        community.general.haproxy:
          host: "{{ inventory_hostname }}"
          state: enabled
        delegate_to: lb1
    handlers:
      - name: Restart the shop
        ansible.builtin.service:
          name: shop
          state: restarted

faults:
  - fail: h01@Prune old releases

expect:
  exit_code: 2
  ran: {Restart the shop: [h02, h03, h04]}

beats:
  - say: >-
      A handler is a task that runs only when another task has changed something. Here, new settings
      notify a restart of the shop.
    change: {faults: []}
    show: source
    lines: Write the settings

  - ask: >-
      The settings have changed on h01 and h02, so the restart is notified. Which hosts restart
      before they go back into service?
    to: Write the settings
    answer: {ran: Restart the shop}
    reveal:
      to: Return to service
      say: >-
        Handlers wait until the tasks are done. So the health check tested the old process, and the
        restart will now hit hosts that are taking traffic.
      expect: {in_service: [h01, h02]}

  - ask: >-
      Run it again. The settings are written, and then an unrelated task, the prune, fails on h01.
      Which hosts will have restarted by the end?
    reset: true
    to: Write the settings
    highlight: h01
    answer: {ran: Restart the shop}
    reveal:
      say: A failed host runs no handlers. h01 has the new file and the old process.

  - say: >-
      It gets worse. You fix the prune and run the playbook again. The file is already right, so
      nothing changes and nothing is notified. The run is green, and h01 has still not restarted.
    change:
      faults: []
      answers:
        - result: 'Write the settings={"changed": false}'
    to: end
    highlight: h01
    expect: {exit_code: 0, ran: {Restart the shop: []}}

  - say: >-
      One remedy is `force_handlers: true`. When the prune fails, h01 now restarts anyway. But the
      restart still comes last, after h02 is back in service.
    reset: true
    change: {set: {force_handlers: true}}
    to: h01@Restart the shop
    highlight: h01
    expect: {ran: {Restart the shop: [h01, h02], Return to service: [h02]}}

  - say: >-
      The better remedy is to run the handlers yourself, straight after the change. `meta:
      flush_handlers` does that.
    reset: true
    change:
      edit:
        - replace: '- name: Prune old releases'
          with: |
            - name: Restart now
              ansible.builtin.meta: flush_handlers
            - name: Prune old releases
    show: source
    lines: [Write the settings, Restart now]

  - takeaway: >-
      In a rollout, flush handlers before the health check. With the same fault, both hosts
      restarted while they were drained, and the check on h02 tested the new process.
    to: h02@Health check
    expect: {ran: {Restart the shop: [h01, h02], Health check: [h02]}, drained: [h02]}
