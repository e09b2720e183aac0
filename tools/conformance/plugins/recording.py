"""Stdout callback that replaces every module with a stand-in and writes the run as JSON.

Ansible's own executor, strategies, variables and templating run untouched.
No module runs and no connection is opened. Faults and answers come from $RECORDING_CUES.
"""

from __future__ import annotations

import json
import os
import re

from ansible.errors import AnsibleConnectionFailure, AnsibleError
from ansible.executor.task_executor import TaskExecutor
from ansible.executor.task_queue_manager import TaskQueueManager
from ansible.plugins.action import ActionBase
from ansible.plugins.callback import CallbackBase
from ansible.plugins.loader import lookup_loader
from ansible.plugins.strategy import StrategyBase
from ansible.template import Templar

CONTROLLER_ACTIONS = {
    "add_host", "assert", "debug", "fail", "group_by", "include_vars",
    "set_fact", "set_stats", "validate_argument_spec",
}
READ_ONLY_MODULES = {
    "find", "gather_facts", "getent", "pause", "ping", "setup", "slurp",
    "stat", "uri", "wait_for", "wait_for_connection",
}
HARMLESS_LOOKUPS = {
    "dict", "env", "file", "fileglob", "first_found", "indexed_items",
    "inventory_hostnames", "items", "list", "nested", "sequence",
    "subelements", "together", "varnames", "vars",
}

CUES = json.loads(os.environ["RECORDING_CUES"])
# Workers are forked per task, so they see these as they were when their task started.
down: set[str] = set()
batches: list[dict] = []
batch_hosts: set[str] = set()
play_hosts: set[str] = set()
spent: set[tuple[int, str]] = set()


def short(name: str) -> str:
    return name.rpartition(".")[2]


def is_named(task, name: str) -> bool:
    return name in (task.name, task.get_name()) or task.get_path().endswith(f"/{name}")


def hosts_of(inventory, pattern: str) -> list[str]:
    # A plain name is not looked up: it may be a delegate that the inventory lacks.
    if pattern not in inventory.groups and re.fullmatch(r"[\w.-]+", pattern):
        return [pattern]
    return [h.name for h in inventory.get_hosts(pattern, ignore_limits=True, ignore_restrictions=True)]


def cues(kind: str, host: str, task=None) -> list[dict]:
    return [
        cue for cue in CUES
        if cue["kind"] == kind
        and ("host" not in cue or host in cue["hosts"])
        and (task is None or is_named(task, cue["task"]))
    ]


def switch_connections(task) -> None:
    """Takes hosts down and up as a task starts, or with None as the run does."""
    for index, cue in enumerate(CUES):
        if cue["kind"] not in ("unreachable", "reachable"):
            continue
        if not (task and is_named(task, cue["task"]) if "task" in cue else task is None):
            continue
        for host in cue["hosts"]:
            due = task is None or host in batch_hosts or host not in play_hosts
            if due and (index, host) not in spent:
                spent.add((index, host))
                (down.add if cue["kind"] == "unreachable" else down.discard)(host)


def given_result(task, host: str) -> dict:
    fields = {key: value for cue in cues("result", host, task) for key, value in cue["fields"].items()}
    lines = {f"{key}_lines": str(fields[key]).splitlines() for key in ("stdout", "stderr") if key in fields}
    return lines | fields


def given_facts(host: str) -> dict:
    return {f"ansible_{cue['name'].removeprefix('ansible_')}": cue["value"] for cue in cues("fact", host)}


def outcome(task, host: str) -> dict | None:
    """What the task returns on this host; None lets a controller action run for real."""
    action = short(task.action)
    target = task.delegate_to or host
    connects = action not in CONTROLLER_ACTIONS and action != "pause"
    if connects and target in down:
        if action == "wait_for_connection":
            return {"failed": True, "msg": "timed out"}
        return {"unreachable": True}
    if cues("fail", host, task):
        return {"failed": True, "changed": False, "rc": 1, "msg": "injected failure"}
    if action in CONTROLLER_ACTIONS:
        return None
    read_only = action in READ_ONLY_MODULES or action.endswith(("_info", "_facts"))
    result = {"changed": not read_only, "rc": 0}
    if action in ("gather_facts", "setup"):
        # `gathering = smart` goes by this mark, which the real gather_facts leaves.
        mark = {"_ansible_facts_gathered": True} if action == "gather_facts" else {}
        result["ansible_facts"] = given_facts(target) | mark
    return result | given_result(task, host)


