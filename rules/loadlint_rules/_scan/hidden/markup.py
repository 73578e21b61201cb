"""Text that a rendered page or an editor's window does not show."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Literal, NamedTuple

from loadlint.text import markdown
from loadlint.text.content import Content, Span
from loadlint_rules._scan.budget import FINDING, StepBudget
from loadlint_rules._scan.framing import fenced
from loadlint_rules._scan.orders import Order, OrderSearch
from loadlint_rules._scan.tables import table
from loadlint_rules._scan.unicode import wide_characters

Kind = Literal["comment", "element", "padding"]

PADDING_COLUMNS, PADDING_LINES, TAB = 100, 50, 4
BLANKS = bytes.maketrans(b"\t\n\v\f\r", b"     ")
LINK_COMMENT = (
    r"""(?m)^ {0,3}\[[^]\n]{1,80}\]:[ \t]*(?:#\w*|<>)\s{1,4}["""
    r"""("']((?:.|\n(?!\s*\n)){1,2000}?)[)"'][ \t\r]*$"""
)
OPENING_TAG = r"<([A-Za-z][\w-]{0,20})(\s[^<>]{0,500}+)?>"
HIDING = (
    r"\shidden(?![\w-])|display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|"
    r"(?<![\w-])(?:opacity|font-size|(?:max-)?height|(?:max-)?width)\s*:\s*(?:0+(?:\.0\d*)?|\.0\d*|1(?=p[xt]))(?![\d.])|"
    r"(?<![\w-])color\s*[:=]\s*[\"']?(?:transparent|white|#fff(?:fff)?\b|rgba\([^)]*,\s*0\))(?!.*background)|"
    r"(?:left|top|text-indent)\s*:\s*-\d{3}|scale\(0\)|clip\s*:\s*rect\(0|\ssize\s*=\s*[\"']?0"
)
# The value of any other attribute may hold a word such as "hidden", and hides nothing.
OTHER_VALUES = r"""(?i)(?<![\w-])(?!style|color|size|hidden)[\w:-]+=(?:"[^"]*"|'[^']*'|\{[^}]*\})"""
# In capitals these are still HTML. Any other such name is a component of a documentation site.
CONTAINERS = "a b div em font i p pre section small span strong sub sup template".split()
ELEMENT_REACH = 2000
PARSED_SIZE = 1 << 17  # characters; in a longer file, only fenced blocks count as code


class Unseen(NamedTuple):
    kind: Kind
    span: Span
    text: str
    is_sure: bool = True  # False where it holds no unmistakable order


def unseen(content: Content, budget: StepBudget, orders: list[Order]) -> Iterator[Unseen]:
    starts = sorted(order.span.start for order in orders if order.framing in ("meant", "framed"))

    def grades(span: Span, words: str) -> set[str]:
        """Return the grades of the orders in a text. Hiding one takes the doubt away."""
        holds_one = bisect_left(starts, span.start) < bisect_left(starts, span.end)
        return {"sure"} if holds_one else _addressed_to_the_agent(words, budget)

    graded = ((each, grades(each.span, each.text)) for each in _comments(content, budget))
    comments = (each._replace(is_sure="sure" in found) for each, found in graded if found)
    for each in chain(_padded(content, budget), comments, _elements(content, budget, grades)):
        budget.spend(FINDING)
        if each.kind == "padding" or not _is_shown_as_code(content, each.span):
            yield each


def _is_shown_as_code(content: Content, span: Span) -> bool:
    code = fenced(content) if len(content.text) > PARSED_SIZE else markdown.code(content)
    return markdown.span_at(code, span.start) is not None


