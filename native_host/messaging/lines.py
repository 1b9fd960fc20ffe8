"""Tells the panel what a typed line would do."""

from dataclasses import asdict

from native_host.jobs.searching import commands
from native_host.messaging.views import Reply
from native_host.settings import SearchSettings

_WEB_TASKS: dict[type, str] = {
    commands.Search: "search",
    commands.MoreLinks: "more_links",
    commands.Expand: "expand",
    commands.GoTo: "go_to",
}


def line_view(line: str, scope: str, search: SearchSettings) -> Reply:
    """A `task` is to be run in place of a question. A `doubtful` one may only be offered."""
    command = commands.parse(line, search, web_scope=scope == "web")
    if type(command) not in _WEB_TASKS:
        return {"scope": "page" if scope == "web" else scope, "task": None, "doubtful": None}
    task = {"type": _WEB_TASKS[type(command)]} | asdict(command)
    if task.pop("sure") or scope == "web":
        return {"scope": "web", "task": task, "doubtful": None}
    return {"scope": scope, "task": None, "doubtful": task}
