# The screencast that opens the readme.
rollscope: 1
title: A rolling update, simulated
folder: ../scenarios/demo
playbook: site.yml
inventory: hosts.ini
faults:
  - fail: web08@Health check

beats:
  - ask: web08 will fail its health check. Which hosts end up out of service?
    to: web04@Restart the shop
    highlight: web08
    answer: out_of_service
    reveal:
      highlight: web08
      say: Two are healthy. `max_fail_percentage` stopped their batch before its return.
      expect: {stranded: [web07, web09]}

  - say: Ansible's recap shows one failure. rollscope shows what it hides.
    show: recap
    highlight: web08
    expect: {failed: [web08], unguarded: 12}

  - say: Change one setting and fly it again. Now the same fault costs one host.
    change: {set: {max_fail_percentage: 34}}
    to: end
    highlight: web08
    expect: {out_of_service: [web08], in_service: 11}
