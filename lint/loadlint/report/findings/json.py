"""Findings as JSON. docs/output.md describes each key."""

import json
from typing import Any

from loadlint.checker.finding import Finding, Report

VERSION = 1


def dump(data: object) -> str:
    # The same JSON, but a GitHub runner that logs it finds no `##[` command.
    return json.dumps(data, indent=2).replace("##[", "##\\u005b") + "\n"


def _finding(finding: Finding) -> dict[str, Any]:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "path": finding.path,
        "line": finding.line,
        "column": finding.column,
        "end_line": finding.end_line,
        "end_column": finding.end_column,
        "agents": finding.agents,
        "message": finding.message,
        "help": finding.help,
        "related": [place._asdict() for place in finding.related],
        "new": finding.new,
    }


def render(report: Report) -> str:
    data: dict[str, Any] = {"version": VERSION, "findings": list(map(_finding, report.findings))}
    if report.since:
        data["silenced"] = list(map(_finding, report.silenced))
    return dump(data)
