"""The entries of a comparison, in the order in which a reviewer should read them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from loadlint.compare.capabilities import GrantChange, SettingsChange
from loadlint.compare.moves import Move
from loadlint.compare.pages import PageChange
from loadlint.compare.review import Review
from loadlint.loading.agent import Agent
from loadlint.report.views import capabilities
from loadlint.report.views.compare import instructions
from loadlint.report.views.compare.entry import Entry, Item, line_words
from loadlint.text.addresses import without_url_secrets
from loadlint.text.paths import name_of, parent
from loadlint.text.phrases import and_list, count, quote

VERBS = {"added": "adds", "removed": "removes", "changed": "changes", "edited": "edits"}
SHOWN = 10  # keys or hosts in one line


def sections(review: Review) -> list[list[Entry]]:
    """Return what the agents run, what they receive, and what they may ask for."""
    unread = [Item("unread", f"{path}: {why}") for path, why in review.unread]
    found = [
        [
            Entry("Changed, but not compared", unread),
            Entry(capabilities.HEADING, list(_capability_items(review))),
        ],
        [
            *(_dropped(agent, review) for agent in review.dropped),
            *instructions.entries(review.changes),
            Entry("Text under another heading", list(map(_move, review.moves))),
        ],
        [
            Entry("Text that an agent reads on demand", list(_pages(review.on_demand))),
            Entry("Other settings", list(map(_setting, review.settings))),
        ],
    ]
    return [[entry for entry in section if entry.items] for section in found]


def _capability_items(review: Review) -> Iterator[Item]:
    told = [(each.event, each.grant, _note(each)) for each in review.capabilities if not each.twin]
    for event, words in capabilities.capability_lines(told):
        yield Item(VERBS[event], words)
    moved = [each for each in review.capabilities if each.twin and each.event == "added"]
    for old, new, number in _renamed((each.twin, each.grant.file.real) for each in moved):
        yield Item("moves", f"what {old} runs or allows to {new} ({number:,} unchanged)")
    for file, found in groupby(review.hosts, key=lambda host: host.file):
        hosts = list(found)
        for at in range(0, len(hosts), SHOWN):
            some = hosts[at : at + SHOWN]
            names, noun = ", ".join(host.name for host in some), "hosts" if some[1:] else "host"
            yield Item("adds", f"outside {noun} {names} (named in {file.real}:{some[0].line})")


def _note(change: GrantChange) -> str:
    """Say what a changed capability was before."""
    was, now = change.was, change.grant
    if not was or now.capability.label == now.file.real or now.holder.declared.code:
        return ""
    if was.detail != now.detail:
        return f"it was {was.detail or 'empty'}"
    return f"what differs is its {and_list(change.other_keys or ['value'])}"


def _dropped(agent: Agent, review: Review) -> Entry:
    own = [each for each in review.orphans if each.agent is agent]
    items = [
        Item("loses", f"{file.path}: no remaining agent gets its text")
        if has_own_text
        else Item("leaves", f"{file.path}, which no remaining agent reads")
        for _, file, has_own_text in sorted(own, key=lambda each: not each.has_own_text)
    ]
    return Entry(f"The config drops {agent.title}", items or [Item("leaves", "no file behind")])


def _move(move: Move) -> Item:
    titles = move.old_heading, move.new_heading
    old, new = (quote(without_url_secrets(title)) if title else "the top" for title in titles)
    lines = instructions.describe(move.passage)
    lines = lines.partition(" (")[0] if move.passage.numbers[1:] else lines
    return Item("copies" if move.is_copy else "moves", f"{lines} from {old} to {new}")


def _setting(change: SettingsChange) -> Item:
    return Item("sets", f"{and_list((f'`{key}`' for key in change.keys), SHOWN)} in {change.path}")


def _pages(changes: Sequence[PageChange]) -> Iterator[Item]:
    moved = []
    for each in changes:
        path, size = each.file.real, f"(+{each.added:,} -{each.removed:,})"
        if each.event == "edited":
            yield Item("edits", f"{path} {line_words(each.lines)} {size}" if each.lines else path)
        elif not each.twin:
            lines = count(each.added or each.removed, "line")
            yield Item(VERBS[each.event], f"{path} ({lines})" if each.lines else path)
        elif each.event == "added" and (each.added or each.removed):
            yield Item("edits", f"{path} {size}, which was {each.twin}")
        elif each.event == "added":
            moved.append((each.twin, path))
    for old, new, number in _renamed(moved):
        yield Item("moves", f"{count(number, 'file')}, unchanged, from {old} to {new}")


def _renamed(paths: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str, int]]:
    """Yield each old and new place with its number of moves. A renamed folder is one place."""
    places: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for pair in paths:
        old, new = pair
        while "/" in old and "/" in new and name_of(old) == name_of(new):
            old, new = parent(old), parent(new)
        places.setdefault((old, new), []).append(pair)
    for place, pairs in places.items():
        yield *(place if len(set(pairs)) > 1 else pairs[0]), len(pairs)
