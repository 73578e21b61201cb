"""Find the text that must stay in its file, because a move could break it or change its sense."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from itertools import accumulate, pairwise
from typing import NamedTuple

from loadlint.agents import all_agents
from loadlint.fix.split.sections import Section
from loadlint.loading.imports import attempts
from loadlint.project.project import Project
from loadlint.snapshot.node import Node
from loadlint.text import markdown
from loadlint.text.content import Content, Span
from loadlint.text.split_pages import pointers

TAG = r"(?m)^ {0,3}<([A-Za-z][\w:-]*)(?:\s[^<>]{0,500})?(?<!/)>|</([A-Za-z][\w:-]*)>"
COMMENT = r"(?m)^ {0,3}<!--([^>]{0,300})"
DEFINITION = r"(?m)^[ \t>*+\d.)-]{0,40}\[([^][]{1,999})\]:"
REFERRAL = r"\b(\w{1,40})[\W_]{1,4}(?:(section|rule)s? )?(above|below)\b(?! ~?\d| (?:the|an?) )"
SIGNS = {"table": "|", "section": "\n#", "rule": "\n#"}
REACH = 30_000  # characters
NESTED_FENCE = r"(?s)```[^`].*?\n *```\w"
STEP = r"(?i)\W*(?:step|phase|stage) \d"
OUTSIDE_CODE = {
    r"""(?i)<[a-z][^<>]{0,999}\s(?:href|src|srcset|id|name)\s*=(?!\s*["']?https?://)""": (
        "HTML with a link or an anchor"
    ),
    r"\]\([ \t\r]*\n": "a link that cannot be rewritten safely",
    COMMENT: "an HTML comment",
    r"\]\(mdc:|#\[\[file:|\{(?:file|env):": "an import",
    r"(?i)\b(?:following|next|previous|preceding) sections?\b": "words about another section",
    r"(?i)\bthis (?:very )?(?:file|document)\b": 'the words "this file"',
}
NEGATIVE = (
    r"(?i)\b(?:never|not|don['’]?ts?|avoid|forbidden|prohibited|banned|anti-?patterns?|bad|wrong"
    r"|deprecated|obsolete|legacy|removed|mistakes)\b|禁止|❌"
)
LEAD_IN = r"[:：][*_]*\Z|(?i:\b(?:following|below|these)\b)[^\n]{0,200}\Z"


class Pin(NamedTuple):
    """Text that stays in the file."""

    span: Span
    what: str  # it ends the sentence "the section holds ..."


class _Ties:
    """Pairs of offsets that move together or not at all."""

    def __init__(self, pairs: Iterable[Span]) -> None:
        self._ends = sorted(each for pair in pairs for each in (pair, pair[::-1]))
        self._depths = [0, *accumulate(1 if at < other else -1 for at, other in self._ends)]

    def tears(self, span: Span) -> bool:
        first, last = (bisect_left(self._ends, (offset, 0)) for offset in span)
        return any(not span.start <= other < span.end for _, other in self._ends[first:last])

    def surround(self, offset: int) -> bool:
        return self._depths[bisect_left(self._ends, (offset, 0))] > 0


class Pins:
    """All that holds the sections of one file in place."""

    def __init__(self, content: Content, whole: Section, others: Iterable[Pin]) -> None:
        self._content, self._whole = content, whole
        self._pins = sorted([*others, *_in_text(content), *_references(content), *_blocks(content)])
        self._reach = list(
            accumulate(((span.end, span.start, what) for span, what in self._pins), max)
        )
        self._elements, self._referrals = _Ties(_elements(content)), _Ties(_referrals(content))

    def objection(self, section: Section, body: Span) -> str | None:
        """Say why a section cannot move."""
        before = bisect_left(self._pins, body.end, key=lambda pin: pin.span.start)
        if before and self._reach[before - 1][0] > body.start:
            _, start, what = self._reach[before - 1]
            return f"it holds {what} (line {self._content.line_of(start)})"
        if self._elements.tears(body) or self._elements.surround(body.start):
            return "it is only a part of an HTML element"
        if self._referrals.tears(body):
            return 'an "above" or "below" ties it to other text'
        if re.match(STEP, section.title):
            return "it is one step of several"
        if any(map(self._governs, [self._whole, *section.ancestors()])):
            return "the text above it says how to read it"
        return None

    def _governs(self, section: Section) -> bool:
        """Return True if a section's title or last words say how to read its subsections."""
        start, end = self._content.trim(section.own_text)
        last_line = self._content.text[max(start, end - 500) : end].rpartition("\n")[2]
        leads_in = re.search(LEAD_IN, last_line)
        if not section.parent:  # nearly every file opens with "Follow these rules"
            return bool(leads_in and re.search(NEGATIVE, last_line))
        return bool(leads_in or re.search(NEGATIVE, section.title))


def _outside_code(pattern: str, content: Content) -> Iterator[re.Match[str]]:
    found = re.finditer(pattern, content.text)
    return (match for match in found if not markdown.span_at(markdown.code(content), match.start()))


def _in_text(content: Content) -> Iterator[Pin]:
    for pattern, what in OUTSIDE_CODE.items():
        yield from (Pin(Span(*match.span()), what) for match in _outside_code(pattern, content))
    yield from (Pin(span, "a pointer to another page") for span in pointers(content))
    fences = [block.span for block in markdown.blocks(content) if block.kind == "code"]
    for one, other in pairwise([*fences, *fences[-1:]]):
        if re.match(NESTED_FENCE, content.slice(one)):  # the parser ends it before its author did
            yield Pin(Span(one.start, other.end), "a fence inside a fence")
    if (last := markdown.blocks(content)[-1:]) and last[0].kind == "unparsed":
        yield Pin(last[0].span, "text past the size that loadlint parses")


def _references(content: Content) -> Iterator[Pin]:
    """Yield each link definition and footnote, and each use of one."""
    defined = {_label(match[1]) for match in _outside_code(DEFINITION, content)}
    for match in _outside_code(r"\[([^][]{1,999})\](?!\()", content) if defined else ():
        if _label(match[1]) in defined:
            yield Pin(Span(*match.span()), "a footnote or a reference link")


def _label(written: str) -> str:
    return " ".join(written.casefold().split())


def _blocks(content: Content) -> Iterator[Pin]:
    """Yield the text between a tool's markers. The tool would bring moved text back."""
    begun, previous = [], 0
    for comment in _outside_code(COMMENT, content):
        if re.search(r"(?i)(?<![a-z])(?:begin|start)(?![a-z])", comment[1]):
            begun.append(comment.start())
        elif re.search(r"(?i)^\s*/|(?<![a-z])end(?![a-z])", comment[1]):
            yield Pin(Span(begun.pop() if begun else previous, comment.end()), "generated text")
        previous = comment.start()


def _referrals(content: Content) -> Iterator[Span]:
    """Pair "the map above" with the nearest and the first "map" above, and so on."""
    text = content.text.replace("İ", "I").lower()  # the one letter that would shift the offsets
    for match in _outside_code(REFERRAL, content) if "above" in text or "below" in text else ():
        word, at = match[1].lower(), match.start(3)
        is_vague = re.fullmatch(r"see|the|as|\w+ed", word)
        sign = SIGNS.get((match[2] if is_vague else "") or word, "\n" if is_vague else word)
        start, end = (
            (max(at - REACH, 0), match.start()) if match[3] == "above" else (at, at + REACH)
        )
        ends = [text.find(sign, start, end), text.rfind(sign, start, end)]
        for found in ends if sign == word else [ends[match[3] == "above"]]:
            shown = content.trim(Span(max(found - 9, 0), found + 1)).end - 1  # before a line break
            yield Span(at, at if found < 0 else found + 1 if match[3] == "below" else shown)


def _elements(content: Content) -> Iterator[Span]:
    """Yield the offsets of the two tags of each element that begins a line."""
    unclosed = defaultdict(list)
    # The parser may take a closing tag for code, since it does not see a fence inside HTML.
    for tag in re.finditer(TAG, content.text):
        if tag[1] and not markdown.span_at(markdown.code(content), tag.start()):
            unclosed[tag[1]].append(tag.start())
        elif unclosed[tag[2]]:
            yield Span(unclosed[tag[2]].pop(), tag.start())


def imports_in(project: Project, file: Node) -> Iterator[Pin]:
    """Yield what any agent takes for an import, except mere words such as `@types/node`."""
    content, tree = file.content, project.tree
    syntaxes = [agent.loader.imports for agent in all_agents()]
    syntaxes += (each.includes for agent in all_agents() for each in agent.loader.files)
    for imports in filter(None, dict.fromkeys(syntaxes)):
        for found in attempts(project.environment, imports, file, "", False):
            target = found.target or ""  # the root stands for a path that leaves the project
            is_alone = content.trim(content.line_span(content.line_of(found.span.start)))
            is_shaped = is_alone == found.span or re.search(r"^\.|\.[A-Za-z]+\W*$", found.written)
            if is_shaped or tree.look(target).kind != "missing" or tree.ignores_here(target):
                yield Pin(found.span, "an import")


def linked_headings(content: Content, anchors: Set[str]) -> Iterator[Pin]:
    """Yield the headings that links lead to. `#steps-1` also depends on the first "Steps"."""
    wanted = anchors | {re.sub(r"-\d+$", "", anchor) for anchor in anchors}
    for heading in (block.heading for block in markdown.blocks(content) if block.heading):
        own_id = re.search(r"\{#[^{}]+\}$", heading.title)
        if own_id or markdown.anchor(heading.title) in wanted:
            yield Pin(Span(heading.start, heading.start + 1), "a heading whose anchor a link uses")
