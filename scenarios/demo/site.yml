# A rolling update of twelve web servers, three at a time.
# Step with n, fail the selected host with f, and go to the end with G.
- name: Silence monitoring
  hosts: web
  gather_facts: false
  tasks:
    - name: Silence alerts
      community.general.nagios:
        action: disable_alerts
        host: "{{ inventory_hostname }}"
        services: http
      delegate_to: monitor1

- name: Roll out the shop
  hosts: web
  gather_facts: false
  serial: 3
  max_fail_percentage: 30
  vars:
    release: 2.4.0
  tasks:
    - name: Drain from haproxy
      community.general.haproxy:
        state: disabled
        backend: shop
        host: "{{ inventory_hostname }}"
      delegate_to: lb1

    - name: Install the release
      ansible.builtin.apt:
        name: shop={{ release }}

    - name: Write the settings
      ansible.builtin.copy:
        content: "release = {{ release }}"
        dest: /etc/shop/shop.conf

    - name: Restart the shop
      ansible.builtin.service:
        name: shop
        state: restarted

    - name: Health check
      ansible.builtin.uri:
        url: http://{{ inventory_hostname }}:8080/health

    - name: Return to haproxy
      community.general.haproxy:
        state: enabled
        backend: shop
        host: "{{ inventory_hostname }}"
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
      delegate_to: monitor1
