rollscope: 1
title: The morning after
summary: From the log of a rollout that died at night to a safe recovery.
chapter: Running part of a playbook
order: 245
minutes: 5
notes: >-
  End by replaying a log from the room, if someone has one: `rollscope replay LOG PLAYBOOK`.

inventory: |
  [web]
  h[01:06]

  [lb]
  lb1

playbook: |
  - name: Roll out the shop
    hosts: web
    gather_facts: false
    serial: 3
    any_errors_fatal: true
    tasks:
      - name: Drain from haproxy
        community.general.haproxy:
          host: "{{ inventory_hostname }}"
          state: disabled
        delegate_to: lb1
      - name: Deploy
        ansible.builtin.command: deploy-shop
      - name: Health check
        ansible.builtin.uri:
          url: http://localhost:8080/health
      - name: Return to service
        community.general.haproxy:
          host: "{{ inventory_hostname }}"
          state: enabled
        delegate_to: lb1

log: |
  02:00:04 PLAY [Roll out the shop] *******************************************
  02:00:04 TASK [Drain from haproxy] ******************************************
  02:00:06 changed: [h01 -> lb1]
  02:00:06 changed: [h03 -> lb1]
  02:00:07 changed: [h02 -> lb1]
  02:00:07 TASK [Deploy] ******************************************************
  02:00:19 fatal: [h02]: FAILED! => {"changed": true, "msg": "non-zero return code", "rc": 1, "stderr": "No space left on device"}
  02:00:48 changed: [h01]
  02:00:51 changed: [h03]
  02:00:51 NO MORE HOSTS LEFT *************************************************
  02:00:51 PLAY RECAP *********************************************************
  02:00:51 h01 : ok=2 changed=2 unreachable=0 failed=0 skipped=0 rescued=0 ignored=0
  02:00:51 h02 : ok=1 changed=1 unreachable=0 failed=1 skipped=0 rescued=0 ignored=0
  02:00:51 h03 : ok=2 changed=2 unreachable=0 failed=0 skipped=0 rescued=0 ignored=0

expect:
  exit_code: 2
  failed: [h02]
  stranded: [h01, h03]
  pending: [h04, h05, h06]

beats:
  - say: >-
      A rollout ran at two in the morning, and died. All you have is its log, which `rollscope
      replay run.log site.yml` has put on the grid. You need three answers: who is out of service
      now, why, and what is safe to run next.

  - ask: >-
      The log has one error: the disk of h02 filled up during "Deploy". The recap has `failed=1` for
      h02, and no failure for anyone else. Which hosts are out of service this morning?
    to: Drain from haproxy
    answer: out_of_service
    reveal:
      say: >-
        All three had been drained, and no line of the log puts them back. h01 and h03 are healthy
        and look fine in the recap. The other three hosts are not in the log at all: only the
        inventory knows of them.
      expect: {stranded: [h01, h03], not_in_recap: [h04, h05, h06]}

  - say: >-
      The log says NO MORE HOSTS LEFT, but not why. The playbook does: `any_errors_fatal` stopped
      the whole batch when h02 failed, so the return step never ran.
    show: source
    lines: any_errors_fatal

  - ask: >-
      Three hosts never got the release, so a colleague suggests `--limit h04,h05,h06`. This run
      starts where last night's left the fleet, as `--after run.log` does. How many hosts are
      serving at the worst moment?
    change:
      faults: []
      options: {limit: 'h04,h05,h06', drained: 'h01,h02,h03'}
    answer: {lowest: web}
    reveal:
      to: Drain from haproxy
      say: >-
        Ansible remembers nothing of the last run. `serial: 3` lets it take three hosts out, and
        these were the last three serving. The rerun would exit with 0, after a full outage.
      expect: {outages: [web]}

  - ask: >-
      Try the other order. You free some space on h02, and rerun the three hosts that are out
      already, with `--limit h01,h02,h03`. How many are serving at the worst moment?
    change:
      options: {limit: 'h01,h02,h03'}
    answer: {lowest: web}
    reveal:
      say: >-
        Draining a host that is already out costs nothing, and the playbook's own return step brings
        all three back. Now the other three can have their turn.
      expect: {out_of_service: [], exit_code: 0}

  - takeaway: >-
      A rerun starts from where the last run left off, so bring back what is out before you take out
      more. `rollscope replay` simulates each rerun that it suggests, and says what to do by hand
      first.
    change:
      options: {limit: 'h04,h05,h06', drained: null}
    to: end
    expect: {lowest: {web: 3}, out_of_service: []}
