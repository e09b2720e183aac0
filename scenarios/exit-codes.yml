rollscope: 1
title: What the exit code tells you
summary: See eight codes happen, and what none of them tells you.
chapter: Errors and exit codes
order: 190
minutes: 6
notes: >-
  Nobody needs to memorise these. The point is the takeaway: no code says who is out of service.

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
      - name: Run the legacy steps
        ansible.builtin.include_tasks: legacy.yml
        when: inventory_hostname == 'h03'
      - name: Return to service
        community.general.haproxy:
          host: "{{ inventory_hostname }}"
          state: enabled
        delegate_to: lb1

files:
  legacy.yml: |
    - name: Clear the cache
      ansible.builtin.command: shopctl cache clear

faults:
  - fail: h01@Health check

expect:
  exit_code: 2
  stopped: false

beats:
  - say: >-
      A pipeline sees only the exit code, at the top right. 0 means that no host failed or was
      unreachable. It does not mean that the work was done.
    change: {faults: []}
    to: end
    expect: {exit_code: 0}

  - say: >-
      2 means that a host failed. Here h01 did, and the rollout went on to the end. Had it stopped
      in batch 1, the code would be 2 all the same. Aborting at a `pause` prompt gives 2, and so
      does a mistyped flag.
    reset: true
    to: end
    expect: {exit_code: 2, stopped: false}

  - ask: >-
      h01 fails as before, and h05 is unreachable, which alone would give 4. What is the exit code
      when both happen?
    inject:
      - unreachable: h05
    to: start
    highlight: [h01, h05]
    answer: exit_code
    reveal: >-
      The codes do not add up to 6, and the 3 that old pages give for unreachable hosts is out of
      date. You may see 8, but rarely: it takes an `end_play` after a blown budget.

  - say: >-
      No host is in trouble now, but `legacy.yml` has a typo. Only h03 includes it, in batch 2.
    change:
      faults: []
      files:
        legacy.yml: |
          - name: Clear the cache
            ansible.builtin.command: shopctl cache clear
           become: true
    show: source
    lines: Run the legacy steps

  - ask: >-
      An include is read only when a host reaches it, and by then batch 2 is drained. What is the
      exit code?
    to: h03@Health check
    highlight: h03
    answer: exit_code
    reveal:
      highlight: [h03, h04]
      say: >-
        4 also means "could not parse". Ansible dies in the middle of batch 2, with no recap, and
        strands both hosts. (Ansible 2.9 failed just that host, with 2.)
      expect: {stranded: [h03, h04]}

  - say: >-
      Had this been `import_tasks`, Ansible would have read the file before it started. The exit
      code is still 4, but no host is touched.
    attempt:
      edit:
        - replace: 'ansible.builtin.include_tasks: legacy.yml'
          with: 'ansible.builtin.import_tasks: legacy.yml'
    to: start
    show: source
    lines: Run the legacy steps

  - say: >-
      1 is for most other errors, such as a missing playbook or role. Here a task notifies a handler
      that does not exist. Ansible finds that out only when the task changes something, with batch 1
      drained.
    reset: true
    change:
      faults: []
      edit:
        - replace: '- name: Deploy'
          with: |
            - name: Deploy
              notify: Restart shop
    to: end
    expect: {exit_code: 1, stranded: [h01, h02]}

  - say: >-
      5 means a bad option, such as `order: backwards`.
    reset: true
    change:
      faults: []
      edit:
        - replace: 'serial: 2'
          with: |
            serial: 2
            order: backwards
    to: end
    lines: order
    expect: {exit_code: 5}

  - say: >-
      250 means that Ansible itself crashed, as it does on `serial: half`. 255 is for an unknown
      error, but if you see it, it probably came from an `ssh` that runs Ansible.
    reset: true
    change:
      faults: []
      edit:
        - replace: 'serial: 2'
          with: 'serial: half'
    to: end
    lines: serial
    expect: {exit_code: 250}

  - say: >-
      99 is Ctrl+C. Ansible stops on the spot, and runs no `always` and no handler. The batch stays
      drained.
    reset: true
    change:
      faults:
        - interrupt: h03@Health check
    to: end
    expect: {exit_code: 99, stranded: [h03, h04]}

  - say: >-
      143 is SIGTERM, which a pipeline sends when a job times out or is cancelled. The damage is the
      same.
    change:
      faults:
        - kill: h03@Health check
    to: end
    expect: {exit_code: 143, stranded: [h03, h04]}

  - takeaway: >-
      The exit code tells you what kind of thing went wrong. It never tells you how far the run got,
      or who is out of service. After any rollout, ask the load balancer.
