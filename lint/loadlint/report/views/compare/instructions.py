"""The entries of `lint compare` on instructions and on the listing of skills."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence

from loadlint.compare.changes import Change
from loadlint.compare.lines import Difference, Passage
from loadlint.compare.skills import SkillChange
from loadlint.project.arrival import in_words
from loadlint.report.views.compare.entry import Entry, Item, line_words
from loadlint.snapshot.node import Node
from loadlint.text.addresses import without_url_secrets
from loadlint.text.markdown import headings
from loadlint.text.paths import upwards
from loadlint.text.phrases import and_list, count, launched_in, quote

SHOWN = 10  # of each kind in one entry
EVENTS = {"entered": "gains", "left": "drops", "described": "edits"}
ROUNDING = 5  # tokens; agents that trim the same files differently differ by this much


def entries(changes: Sequence[Change]) -> list[Entry]:
    alike = defaultdict(list)
    for change in _without_echoes(changes):
        alike[change.when, change.folders[0], change.difference, change.skills].append(change)

    def rank(group: list[Change]) -> tuple[bool, bool, list[str]]:
        """Put first the losses that a diff of the files would not show."""
        first = group[0]
        reasons = [*(p.reason for p in first.difference.lost), *(s.reason for s in first.skills)]
        is_plain = not any(reasons)
        return is_plain, first.when != "start-up", first.folders[0].split("/")

    return [_entry(group) for group in sorted(alike.values(), key=rank)]


def _without_echoes(changes: Sequence[Change]) -> Iterator[Change]:
    """Report a passage once for each agent: not again for a deeper launch, nor for a read."""
    told: dict[Hashable, set[str]] = defaultdict(set)
    edited: set[tuple[str, Node]] = set()
    for change in sorted(changes, key=lambda each: each.when != "start-up"):
        name, above = change.agent.name, upwards(change.folders[0])
        kinds: list[list[Passage]] = [[] for _ in change.difference]
        for kind, passages in enumerate(change.difference):
            for passage in map(_behind_links, passages):
                folders = told[name, kind, passage]
                if change.when == "start-up":
                    is_news = folders.isdisjoint(above)
                    edited.add((name, passage.file))
                else:
                    is_edited = (name, passage.file) in edited
                    is_news = not folders and bool(passage.reason or not is_edited)
                if is_news:
                    kinds[kind].append(passage)
                    folders.update(change.folders)
        skills = tuple(each for each in change.skills if told[name, each].isdisjoint(above))
        for each in skills:
            told[name, each].update(change.folders)
        if any(kinds) or skills:
            yield change._replace(difference=Difference(*map(tuple, kinds)), skills=skills)


def _behind_links(passage: Passage) -> Passage:
    return passage._replace(file=passage.file._replace(path=passage.file.real, link=None))


def _entry(group: Sequence[Change]) -> Entry:
    first, who = group[0], and_list((change.agent.title for change in group), len(group))
    where = launched_in(folder for change in group for folder in change.folders)
    return Entry(
        f"{who}, {where if first.when == 'start-up' else 'after reading files'}",
        [*_items(first.difference, first.skills), Item("tokens", _tokens(group))],
    )


def _tokens(group: Sequence[Change]) -> str:
    """Describe the change in tokens. Agents that differ by one token share a figure."""
    alike: dict[int, list[Change]] = {}
    for change in group:
        growth = change.tokens_after - change.tokens_before
        near = next((n for n in alike if abs(n - growth) <= 1), growth)
        alike.setdefault(near, []).append(change)
    figures = []
    for growth, changes in alike.items():
        figure = _growth(growth, changes)
        whose = and_list((each.agent.title for each in changes), len(changes))
        figures.append(f"{figure} for {whose}" if len(alike) > 1 else figure)
    return "; ".join(figures) + ("" if group[0].when == "start-up" else ", over all reads")


def _growth(growth: int, changes: Sequence[Change]) -> str:
    was, now = changes[0].tokens_before, changes[0].tokens_after
    totals = [each.tokens_after for each in changes]
    if max(totals) - min(totals) <= ROUNDING:
        return f"{was:,} to {now:,} ({growth:+,})" if growth else f"{now:,} as before"
    # The agents start from different totals, so only the growth is common to them.
    return f"{abs(growth):,} {'more' if growth > 0 else 'fewer'} each" if growth else "as before"


def _items(difference: Difference, skills: Sequence[SkillChange]) -> Iterator[Item]:
    dropped = {_slot(passage): passage for passage in difference.lost if not passage.reason}
    edits = [(new, dropped.pop(_slot(new), None)) for new in difference.gained]
    # In a file that gains lines, a repeat that ends is most likely a line that was reworded.
    edited = {passage.file.real for passage in difference.gained}
    undoubled = (passage for passage in difference.undoubled if passage.file.real not in edited)
    kinds = {
        "loses": [describe(passage) for passage in difference.lost if passage.reason],
        "gains": [describe(new) for new, old in edits if not old],
        "edits": [describe(new, replacing=old) for new, old in edits if old],
        "drops": list(map(describe, dropped.values())),
        "twice": [
            f"{describe(passage)}: the agent has it already" for passage in difference.doubled
        ],
        "once": [f"{describe(passage)}: it used to come twice" for passage in undoubled],
    }
    skill_lines = _skill_lines(skills)
    for label, texts in kinds.items():
        if len(texts) > SHOWN + 1:
            rest = count(len(texts) - SHOWN, "more file")
            texts[SHOWN:] = [f"text of {rest}; --format json lists all"]
        yield from (Item(label, words) for words in [*texts, *skill_lines[label]])


def _skill_lines(skills: Sequence[SkillChange]) -> dict[str, list[str]]:
    """Return the lines for each label. Skills with the same change share a line."""
    alike = defaultdict(list)
    for skill in skills:
        alike[skill.event, skill.kind, skill.reason].append(skill.name)
    found = defaultdict(list)
    for (event, kind, reason), names in alike.items():
        times = Counter(names).items()
        shown = and_list((f"{name} ({n} times)" if n > 1 else name for name, n in times), SHOWN)
        what = f"the {kind}{'s' if len(times) > 1 else ''} {shown}"
        if event in ("described", "shortened"):
            what = f"{'words from ' if reason else ''}the description of {what}"
        found["loses" if reason else EVENTS[event]].append(f"{what}: {reason}" if reason else what)
    return found


def _slot(passage: Passage) -> tuple[str, bool]:
    return passage.file.real, passage.in_part


def describe(passage: Passage, replacing: Passage | None = None) -> str:
    ranges = line_words(passage.ranges)
    if len(passage.numbers) == 1 and not replacing:
        about = quote(without_url_secrets(passage.texts.pop()))
    else:
        about = and_list(quote(without_url_secrets(title), 40) for title in _sections(passage))
    words = [passage.file.real, " ", ranges]
    if about:
        words.append(f" ({about})")
    if passage.in_part:
        words.append(", with some words left out")
    if replacing and len(replacing.numbers) != len(passage.numbers):
        words.append(f", in place of {count(len(replacing.numbers), 'line')}")
    if passage.reason:
        words.append(f": {in_words(passage.reason)}")
    return "".join(words)


def _sections(passage: Passage) -> list[str]:
    """Return the titles that the lines stand under."""
    content = passage.file.content
    found = headings(content)
    starts = [content.line_of(heading.start) for heading in found]
    places = dict.fromkeys(bisect_right(starts, number) for number in passage.numbers)
    return [found[place - 1].title for place in places if place]