def stand_in(real: ActionBase, result: dict) -> ActionBase:
    def run(tmp=None, task_vars=None) -> dict:
        # As from a real connection, so that failed_when and until never see it.
        if result.get("unreachable"):
            raise AnsibleConnectionFailure("unreachable")
        return dict(result)

    real.run = run
    return real


def patch() -> None:
    real_handler = TaskExecutor._get_action_handler_with_module_context
    real_run = TaskQueueManager.run
    real_lookup = type(lookup_loader).get_with_context

    def handler(self, *args, **kwargs):
        action, context = real_handler(self, *args, **kwargs)
        result = outcome(self._task, self._host.name)
        return (action if result is None else stand_in(action, result)), context

    def run(self, play):
        hosts = [h.name for h in self._inventory.get_hosts(play.hosts, order=play.order)]
        batch_hosts.clear()
        batch_hosts.update(hosts)
        play_hosts.clear()
        play_hosts.update(h.name for h in self._inventory.get_hosts(play.hosts, ignore_restrictions=True))
        for cue in CUES:
            if "host" in cue:
                cue["hosts"] = hosts_of(self._inventory, cue["host"])
        switch_connections(None)
        # A twin's meta tasks ask this whether their batch has come.
        os.environ["RECORDING_BATCH"] = " ".join(hosts)
        batches.append({"play": play.get_name(), "hosts": hosts, "tasks": []})
        return real_run(self, play)

    def lookup(self, name, *args, **kwargs):
        if self is lookup_loader and short(name) not in HARMLESS_LOOKUPS:
            raise AnsibleError(f"lookup {name} is not run while recording")
        return real_lookup(self, name, *args, **kwargs)

    TaskExecutor._get_action_handler_with_module_context = handler
    TaskQueueManager.run = run
    type(lookup_loader).get_with_context = lookup


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "recording"

    def __init__(self) -> None:
        super().__init__()
        self.open: dict[str, dict] = {}
        self.started: set[str] = set()
        patch()
        self.watch_queue()

    def watch_queue(self) -> None:
        """Releases before 2.17 can start tasks beside a handler, and announce only the first."""
        real_queue = StrategyBase._queue_task

        def queue(strategy, host, task, task_vars, play_context):
            if task._uuid not in self.started:
                templar = Templar(loader=strategy._loader, variables=task_vars)
                self.start(task, templar.template(task.get_name(), fail_on_undefined=False))
            return real_queue(strategy, host, task, task_vars, play_context)

        StrategyBase._queue_task = queue

    def start(self, task, name: str) -> None:
        switch_connections(task)
        self.started.add(task._uuid)
        self.open[task._uuid] = {"name": str(name).strip(), "results": {}}
        batches[-1]["tasks"].append(self.open[task._uuid])

    def v2_playbook_on_task_start(self, task, is_conditional=False) -> None:
        if short(task.action) == "meta":
            switch_connections(task)
        else:
            self.started.clear()
            self.start(task, task.get_name())

    v2_playbook_on_handler_task_start = v2_playbook_on_task_start

    def note(self, result, status: str) -> None:
        if short(result._task.action) != "meta":
            self.open[result._task._uuid]["results"][result._host.name] = status

    def v2_runner_on_ok(self, result) -> None:
        self.note(result, "changed" if result.is_changed() else "ok")

    def v2_runner_on_failed(self, result, ignore_errors=False) -> None:
        self.note(result, "failed")

    def v2_runner_on_skipped(self, result) -> None:
        self.note(result, "skipped")

    def v2_runner_on_unreachable(self, result) -> None:
        self.note(result, "unreachable")

    def v2_playbook_on_stats(self, stats) -> None:
        for batch in batches:
            batch["tasks"] = [
                {"name": t["name"], "results": dict(sorted(t["results"].items()))}
                for t in batch["tasks"] if t["results"]
            ]
        recap = {}
        for host in sorted(stats.processed):
            counts = stats.summarize(host)
            counts["failed"] = counts.pop("failures")
            recap[host] = dict(sorted(counts.items()))
        with open(os.environ["RECORDING_OUTPUT"], "w") as output:
            json.dump({"batches": batches, "recap": recap}, output)
