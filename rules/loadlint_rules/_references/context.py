"""Whether the words around a reference say that it exists today."""

import re
from bisect import bisect_right
from typing import NamedTuple

from loadlint.text.content import Content, Span, once
from loadlint.text.markdown import comments, span_at

NEAR = 300  # characters
GONE = (
    r"(?i)\b(?:remov(?:ed|al)|delet(?:ed|ion)|deprecated|no longer|former(?:ly)?|previously|old"
    r"|used to|renamed|moved|replac(?:ed|es)|migrated|retired|obsolete|gone|dropped|superseded"
    r"|legacy|historical|archived|stale|ported|(?:n't|not|never) exists?|cleared|temporary"
    r"|planned|future|proposed|forbidden|bundled)\b|删除|移除|废弃|已迁移|削除|廃止|삭제|旧"
)
# Words before the reference in its sentence, or in a lead-in, a heading or a column's title.
SAMPLE = r"(?i)\b(?:e\.g\b|examples?\b|such as\b|for instance\b|like\W*$)|例"
POINTS = r"(?i)\bsee\b"  # "for examples, see" leads to real files
OUTPUT = (
    r"(?i)\b(?:creat(?:es?|ed|ing)|generat(?:es?|ed)|writ(?:es?|ten)|sav(?:es?|ed)|outputs?"
    r"|records?|put|stored?|produces?|emits?|scaffolds?)\b"
    r"|(?:^|[`&] ?)\s*(?:mkdir|touch|rm) |\s>>? ?$|\s-o $"
)
DENIAL = (
    r"(?i)\b(?:not?|never|don't|instead of|rather than|without|avoid|was|were|sin|sans|ohne|sem)\b"
    r"(?![^.]*\b(?:edit|modify|change|touch|forget|delete|remove|move)\b)[^.,;:—]{0,40}$"
    r"|❌|(?:禁止|不要|不再|勿)[^。，]{0,20}$"
)
DOUBT = (
    r"(?i)\b(?:if|when|whether)\b[^.,;]{0,80}\b(?:exists?|present|any|needed)\b"
    r"|\boptional|\bfall ?back"
)
ELSEWHERE = (
    r"(?i)\b(?:upstream|private|separate|sibling|other|another|external)\b[^.]{0,30}\brepo"
    r"|\bgit (?:show|log|checkout|diff|blame)\b"
)
PRESENT = r"(?i)\b(?:is|are|lives?)(?: \w+ed)? (?:in|at|under)\W*$"
# Words straight after the reference.
MADE_OR_PAST = r"(?i)^\W*(?:was|were|(?:is|are) (?:auto-?)?(?:generated|created|written))\b"
SENTENCE_END = r"[.!?。](?<!e\.g\.)(?<!i\.e\.)[\s*]+(?=[A-Z`*\[])|。"
BLOCK_START = r"\s*(?:[-*+|>#]|\d+[.)] |```|~~~|$)"
FENCE = r"(?m)^[ \t>]*(`{3,}|~{3,})([^`\n]*)$"
SHELLS = {"", "sh", "bash", "shell", "zsh", "console", "fish", "powershell", "pwsh", "cmd"}


@once
def _fences(content: Content) -> dict[Span, str]:
    """Map each fenced block to its language. The Markdown parser would double a check's time."""
    found, opening = {}, None
    for fence in re.finditer(FENCE, content.text):
        if not opening:
            opening = fence
        elif fence[1].startswith(opening[1]) and not fence[2].strip():
            found[Span(opening.start(), fence.end())] = opening[2].strip().lower()
            opening = None
    return found


@once
def _fence_spans(content: Content) -> list[Span]:
    return list(_fences(content))


@once
def _comments(content: Content) -> list[Span]:
    return list(comments(content.text, content.whole))


def fence_at(content: Content, offset: int) -> Span | None:
    return span_at(_fence_spans(content), offset)


@once
def _headings(content: Content) -> list[tuple[int, str]]:
    """Return where each heading starts, with its title after those of the headings above it."""
    found, trail = [(0, "")], dict[int, str]()
    for heading in re.finditer(r"(?m)^(#{1,6}) (.{0,200})", content.text):
        if not fence_at(content, heading.start()):
            level = len(heading[1])
            trail = {n: title for n, title in trail.items() if 1 < n < level} | {level: heading[2]}
            found.append((heading.start(), " > ".join(trail.values())))
    return found


