/** The scenario that a course's page adds, for a playbook and an inventory of the reader's own. */
export const playground = `rollscope: 1
title: Your own playbook
summary: Paste a playbook and an inventory into the editor, and the run follows. Nothing leaves this page.
chapter: Playground
order: 9999
folder: false
playbook: site.yml
inventory: inventory
files:
  inventory: |
    [web]
    web[1:6]
  site.yml: |
    - name: Rolling update
      hosts: web
      serial: 2
      tasks:
        - name: Drain from the load balancer
          command: /usr/local/bin/balancer disable
        - name: Deploy
          command: /usr/local/bin/deploy
        - name: Return to service
          command: /usr/local/bin/balancer enable
`;
