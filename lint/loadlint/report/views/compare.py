"""`lint compare` as text, Markdown and JSON. docs/review.md describes each."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

from loadlint.compare.changes import Change
from loadlint.compare.lines import Difference, Passage
from loadlint.compare.skills import SkillChange
from loadlint.loading.agent import Agent
from loadlint.project.arrival import in_words
from loadlint.report.escape import defuse, markdown, printable
from loadlint.report.findings import json
from loadlint.report.style import Style
from loadlint.snapshot.node import Node
from loadlint.text.markdown import headings
from loadlint.text.paths import upwards
from loadlint.text.phrases import and_list, count, launched_in, quote, subject

SHOWN = 10  # of each kind in one entry
EVENTS = {"entered": "gains", "left": "drops", "described": "edits"}
ROUNDING = 5  # tokens; agents that trim the same files differently differ by this much
COLOURS = {"loses": "red", "gains": "green", "edits": "cyan", "twice": "yellow"}


class _Item(NamedTuple):
    label: str
    words: str


class _Entry(NamedTuple):
    """One change, for all the agents that it affects in the same way."""

    heading: str
    items: list[_Item]


def as_text(changes: Sequence[Change], style: Style) -> str:
    def lines(entry: _Entry) -> Iterator[str]:
        yield from style.wrap(printable(entry.heading), "", "  ", "bold")
        for label, words in entry.items:
            first, *rest = style.wrap(printable(words), " " * 10, " " * 10)
            yield f"  {style.paint(f'{label:<7}', COLOURS.get(label, 'dim'))} {first.lstrip()}"
            yield from rest

    return defuse("\n\n".join("\n".join(lines(entry)) for entry in _entries(changes)) + "\n")


def no_change(agents: Sequence[Agent], base: str, title: str) -> str:
    who = subject(agents, "receives", "receive")
    return printable(f"No change: {who} the same from {title} as from {base}.") + "\n"


def as_markdown(changes: Sequence[Change]) -> str:
    """Return Markdown that can be cut after any line, or "" if nothing changed."""
    lines = ["## What this changes for the agents"] if changes else []
    for entry in _entries(changes):
        lines += ["", f"**{markdown(entry.heading)}**", ""]
        for label, words in entry.items:
            lead = "**Loses**" if label == "loses" else label.capitalize()
            lines.append(f"- {lead}: {markdown(words)}")
    return "".join(line + "\n" for line in lines)


def _entries(changes: Sequence[Change]) -> list[_Entry]:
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


def _entry(group: Sequence[Change]) -> _Entry:
    first, who = group[0], and_list((change.agent.title for change in group), len(group))
    where = launched_in(folder for change in group for folder in change.folders)
    return _Entry(
        f"{who}, {where if first.when == 'start-up' else 'after reading files'}",
        [*_items(first.difference, first.skills), _Item("tokens", _tokens(group))],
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


def _items(difference: Difference, skills: Sequence[SkillChange]) -> Iterator[_Item]:
    dropped = {_slot(passage): passage for passage in difference.lost if not passage.reason}
    edits = [(new, dropped.pop(_slot(new), None)) for new in difference.gained]
    # In a file that gains lines, a repeat that ends is most likely a line that was reworded.
    edited = {passage.file.real for passage in difference.gained}
    undoubled = (passage for passage in difference.undoubled if passage.file.real not in edited)
    kinds = {
        "loses": [_describe(passage) for passage in difference.lost if passage.reason],
        "gains": [_describe(new) for new, old in edits if not old],
        "edits": [_describe(new, replacing=old) for new, old in edits if old],
        "drops": list(map(_describe, dropped.values())),
        "twice": [
            f"{_describe(passage)}: the agent has it already" for passage in difference.doubled
        ],
        "once": [f"{_describe(passage)}: it used to come twice" for passage in undoubled],
    }
    skill_lines = _skill_lines(skills)
    for label, texts in kinds.items():
        if len(texts) > SHOWN + 1:
            rest = count(len(texts) - SHOWN, "more file")
            texts[SHOWN:] = [f"text of {rest}; --format json lists all"]
        yield from (_Item(label, words) for words in [*texts, *skill_lines[label]])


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


def _describe(passage: Passage, replacing: Passage | None = None) -> str:
    ranges = and_list(f"{a}-{b}" if b > a else str(a) for a, b in passage.ranges)
    if len(passage.numbers) == 1 and not replacing:
        about = quote(passage.texts.pop())
    else:
        about = and_list(quote(title, 40) for title in _sections(passage))
    words = [passage.file.real, " line " if ranges.isdigit() else " lines ", ranges]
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


def as_json(changes: Sequence[Change]) -> str:
    return json.dump({"version": json.VERSION, "changes": list(map(_change, changes))})


def _change(change: Change) -> dict[str, Any]:
    gained, lost, doubled, undoubled = change.difference
    return {
        "agent": change.agent.name,
        "folder": change.folders[0] or ".",
        "launches": len(change.folders),
        "when": change.when,
        "tokens_before": change.tokens_before,
        "tokens_after": change.tokens_after,
        "gained": [_gain(passage) for passage in gained if not passage.in_part],
        "lost": [_loss(passage) for passage in lost if not passage.in_part],
        "gained_in_part": [_gain(passage) for passage in gained if passage.in_part],
        "lost_in_part": [_loss(passage) for passage in lost if passage.in_part],
        "doubled": list(map(_place, doubled)),
        "undoubled": list(map(_place, undoubled)),
        "skills": [
            {"event": s.event, "kind": s.kind, "name": s.name, "path": s.path, "reason": s.reason}
            for s in change.skills
        ],
    }


def _place(passage: Passage) -> dict[str, Any]:
    return {"path": passage.file.real, "lines": passage.ranges}


def _gain(passage: Passage) -> dict[str, Any]:
    return _place(passage) | {"waits_for": passage.reason and passage.reason.detail}


def _loss(passage: Passage) -> dict[str, Any]:
    reason = in_words(passage.reason) if passage.reason else "it has left the file"
    return _place(passage) | {"reason": reason}
