rollscope: 1
title: Which tasks a tag reaches
summary: Tags on a play, a block, a role, an import and an include.
chapter: Running part of a playbook
order: 230
minutes: 5
notes: >-
  Imports are read before the run and includes during it. That one fact explains the first question.

inventory: |
  [web]
  h[01:04]

playbook: |
  - name: Set up the shop
    hosts: web
    gather_facts: false
    tasks:
      - name: Check the disk
        ansible.builtin.command: df /opt
        tags: always
      - name: Install
        ansible.builtin.apt: {name: shop}
      - tags: config
        block:
          - name: Write settings
            ansible.builtin.copy: {src: shop.conf, dest: /etc/shop/}
      - ansible.builtin.import_role: {name: proxy}
        tags: config
      - ansible.builtin.import_tasks: tls.yml
        tags: config
      - name: Include logging
        ansible.builtin.include_tasks: logging.yml
        tags: config
      - name: Wipe the cache
        ansible.builtin.file: {path: /var/cache/shop, state: absent}
        tags: [never, wipe]

files:
  roles/proxy/tasks/main.yml: |
    - name: Set up nginx
      ansible.builtin.copy: {src: nginx.conf, dest: /etc/nginx/}
  tls.yml: |
    - name: Set up TLS
      ansible.builtin.copy: {src: shop.pem, dest: /etc/ssl/}
  logging.yml: |
    - name: Set up logging
      ansible.builtin.copy: {src: shop.logrotate, dest: /etc/logrotate.d/}

options:
  tags: config

expect:
  exit_code: 0
  tasks: [Check the disk, Write settings, Set up nginx, Set up TLS, Include logging]

beats:
  - say: >-
      First a plain run, which is the same as `--tags all`. Every task runs except "Wipe the cache".
      That one is tagged `never`, so it runs only if you name one of its tags.
    change: {options: {tags: null}}
    to: Set up logging
    expect: {tasks: 7, ran: {Wipe the cache: []}}

  - say: >-
      The tag `config` is on a block, on a role and on an import. Just below them it is on an
      include, too. None of the tasks inside them has a tag of its own.
    show: source
    lines: ['- tags: config', import_tasks]

  - ask: >-
      Run it with `--tags config`. The included file has one task. Which hosts run "Set up logging"?
    reset: true
    show: source
    lines: Include logging
    answer: {ran: Set up logging}
    reveal:
      to: Include logging
      say: >-
        A block, a role and an import pass their tags down. An include keeps its tags to itself: the
        file is read, and its untagged task is left out. "Check the disk" ran because it is tagged
        `always`.
      expect: {tasks: [Check the disk, Write settings, Set up nginx, Set up TLS, Include logging]}

  - say: >-
      There are two special names. `--tags tagged` runs every task that has a tag, except those
      tagged `never`. `--tags untagged`, shown here, runs the tasks with no tag, and those tagged
      `always`.
    change: {options: {tags: untagged}}
    to: Install
    expect: {tasks: [Check the disk, Install]}

  - ask: >-
      Someone puts the tag `shop` on the play itself, and runs `--tags shop`. The last task is still
      tagged `never`. Which hosts run "Wipe the cache"?
    change:
      options: {tags: shop}
      edit:
        - replace: 'gather_facts: false'
          with: |
            gather_facts: false
            tags: shop
    show: source
    lines: 'tags: shop'
    answer: {ran: Wipe the cache}
    reveal:
      say: >-
        A play passes its tags down to every task. So `shop` is now one of the wipe's own tags, and
        naming one is all that `never` asks for.
      expect: {ran: {Wipe the cache: 4}}

  - say: >-
      Back to the include. The fix is `apply`, which hands tags to the tasks inside. Keep the outer
      tag as well, or the file is never read.
    reset: true
    change:
      edit:
        - replace: 'ansible.builtin.include_tasks: logging.yml'
          with: |
            ansible.builtin.include_tasks:
              file: logging.yml
              apply: {tags: config}
    show: source
    lines: Include logging

  - takeaway: >-
      Tags flow down from plays, blocks, roles and imports. They stop at an include, unless it has
      `apply`. The same `--tags config` now sets up logging too.
    to: Set up logging
    expect: {ran: {Set up logging: 4}}
