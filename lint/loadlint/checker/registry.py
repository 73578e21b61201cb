"""Finds the rules and their pages. Each module of the rules package is one, named after it."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from importlib import import_module
from typing import NamedTuple

import loadlint_rules
from loadlint.config.schema import Config, Ignore
from loadlint.errors import Severity
from loadlint.modules import modules_in
from loadlint.project.project import Project
from loadlint.rule import Problem
from loadlint.snapshot.node import Node


class Rule(NamedTuple):
    id: str
    summary: str
    severity: Severity | None  # None is off by default
    check: Callable[[Project], Iterable[Problem]]
    prepare: Callable[[Project], None] | None  # starts work that goes on beside the other rules
    # Runs after every `check`, on the config and those of its entries that excused nothing.
    check_ignores: Callable[[Node, Sequence[Ignore]], Iterable[Problem]]
    security: bool  # an ignore must quote the text
    guarded: bool  # covers skipped files; with --guard-config, the base's config judges it

    def severity_in(self, config: Config) -> Severity | None:
        chosen = config.rules.get(self.id, self.severity)
        return None if chosen == "off" else chosen

    def page(self) -> str:
        import pkgutil

        text = pkgutil.get_data(loadlint_rules.__name__, self.id.replace("-", "_") + ".md")
        return (text or b"").decode()


@cache
def all_rules() -> tuple[Rule, ...]:
    return tuple(map(_rule, modules_in(loadlint_rules.__path__)))


def _rule(name: str) -> Rule:
    declared = vars(import_module(f"loadlint_rules.{name}"))
    security = declared.get("SECURITY", False)
    return Rule(
        id=name.replace("_", "-"),
        summary=declared["SUMMARY"],
        severity=declared["SEVERITY"],
        check=declared.get("check", lambda project: ()),
        prepare=declared.get("PREPARE"),
        check_ignores=declared.get("check_ignores", lambda config, unused: ()),
        security=security,
        guarded=declared.get("GUARDED", security),
    )
