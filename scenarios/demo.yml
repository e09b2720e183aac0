rollscope: 1
title: A demo rollout
summary: Twelve hosts in threes. `n` steps, `f` fails, `G` runs to the end.
chapter: Free play
order: 900
folder: demo
playbook: site.yml
inventory: hosts.ini
expect:
  exit_code: 0
  in_service: 12
