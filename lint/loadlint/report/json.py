"""Findings and views as JSON. docs/output.md describes each key."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from loadlint.checking import Report
from loadlint.model import Finding

if TYPE_CHECKING:
    from loadlint.views.context import Context, File
    from loadlint.views.overview import Overview

VERSION = 1


def dump(data: object) -> str:
    # The same JSON, but a GitHub runner that logs it finds no `##[` command.
    return json.dumps(data, indent=2).replace("##[", "##\\u005b") + "\n"


def _finding(finding: Finding) -> dict[str, Any]:
    fields = finding._asdict()
    del fields["problem"]
    return fields | {"related": [place._asdict() for place in finding.related]}


def render(report: Report) -> str:
    data: dict[str, Any] = {"version": VERSION, "findings": list(map(_finding, report.findings))}
    if report.since:
        data["silenced"] = list(map(_finding, report.silenced))
    return dump(data)


def _file(file: "File") -> dict[str, Any]:
    hits = [{"line": line, "words": words} for line, words in file.blocked_by]
    return file._asdict() | {"blocked_by": hits}


def render_contexts(contexts: "Sequence[Context]") -> str:
    agents = [
        {key: value for key, value in context._asdict().items() if key != "plan"}
        | {
            "files": list(map(_file, context.files)),
            "budget": context.budget and context.budget._asdict(),
        }
        for context in contexts
    ]
    return dump({"version": VERSION, "agents": agents})


def render_overview(overview: "Overview") -> str:
    agents = [
        {"agent": a.name, "verified": a.verified, "heaviest": overview.heaviest[a.name]._asdict()}
        for a in overview.agents
    ]
    files = [{"path": path, "agents": row} for path, row in overview.files.items()]
    return dump({"version": VERSION, "agents": agents, "files": files})
