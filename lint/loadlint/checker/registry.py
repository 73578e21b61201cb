"""Finds the rules and their pages. Each module of the rules package is a rule of that name."""

import pkgutil
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from importlib import import_module
from typing import NamedTuple

import loadlint_rules
from loadlint.config.schema import Config, Ignore
from loadlint.errors import Severity
from loadlint.loading.plan import Cause
from loadlint.project.project import Project
from loadlint.rule import Problem
from loadlint.snapshot.node import Node


class Rule(NamedTuple):
    """A rule, as its module declares it."""

    id: str
    summary: str
    severity: Severity | None  # None is off by default
    check: Callable[[Project], Iterable[Problem]]
    prepare: Callable[[Project], None] | None  # starts work that goes on beside the other rules
    # Runs after every `check`, on the config and those of its entries that matched nothing.
    check_ignores: Callable[[Node, Sequence[Ignore]], Iterable[Problem]]
    security: bool  # an ignore must quote the text
    guarded: bool  # covers skipped files; with --guard-config, the base's config judges it
    explains: Sequence[Cause]  # for a loss of these kinds, `lint why` gives this rule's help

    def severity_in(self, config: Config) -> Severity | None:
        chosen = config.rules.get(self.id, self.severity)
        return None if chosen == "off" else chosen

    def page(self) -> str:
        text = pkgutil.get_data(loadlint_rules.__name__, self.id.replace("-", "_") + ".md")
        return (text or b"").decode()


@cache
def all_rules() -> tuple[Rule, ...]:
    modules = pkgutil.iter_modules(loadlint_rules.__path__)
    return tuple(_rule(module.name) for module in modules if not module.name.startswith("_"))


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
        explains=declared.get("EXPLAINS", ()),
    )
