"""How much an agent would miss each section, if it had to follow a link to get it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from loadlint.fix.split.sections import Section
from loadlint.text.content import Content, Span

ORDER = (
    r"(?i:\b(?:must|never|mandatory|forbidden|prohibited|do not|don['’]t)\b)|\bA(?:lways|LWAYS)\b"
    r"|禁止|必须|必須|不要|不得|严禁|금지|반드시"
)
LIST_WITH_LEAD = r"[:：]\**\s*\n((?:[-*+\d].*\n?)+)"
BINDING_TITLE = (
    rf"(?i){ORDER}|^\W*(?:no|avoid|keep|prefer|preserve|use) "
    r"|\b(?:polic(?:y|ies)|security|required|important|critical|safety|rules?"
    r"|guardrails|invariants|non-negotiables?|constraints|boundaries|anti-?patterns|checklist|done"
    r"|always|every|first|contract)\b|规则|约束"
)
COMMAND = (
    r"(?m)(?:^[ \t]*(?:\$ )?|`)(?:\./\w|(?:npm|pnpm|yarn|bun|npx|make|just|cargo|go|uv|poetry"
    r"|pytest|python3?|mvn|gradle|dotnet|swift|flutter|mix|bundle|composer|mise|task|tox|cmake) )"
)
COMMAND_TITLE = r"(?i)\b(?:commands|quick ?(?:start|reference)|build(?:ing)?|verification)\b|命令"
PAGE = r"(?i)[\w-]\.md\b"
GENERAL_WORDS = (
    r"\b(?:key|core|main|common|known|high-level|project|repo(?:sitory)?|monorepo|root|workspace|ai"
    r"|agents?|cod(?:e|ing)|codebase|source|development|guide|best|hard|and|for|working in this \w+"
    r"|overview|guidelines)\b"
)
EVERYDAY_TITLE = (
    r"(?i)\b(?:overview|conventions?|style|standards|guid(?:elines|ance)|principles|workflow|purpose"
    r"|what (?:it |this )?is|scope|start here|status|philosophy|instructions|general|memory|notes"
    r"|concepts|terminology|gotchas|pitfalls|mistakes|practices|quality)\b|概述|规范"
)

# The cost of moving one character, where plain reference text costs 1.
LAST, EVERYDAY = 20.0, 6.0
CHARACTERS_PER_ORDER = 500  # text with orders any closer together reads as mandatory
SHORTEST = 2000  # characters. A short order is missed as much as a long one


class Cost(NamedTuple):
    amount: float  # in characters of plain reference text
    holds: frozenset[str]  # the kinds of text that move last


def costs(content: Content, whole: Section) -> dict[Section, Cost]:
    """Return the cost of moving each section, with its subsections."""
    found: dict[Section, Cost] = {}
    for section in reversed(list(whole.descendants())):
        parts = [_own_cost(content, section), *(found[child] for child in section.children)]
        holds = frozenset[str]().union(*(part.holds for part in parts))
        is_most = (section.end - section.heading.end) > 0.7 * len(content.text)  # it guts the file
        found[section] = Cost(sum(part.amount for part in parts) * (3 if is_most else 1), holds)
    return found


def _own_cost(content: Content, section: Section) -> Cost:
    text = content.slice(Span(section.heading.start, section.own_text.end))
    titles = [each.title for each in (*section.ancestors(), section)]
    orders = len(re.findall(ORDER, text))
    for found in re.finditer(LIST_WITH_LEAD, text) if orders else ():
        lead = text[max(found.start() - 200, 0) : found.start()].rpartition("\n")[2]
        orders += found[1].count("\n") if re.search(ORDER, lead) else 0
    density = orders * CHARACTERS_PER_ORDER / max(len(text), 2 * CHARACTERS_PER_ORDER)
    holds = frozenset(_kinds(text, titles, density))
    is_binding = re.search(BINDING_TITLE, section.title)
    if is_binding or (is_for_every_task(section.title) and not section.children):
        return Cost(2 * LAST * max(len(text), SHORTEST), holds)
    if holds:
        return Cost((LAST + min(density, 10)) * max(len(text), SHORTEST), holds)
    amount = len(text) * (2.0 if re.search(EVERYDAY_TITLE, " ".join(titles)) else 1.0)
    if not section.children and re.search(EVERYDAY_TITLE, section.title):
        amount = EVERYDAY * max(len(text), SHORTEST)
    return Cost(amount * (1 + 3 * density), frozenset())


def is_for_every_task(title: str) -> bool:
    """Return True for a title such as "Known gotchas", which names no subject."""
    rest = re.sub(
        f"{BINDING_TITLE}|{EVERYDAY_TITLE.removeprefix('(?i)')}|{GENERAL_WORDS}", "", title
    )
    return not re.search(r"\w", rest)


def _kinds(text: str, titles: list[str], density: float) -> Iterator[str]:
    lines = [line for line in text.split("\n")[1:] if re.search(r"^(?!```).*\w", line)]
    commands = sum(bool(re.search(COMMAND, line)) for line in lines)
    is_sentence = len(re.sub(r"\(.*|[:—].*", "", titles[-1]).split()) > 5  # it states a rule
    if density >= 1 or is_sentence or any(re.search(BINDING_TITLE, title) for title in titles):
        yield "rules"
    if commands and (commands * 3 > len(lines) or re.search(COMMAND_TITLE, " ".join(titles))):
        yield "commands"
    if sum(bool(re.search(PAGE, line)) for line in lines) * 3 > max(len(lines), 6):
        yield "an index of other pages"
