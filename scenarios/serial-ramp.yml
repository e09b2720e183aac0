rollscope: 1
title: Start with a canary
summary: Batch sizes as a number, a percentage or a list.
chapter: Batches
order: 20
minutes: 5
notes: >-
  Ask who uses a percentage, and whether they know how many hosts it comes to today. Fleets grow,
  and the number in the change request does not.

inventory: |
  [web]
  h[01:10]

  [lb]
  lb1

playbook: |
  - name: Roll out the shop
    hosts: web
    gather_facts: false
    serial: [1, "25%", "100%"]
    tasks:
      - name: Take it out
        ansible.builtin.include_tasks: drain.yml
      - name: Update it
        ansible.builtin.import_role:
          name: shop
      - name: Put it back
        ansible.builtin.include_tasks: return.yml

files:
  drain.yml: |
    - name: Drain from haproxy
      community.general.haproxy:
        host: "{{ inventory_hostname }}"
        state: disabled
      delegate_to: lb1
  return.yml: |
    - name: Return to service
      community.general.haproxy:
        host: "{{ inventory_hostname }}"
        state: enabled
      delegate_to: lb1
  roles/shop/tasks/main.yml: |
    - name: Deploy
      ansible.builtin.apt:
        name: shop=2.4.0
    - name: Health check
      ansible.builtin.uri:
        url: http://localhost:8080/health

expect:
  exit_code: 0
  batch_sizes: [1, 2, 7]

beats:
  - say: >-
      How many hosts should go at once? Start with ten hosts and `serial: 3`. That makes three
      batches of three, and one more for the host that is left over.
    change: {set: {serial: 3}}
    to: end
    expect: {batch_sizes: [3, 3, 3, 1]}

  - ask: >-
      A percentage grows with the fleet. A quarter of ten hosts is two and a half. How many batches
      would `serial: "25%"` make?
    answer: batches
    reveal:
      change: {set: {serial: 25%}}
      say: Ansible rounds down, so each batch has two hosts. It never goes below one.
      expect: {batch_sizes: [2, 2, 2, 2, 2]}

  - ask: >-
      A list gives each batch its own size. With `serial: [1, 3]`, one host would go first, then
      three, and six would remain. What are the sizes of all the batches?
    answer: batch_sizes
    choices:
      - 1+3+6
      - {say: 1+3+3+3, right: true}
      - 1+3+1+3+1+1
    reveal:
      change: {set: {serial: [1, 3]}}
      say: The last size repeats until no host is left. It does not mean "and then the rest".
      expect: {batch_sizes: [1, 3, 3, 3]}

  - say: >-
      To say "and then the rest", end the list with "100%". This is the classic ramp: one canary, a
      quarter of the fleet, then everyone else.
    reset: true
    lines: serial

  - say: >-
      The ramp belongs to the play, not to a file. This play includes its drain and its return, and
      imports a role between them. Every batch runs all three.
    show: source
    lines: [Take it out, Put it back]

  - ask: The ramp is quick, with only three batches. How many hosts are serving at its worst moment?
    answer: lowest_serving
    reveal:
      show: capacity
      say: >-
        The last batch drains seven hosts at once. "100%" is fine for a job that takes no host out
        of service. It is rarely fine for this one.
      expect: {batch_sizes: [1, 2, 7]}

  - say: >-
      Here is what the canary is for. This release is bad, and would fail its health check on every
      host. h01 tries it alone and fails. That is a whole batch, so Ansible stops. Nine hosts never
      see the release.
    change:
      faults:
        - fail: web@Health check
    to: end
    expect: {failed: [h01], pending: 9, stopped: true}

  - takeaway: >-
      Start with one host, and end the list with the most you can afford to lose, since the last
      size repeats. `[1, "25%"]` catches the same bad release at h01, and never drains more than
      two.
    change: {set: {serial: [1, 25%]}}
    to: end
    expect: {failed: [h01], pending: 9}
