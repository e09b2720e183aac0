rollscope: 1
title: Just one setting
summary: A small change, a handler, and no need for a rollout. Or is there?
chapter: Keeping the service up
order: 226
minutes: 5
notes: >-
  This is the incident that public bug reports describe most often. Ask who has a role with a
  restart handler, and then who runs that role without `serial`.

inventory: |
  [web]
  h[01:06]

playbook: |
  - name: Configure the shop
    hosts: web
    gather_facts: false
    tasks:
      - name: Write the settings
        ansible.builtin.copy:
          content: "workers = 8"
          dest: /etc/shop/shop.conf
        notify: Restart the shop
    handlers:
      - name: Restart the shop
        ansible.builtin.service:
          name: shop
          state: restarted

options:
  forks: 50

expect:
  exit_code: 0
  outages: [web]

beats:
  - say: >-
      This is not a release. It changes one setting, and a handler restarts the shop to pick it up.
      The playbook has run every night for a year, and most nights it changes nothing.
    change: {options: {forks: null}}
    show: source
    lines: Write the settings

  - ask: >-
      Tonight the setting has changed on all six hosts. You run the playbook from your laptop, with
      Ansible's defaults. How many hosts are serving at the worst moment?
    to: Write the settings
    answer: {lowest: web}
    notes: Most people say 0 or 6. Ask someone who said 0 how many hosts Ansible works on at once.
    reveal:
      to: Restart the shop
      show: timeline
      say: >-
        A host serves nobody while it restarts. Ansible has five forks by default, so five hosts
        restart together and h06 carries the shop alone. That was luck.

  - say: >-
      The pipeline is tuned for speed, with `forks: 50`. There, all six restart at the same moment,
      and the shop is down. Every task is green, and the exit code is 0.
    reset: true
    to: Restart the shop
    expect: {lowest: {web: 0}, outages: [web], exit_code: 0}

  - say: >-
      The usual first fix is `throttle: 1` on the handler. The restarts now take turns, and five
      hosts are always serving.
    change:
      edit:
        - replace: '- name: Restart the shop'
          with: |
            - name: Restart the shop
              throttle: 1
    to: Restart the shop
    show: timeline
    expect: {lowest: {web: 5}, outages: []}

  - ask: >-
      Next week the setting has a typo, and the shop cannot start with it. The handler still has
      `throttle: 1`, and h01 will fail first. Which hosts end up out of service?
    inject:
      - fail: web@Restart the shop
    to: Write the settings
    highlight: h01
    answer: out_of_service
    reveal:
      to: Restart the shop
      say: >-
        `throttle` spaces the restarts out, but it never stops them. Ansible gives the task to every
        host before it looks at the failures, and a failed restart leaves the shop stopped.
      expect: {outages: [web]}

  - say: >-
      The real fix is `serial`. Handlers run at the end of each batch, so the first batch tries the
      new setting before the others have it.
    reset: true
    change:
      edit:
        - replace: 'gather_facts: false'
          with: |
            gather_facts: false
            serial: [1, 2]
      faults:
        - fail: web@Restart the shop
    lines: serial

  - takeaway: >-
      Any play that can restart a service is a rolling update, so give it `serial`. The same typo
      now stops the run at h01, and the other five hosts keep serving.
    to: end
    highlight: h01
    expect: {out_of_service: [h01], pending: 5, outages: []}
