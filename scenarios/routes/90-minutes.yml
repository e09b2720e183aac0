rollscope: 1
title: 90 minutes
summary: Stopping, cleaning up and staying up, with a challenge and a repair.
steps:
  - rolling-update
  - serial-ramp
  - no-budget
  - max-fail-percentage
  - any-errors-fatal
  - unreachable-is-not-fatal
  - block-always
  - always-hides-the-budget
  - {do: Break, minutes: 6}
  - already-up-to-date
  - challenge-quiet-stranding
  - restart-handler
  - quorum
  - repair-rollout
  - {do: Questions, minutes: 5}
