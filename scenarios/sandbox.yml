rollscope: 1
title: A sandbox fleet
summary: 120 hosts, a canary, a role, a handler and alerts. Break it.
chapter: Free play
order: 910

inventory: |
  [eu]
  eu[01:40]

  [us]
  us[01:40]

  [ap]
  ap[01:40]

  [web:children]
  eu
  us
  ap

  [lb]
  lb1

  [monitoring]
  nagios1

playbook: |
  - name: Roll out the shop
    hosts: web
    gather_facts: false
    serial: [1, 9, "10%"]
    max_fail_percentage: 10
    pre_tasks:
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
    roles:
      - role: shop
        tags: shop
    post_tasks:
      - name: Health check
        ansible.builtin.uri:
          url: http://localhost:8080/health
      - name: Return to service
        community.general.haproxy:
          host: "{{ inventory_hostname }}"
          state: enabled
        delegate_to: lb1
      - name: Re-enable alerts
        community.general.nagios:
          action: enable_alerts
          host: "{{ inventory_hostname }}"
          services: http
        delegate_to: nagios1

  - name: Record the release
    hosts: web
    gather_facts: false
    tasks:
      - name: Note the version
        ansible.builtin.lineinfile:
          path: /etc/shop/releases
          line: 2.4.0

files:
  roles/shop/tasks/main.yml: |
    - name: Deploy
      ansible.builtin.apt:
        name: shop=2.4.0
      notify: Restart the shop
    - name: Write the settings
      ansible.builtin.copy:
        content: "workers = 8"
        dest: /etc/shop/shop.conf
      notify: Restart the shop
      tags: config
  roles/shop/handlers/main.yml: |
    - name: Restart the shop
      ansible.builtin.service:
        name: shop
        state: restarted

expect:
  exit_code: 0
  in_service: 120