class _Words(NamedTuple):
    """The words around a reference, without the paths and names among them."""

    heading: str
    lead_in: str
    previous: str  # the line before, unless it is another item of the list
    before: str
    after: str


def _around(content: Content, span: Span, fence: Span | None) -> _Words:
    number = content.line_of(span.start)
    line = content.line_span(number)
    before = content.text[max(line.start, span.start - NEAR) : span.start]
    after = content.text[span.end : min(line.end, span.end + NEAR)]
    previous, following = _line(content, number - 1), _line(content, number + 1)
    if not fence:  # a sentence may be wrapped
        before = before if re.match(BLOCK_START, _line(content, number)) else f"{previous} {before}"
        after = after if re.match(BLOCK_START, following) else f"{after} {following}"
        previous = "" if re.match(r"\s*(?:[-*+|]|\d+[.)] )", previous) else previous
    headings = _headings(content)
    heading = headings[bisect_right(headings, span.start, key=lambda each: each[0]) - 1][1]
    lead_in = _lead_in(content, fence.start if fence else span.start, before)
    return _Words(heading, *map(_without_code, (lead_in, previous, before, after)))


def is_stated(content: Content, span: Span) -> bool:
    """Return False for a sample, an output, a denial, or text that speaks of the removal."""
    if span not in (known := _verdicts(content)):  # the base of `--since` asks again
        known[span] = _is_stated(content, span)
    return known[span]


@once
def _verdicts(content: Content) -> dict[Span, bool]:
    return {}


def _is_stated(content: Content, span: Span) -> bool:
    fence = fence_at(content, span.start)
    if (fence and _fences(content)[fence] not in SHELLS) or span_at(_comments(content), span.start):
        return False
    heading, lead_in, previous, before, after = _around(content, span, fence)
    opening, closing = re.split(SENTENCE_END, before)[-1], re.split(SENTENCE_END, after)[0]
    # "Deleted users are filtered in x" says that x exists.
    earlier = "" if re.search(PRESENT, opening) else f"{previous}\n{before}"
    signs = {
        GONE: [heading, lead_in, earlier, after],
        SAMPLE: [] if re.search(POINTS, lead_in) else [heading, lead_in, opening],
        OUTPUT: [lead_in, opening],
        DENIAL: [opening.rstrip("`*_ [")],
        DOUBT: [lead_in, f"{opening} {closing}"],
        ELSEWHERE: [f"{opening} {closing}"],
        MADE_OR_PAST: [closing],
        "[├└│]": [before],  # a drawing of folders
    }
    pairs = ((sign, text) for sign, texts in signs.items() for text in texts if text)
    return not any(re.search(sign, text) for sign, text in pairs)


def _line(content: Content, number: int) -> str:
    if not 1 <= number <= content.line_of(len(content.text)):
        return ""
    start, end = content.line_span(number)
    return content.text[start : min(end, start + NEAR)]


def _without_code(text: str) -> str:
    """Leave out paths and names, so that `old/` or `examples/` in one is not read as a word."""
    return re.sub(r"[\w.-]*/[\w./-]*|`[^`\s]+`", "x", text)


def _lead_in(content: Content, offset: int, before: str) -> str:
    """Return the line that introduces a list, a table or a fence, and the title of a column."""
    number = content.line_of(offset)
    own = _line(content, number)
    indent, column = len(own) - len(own.lstrip()), ""
    for above in range(number - 1, max(number - 60, 0), -1):
        line = _line(content, above).rstrip()
        if own.lstrip().startswith("|") and re.fullmatch(r"[\s|:-]+", line):
            cells = _line(content, above - 1).split("|")
            column = "".join(cells[before.count("|") :][:1])
        is_outer = len(line) - len(line.lstrip()) < indent
        if line.startswith("#"):
            break
        if line and (is_outer or not re.match(r"\s|[-*+] |\||\d+[.)] ", line)):
            leads = re.search(r"[:：]\W*$| see$|^\W*\*\*[^*]+\*\*$", line)
            return f"{column} {re.split(SENTENCE_END, line)[-1] if leads else ''}"
    return column
