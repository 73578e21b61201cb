from collections.abc import Iterator, Sequence

from loadlint.config.schema import Ignore
from loadlint.rule import Problem
from loadlint.snapshot.node import Node

SUMMARY = "An `ignore` entry in the config matches no finding"
SEVERITY = "warning"


def check_ignores(config: Node, unused: Sequence[Ignore]) -> Iterator[Problem]:
    for entry in unused:
        yield Problem(
            config,
            config.content.trim(config.content.line_span(entry.line)),
            f"this entry matches no {entry.rule} finding",
            "remove the entry, or correct its path, agent or match",
            matched=f"{entry.rule} {entry.path} {entry.agent} {entry.match}",
        )
