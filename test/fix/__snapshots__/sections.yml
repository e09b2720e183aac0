---
- hosts: web   # the shop
  gather_facts: no
  serial: 4
  max_fail_percentage: 0

  tasks:
  - name: Stop if a host has been lost
    ansible.builtin.assert:
      that: ansible_play_hosts | length == ansible_play_hosts_all | length
      fail_msg: "Lost so far: {{ ansible_play_hosts_all | difference(ansible_play_hosts) }}"
      quiet: yes
    tags: always
  - name: Update the host, and catch a failure
    block:
    # Connections close within a minute.
    - name: Drain from the load balancer
      ansible.builtin.command: 'step "out"'
    - name: Apply the role shop
      ansible.builtin.import_role:
        name: shop
      vars:
        port: "0080"
      tags: [shop]
    - name: Run the notified handlers
      ansible.builtin.meta: flush_handlers
      tags: always
    rescue:
    - name: Note the failure
      ansible.builtin.set_fact:
        update_failed: yes
      tags: always
  - name: Return to service
    ansible.builtin.command: step
    when:
    - balanced | default(true) # not in staging
    - update_failed is not defined
  - name: Fail the host that was held back
    ansible.builtin.fail:
      msg: The update failed, so this host stays out of service.
    when: update_failed is defined
    tags: always
