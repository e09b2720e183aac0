"""Imports Ansible once, then forks one ansible-playbook for each line of JSON on standard input.

A line has `args`, `env` and `log`, the file for its output. The answer is a line with the exit code,
which is negative if the run got stuck.
"""

import gc
import json
import os
import signal
import sys
import threading

from ansible.cli.playbook import main

# Ansible loads these for every run.
import ansible.executor.process.worker
import ansible.plugins.action.normal
import ansible.plugins.connection.local
import ansible.plugins.filter.core
import ansible.plugins.filter.mathstuff
import ansible.plugins.strategy.linear
import ansible.plugins.test.core
import jinja2

# Jinja compiles its lexer on first use, which would otherwise be in every worker.
jinja2.Environment(trim_blocks=True).from_string("{% if a | b %}{{ 'c' }}{% endif %}")


def give_up(death: threading.ExceptHookArgs) -> None:
    """Without its results thread, Ansible would wait for ever."""
    threading.__excepthook__(death)
    signal.raise_signal(signal.SIGALRM)


def run(request: dict) -> int:
    os.environ.update(request["env"])
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    log = os.open(request["log"], os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND)
    os.dup2(log, 1)
    os.dup2(log, 2)
    signal.alarm(request["seconds"])
    threading.excepthook = give_up
    try:
        main(["ansible-playbook", *request["args"]])
    except SystemExit as stop:
        return stop.code
    finally:
        sys.stdout.flush()
        sys.stderr.flush()


# Ansible forks a worker for each host and task, and a collection in a worker would copy every page.
gc.disable()
for line in sys.stdin:
    if (child := os.fork()) == 0:
        os._exit(run(json.loads(line)))
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
