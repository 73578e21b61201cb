"""The entries of a comparison, in the order in which a reviewer should read them."""

from collections.abc import Iterator
from itertools import groupby

from loadlint.compare.capabilities import GrantChange
from loadlint.compare.moves import Move
from loadlint.compare.pages import PageChange
from loadlint.compare.review import Review
from loadlint.report.views import capabilities
from loadlint.report.views.compare import instructions
from loadlint.report.views.compare.entry import Entry, Item, line_words
from loadlint.text.addresses import without_url_secrets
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
            *instructions.entries(review.changes),
            Entry("Text under another heading", list(map(_move, review.moves))),
        ],
        [Entry("Text that an agent reads on demand", list(map(_page, review.on_demand)))],
    ]
    return [[entry for entry in section if entry.items] for section in found]


def _capability_items(review: Review) -> Iterator[Item]:
    for event, words in capabilities.capability_lines(
        [(each.event, each.grant, _note(each)) for each in review.capabilities]
    ):
        yield Item(VERBS[event], words)
    for path, keys in review.settings:
        noun = "other settings" if keys[1:] else "other setting"
        yield Item("changes", f"{noun} {and_list(keys, SHOWN)} ({path})")
    for file, found in groupby(review.hosts, key=lambda host: host.file):
        hosts = list(found)
        for at in range(0, len(hosts), SHOWN):
            some = hosts[at : at + SHOWN]
            names, noun = ", ".join(host.name for host in some), "hosts" if some[1:] else "host"
            yield Item("names", f"new {noun} {names} ({file.real}:{some[0].line})")


def _note(change: GrantChange) -> str:
    """Say what a changed capability was before."""
    was, now = change.was, change.grant
    if not was or now.capability.label == now.file.real or now.holder.declared.code:
        return ""
    if was.detail != now.detail:
        return f"it was {capabilities.clipped(was.detail) or 'empty'}"
    return f"what differs is its {and_list(change.other_keys or ['value'])}"


def _move(move: Move) -> Item:
    old, new = (quote(without_url_secrets(title)) if title else "the top" for title in move[1:3])
    lines = instructions.describe(move.passage)
    lines = lines.partition(" (")[0] if move.passage.numbers[1:] else lines
    return Item("copies" if move.is_copy else "moves", f"{lines} from {old} to {new}")


def _page(change: PageChange) -> Item:
    words = change.file.real
    if change.event != "edited" and change.lines:
        words += f" ({count(change.added or change.removed, 'line')})"
    elif change.lines:
        words += f" {line_words(change.lines)} (+{change.added:,} -{change.removed:,})"
    return Item(VERBS[change.event], words)
