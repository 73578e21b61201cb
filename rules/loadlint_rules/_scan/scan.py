"""All that the security rules find in a file, worked out once and within one budget."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from loadlint import cores
from loadlint.project.project import Project
from loadlint.snapshot.node import Node
from loadlint.text.content import Content
from loadlint_rules._scan.budget import OverBudget
from loadlint_rules._scan.hidden.characters import InvisibleRun, runs
from loadlint_rules._scan.hidden.markup import Unseen, unseen
from loadlint_rules._scan.orders import Order, OrderSearch, find_orders

MOST_WORKERS = 4
WORTH_A_WORKER = 512 << 10  # bytes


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
        if not isinstance(under_way := content.facts[Scan], Scan):
            for job, found in under_way:
                for each, scan in zip(job, found, strict=True):
                    each.facts[Scan] = scan
    return [content.facts[Scan] for content in contents]


def _begin(contents: Iterable[Content]) -> None:
    due = [content for content in dict.fromkeys(contents) if Scan not in content.facts]
    size = sum(len(content.data) for content in due)
    workers = min(cores.usable_cores(), MOST_WORKERS, len(due), size // WORTH_A_WORKER)
    workers = workers if workers > 1 and cores.FORKS else 0
    due.sort(key=lambda content: content.size, reverse=True)  # so that the shares come out even
    jobs = [due[n::workers] for n in range(workers)] or [due]
    under_way = zip(jobs, cores.share(_scan, jobs, workers, retry=_scan), strict=True)
    for content in due:
        content.facts[Scan] = under_way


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
