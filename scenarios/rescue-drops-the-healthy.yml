rollscope: 1
title: Rolling back with rescue
summary: A `rescue` under `any_errors_fatal`. Who rolls back?
chapter: Cleaning up
order: 110
minutes: 5
notes: >-
  The last surprise is the hardest to spot in real life. Compare the recap lines of h01 and h04
  aloud.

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
        rescue:
          - name: Roll back
            ansible.builtin.apt:
              name: shop=2.3.1
              allow_downgrade: true
        always:
          - name: Return to service
            community.general.haproxy:
              host: "{{ inventory_hostname }}"
              state: enabled
            delegate_to: lb1

  - name: Renew certificates
    hosts: web
    gather_facts: false
    tasks:
      - name: Renew the certificate
        ansible.builtin.command: certbot renew

faults:
  - fail: h03@Health check

expect:
  ran:
    Roll back: [h03, h04]
    Renew the certificate: [h01, h02, h03, h05, h06]

beats:
  - say: >-
      A `rescue` section runs when its block fails. This one rolls the host back to the old release.
      The play also has `any_errors_fatal`, and a second play renews certificates.
    show: source
    lines: rescue

  - ask: h03 is about to fail its health check, and h04 will pass. Which hosts roll back?
    to: h03@Deploy
    highlight: h03
    answer: {ran: Roll back}
    reveal:
      to: Roll back
      say: >-
        `any_errors_fatal` fails the whole batch, so the whole batch enters the rescue. h04 loses a
        release that was working.

  - say: >-
      The rescue succeeds, and a rescued failure is no longer a failure. So nothing is fatal after
      all. Batch 3 gets the release that was just rolled back.
    to: h05@Deploy
    highlight: [h05, h06]
    expect: {stopped: false, drained: [h05, h06]}

  - ask: >-
      Every host goes back into service, and then the second play runs. Which hosts renew their
      certificate?
    answer: {ran: Renew the certificate}
    reveal:
      to: Renew the certificate
      say: >-
        h04 is missing. `any_errors_fatal` marked both hosts as failed, and the rescue cleared only
        h03, whose failure was real. So the healthy host is left out of every later play.

  - say: >-
      The exit code is 2, yet no line of the recap has a failure. h04's line is the same as h01's,
      since its rollback makes up for the renewal that it missed. You will find out when the
      certificate expires.
    to: end
    show: recap
    expect: {exit_code: 2, failed: []}

  - say: >-
      To fix it, decide what you want. If the run should stop, end the rescue with a `fail` task. If
      the others should go on, drop `any_errors_fatal`. Here we drop it, and h03 rolls back alone.
    change:
      edit:
        - replace: 'any_errors_fatal: true'
          with: ''
    to: Roll back
    highlight: h03
    expect: {ran: {Roll back: [h03]}}

  - takeaway: >-
      A rescue cancels the stop that `any_errors_fatal` promises, and the healthy hosts pay for it.
      Without the keyword, all six hosts renew their certificate, and the exit code is 0.
    to: Renew the certificate
    expect: {exit_code: 0, ran: {Roll back: [h03], Renew the certificate: 6}}
