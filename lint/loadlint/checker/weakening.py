"""Finds how a config weakens the security rules, which even a quiet run must report."""

from collections.abc import Callable, Iterator, Sequence

from loadlint.checker.registry import Rule
from loadlint.config.schema import Config
from loadlint.text.phrases import and_list


def turned_off(rules: Sequence[Rule], config: Config) -> list[str]:
    return [r.id for r in rules if r.guarded and r.severity_in(config) in (None, "note")]


def weakenings(rules: Sequence[Rule], config: Config, base: Callable[[], Config]) -> Iterator[str]:
    """Say how a change weakens the guarded rules. The base is read only if it may have."""
    guarded = {rule.id for rule in rules if rule.guarded}
    off = turned_off(rules, config)
    entries = {entry._replace(line=0) for entry in config.ignore if entry.rule in guarded}
    if not off and not entries:
        return
    before = base()
    if newly_off := [rule for rule in off if rule not in turned_off(rules, before)]:
        yield f"this change to the config turns off {and_list(newly_off)}"
    if added := entries - {entry._replace(line=0) for entry in before.ignore}:
        ignored = and_list(sorted({entry.rule for entry in added}))
        yield f"this change to the config adds an `ignore` entry for {ignored}"
