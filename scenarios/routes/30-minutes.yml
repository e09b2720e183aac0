rollscope: 1
title: 30 minutes
summary: The four surprises that cause most incidents.
steps:
  - rolling-update
  - no-budget
  - any-errors-fatal
  - unreachable-is-not-fatal
  - restart-handler
  - {do: Questions, minutes: 5}