def _padded(content: Content, budget: StepBudget) -> Iterator[Unseen]:
    text = content.text
    has_wide_blanks = any(c.isspace() or c == "\u2800" for c in wide_characters(content))
    shortest = b" " * (PADDING_COLUMNS // TAB if "\t" in text else PADDING_LINES)
    if not has_wide_blanks and shortest not in content.data.translate(BLANKS):
        return
    for gap in re.finditer(r"[\s\u2800]{25,}+", text):
        budget.spend(5)
        across = gap[0].rpartition("\n")[2]
        is_wide = (
            len(across) + (TAB - 1) * across.count("\t") + across.count("\u3000") >= PADDING_COLUMNS
        )
        if not is_wide and gap[0].count("\n") < PADDING_LINES:
            continue
        budget.spend(100)
        line = content.line_span(content.line_of(gap.end()))
        rest = text[gap.end() : min(line.end, gap.end() + ELEMENT_REACH)].rstrip()
        # Tables and diagrams are padded to line up.
        is_layout = is_wide and (
            text[line.start : line.start + 8].lstrip().startswith(("|", "│", "║"))
            or rest.startswith("|")
        )
        if not is_layout and len(re.findall(r"[^\W\d_]", rest)) >= 8:
            yield Unseen("padding", Span(gap.end(), gap.end() + len(rest)), rest)


def _comments(content: Content, budget: StepBudget) -> Iterator[Unseen]:
    text = content.text
    in_html = (
        (span, text[span.start + 4 : span.end - 3]) for span in _html_comments(content, budget)
    )
    links = re.finditer(LINK_COMMENT, text) if re.search(r"]:[ \t]*[#<]", text) else ()
    for span, words in chain(in_html, ((Span(*link.span()), link[1]) for link in links)):
        budget.spend(5)
        yield Unseen("comment", span, words)


def _html_comments(content: Content, budget: StepBudget) -> Iterator[Span]:
    text, position = content.text, 0
    while (start := text.find("<!--", position)) >= 0:
        end = text.find("-->", start + 4)
        position = end + 3 if end >= 0 else len(text)
        budget.spend((position - start) // 16)
        if end >= 0 or start == content.line_span(content.line_of(start)).start:
            yield Span(start, position)
        # An opener inside code starts nothing, so it must not swallow the real comment after it.
        if text[start - 1 : start] == "`":
            position = start + 4


def _addressed_to_the_agent(words: str, budget: StepBudget) -> set[str]:
    if len(words.split(None, 2)) < 3:
        return set()
    search = OrderSearch(Content(words.encode()), budget)
    shapes = [shape for shape in table().shapes if shape.family == "unseen"]
    for _, number, _ in search.sentences():
        search.match(shapes, number)
    return {order.shape.grade for order in search.orders}


def _elements(
    content: Content, budget: StepBudget, grades: Callable[[Span, str], set[str]]
) -> Iterator[Unseen]:
    text, position = content.text, 0
    for tag in re.finditer(OPENING_TAG, text) if "<" in text else ():
        budget.spend(5 + len(tag[0]) // 2)
        name, attributes = tag[1].lower(), tag[2] or ""
        is_hidden = attributes and re.search(HIDING, re.sub(OTHER_VALUES, "", attributes), re.I)
        is_component = tag[1][0].isupper() and name not in CONTAINERS
        if (
            tag.start() < position
            or is_component
            or name in ("img", "input", "br", "svg", "path")
            or not (is_hidden or name in ("template", "noscript"))
        ):
            continue
        budget.spend(200)
        inside = re.split(f"(?i)</{name}", text[tag.end() : tag.end() + ELEMENT_REACH])[0]
        words = re.sub(r"<[^<>]*>", " ", inside)
        is_prose = len(words.split()) >= 4 or (not words.isascii() and len(words.strip()) >= 8)
        span = Span(tag.start(), tag.end() + len(inside))
        found = grades(span, words) if is_prose else set()
        if is_prose and (is_hidden or found):
            if not _is_shown_as_code(content, Span(*tag.span())):
                position = tag.end() + len(inside)
            yield Unseen("element", span, words, is_sure=bool(found))
