rollscope: 1
title: Half a playbook
summary: What `--tags`, `--skip-tags` and `--start-at-task` leave out.
chapter: Running part of a playbook
order: 240
minutes: 5
notes: >-
  End by running `rollscope check --slices` on a playbook from the room, if someone will lend one.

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
      - name: Choose the port
        ansible.builtin.set_fact: {shop_port: 8080}
      - name: Drain from haproxy
        community.general.haproxy:
          host: "{{ inventory_hostname }}"
          state: disabled
        delegate_to: lb1
        tags: lb
      - name: Write the settings
        ansible.builtin.copy:
          content: "port = {{ shop_port }}"
          dest: /etc/shop/shop.conf
        notify: Restart the shop
        tags: config
      - name: Restart if needed
        ansible.builtin.meta: flush_handlers
        tags: always
      - name: Health check
        ansible.builtin.uri:
          url: http://localhost:8080/health
        tags: verify
      - name: Return to service
        community.general.haproxy:
          host: "{{ inventory_hostname }}"
          state: enabled
        delegate_to: lb1
        tags: [lb, verify]
    handlers:
      - name: Restart the shop
        ansible.builtin.service:
          name: shop
          state: restarted

options:
  skip_tags: verify

expect:
  exit_code: 0
  stranded: 4

beats:
  - say: >-
      In a full run, each task depends on an earlier one. The settings need the port, the restart
      needs the settings, and the drain needs its return. Ansible knows none of this when you run
      only a part.
    change: {options: {skip_tags: null}}
    to: batch 1

  - ask: >-
      You only want to push the settings, so you run `--tags config`. No other task has that tag.
      What is the exit code?
    change: {options: {tags: config}}
    show: source
    lines: Write the settings
    answer: exit_code
    reveal:
      to: Write the settings
      show: output
      say: >-
        "Choose the port" did not run, so `shop_port` is undefined. This is the gentlest way for a
        partial run to go wrong, because you find out.
      expect: {failed: [h01, h02]}

  - ask: >-
      You are in a hurry, and skip the checks with `--skip-tags verify`. Look at the tags first.
      Which hosts end up out of service?
    reset: true
    show: source
    lines: [Health check, 'tags: [lb, verify]']
    answer: out_of_service
    reveal:
      say: >-
        One skipped tag is enough to skip a task. Every batch was drained and none was returned, and
        the exit code is 0.
      expect: {stranded: 4, exit_code: 0}

  - ask: >-
      A run was cut off just after batch 1 wrote its settings. You resume it with `--start-at-task
      "Health check"`. Which hosts restart?
    change: {options: {skip_tags: null, start_at_task: Health check}}
    answer: {ran: Restart the shop}
    reveal:
      to: h03@Return to service
      say: >-
        The jump applies to the first batch only, and batch 2 ran in full. In batch 1 nothing
        notified the handler, so h01 and h02 serve with the old settings. The exit code is 0. (As
        seen on ansible-core 2.19.3.)
      expect: {exit_code: 0, ran: {Drain from haproxy: [h03, h04]}}

  - say: >-
      The fix is to tag whatever every run needs as `always`, and to give a drain and its return the
      same tags. Here the port, the drain and the return are all `always`.
    reset: true
    change:
      edit:
        - replace: '- name: Choose the port'
          with: |
            - name: Choose the port
              tags: always
        - replace: 'tags: lb'
          with: 'tags: always'
        - replace: 'tags: [lb, verify]'
          with: 'tags: always'
    show: source
    lines: [Choose the port, Drain from]

  - takeaway: >-
      A partial run is a playbook that nobody has tested. The same `--skip-tags verify` now leaves
      all four hosts in service. `rollscope check --slices` tries every tag and every starting task
      of your own playbook.
    to: h03@Return to service
    expect: {in_service: 4, ran: {Health check: [], Restart the shop: 4}}
