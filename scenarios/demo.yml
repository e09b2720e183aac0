rollscope: 1
title: A demo rollout
summary: Twelve web servers, three at a time. Step with n, fail a host with f, and see the end with G.
chapter: Free play
order: 900
folder: demo
playbook: site.yml
inventory: hosts.ini
expect:
  exit_code: 0
  in_service: 12
