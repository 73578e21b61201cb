"""All that the security rules find in a file, worked out once and within one budget."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from loadlint.cores import SharedWork
from loadlint.project.project import Project
from loadlint.snapshot.node import Node
from loadlint.text.content import Content
from loadlint_rules._scan.budget import OverBudget
from loadlint_rules._scan.hidden.characters import InvisibleRun, runs
from loadlint_rules._scan.hidden.markup import Unseen, unseen
from loadlint_rules._scan.orders import Order, OrderSearch, find_orders


class Scan(NamedTuple):
    orders: list[Order]
    runs: list[InvisibleRun]
    unseen: list[Unseen]
    is_partial: bool  # the budget ran out, and the lists hold what was found until then


def begin_scan(project: Project) -> None:
    """Let other cores scan while the other rules run."""
    _begin(file.content for file in project.loadable)


def scanned(files: list[Node]) -> Iterable[tuple[Node, Scan]]:
    return zip(files, scans([file.content for file in files]), strict=True)


def scans(contents: Sequence[Content]) -> list[Scan]:
    _begin(contents)
    for content in contents:
        if isinstance(work := content.facts[Scan], SharedWork):
            for each, scan in work.results.items():
                each.facts[Scan] = scan
    return [content.facts[Scan] for content in contents]


def _begin(contents: Iterable[Content]) -> None:
    due = {content: content.size for content in contents if Scan not in content.facts}
    work = SharedWork(_scan, due)
    for content in due:
        content.facts[Scan] = work


def _scan(contents: list[Content]) -> list[Scan]:
    searches = list(map(OrderSearch, contents))
    find_orders(searches)
    return list(map(_with_hidden_text, searches))


def _with_hidden_text(search: OrderSearch) -> Scan:
    characters: list[InvisibleRun] = []
    markup: list[Unseen] = []
    with suppress(OverBudget):  # `unchecked-file` reports it
        characters.extend(runs(search.content, search.budget))
        markup.extend(unseen(search.content, search.budget, search.orders))
    return Scan(search.orders, characters, markup, search.budget.is_spent)
