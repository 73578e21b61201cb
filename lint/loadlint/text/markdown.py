"""The structure of a Markdown file, with source offsets. The parser loads on first use."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Literal, NamedTuple
from urllib.parse import quote, unquote

from loadlint.text.content import BOM, Content, Span, once
from loadlint.text.paths import parent, relative

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

WINDOW = 1 << 16  # characters parsed at a time, which keeps the parser's tokens small
INLINE_WINDOW = 1 << 12
PARSED = 1 << 19  # characters. The parser takes seconds for each MiB, so the rest is left plain
PARSED_LINES = 30_000
MARK = "\ufdd0"  # a character that Unicode keeps out of texts

TARGET = r"(?:<([^<>\n]{1,500})>|((?:[^\s()]|\([^\s()]{0,100}\)){1,500}+))"
INLINE_LINK = rf"\]\(\s*{TARGET}"
LOOSE_DEFINITION = rf"\]:[ \t]*{TARGET}"  # also in a list, a quotation or a footnote
DEFINITION = (
    r"(?m)^ {0,3}\[(?!\^|//|comment\])[^]\n]{1,200}\]:[ \t]*<?([^\s<>]{1,500})>?(?:[ \t]+[\"'"
    r"(].*)?\r?$"
)

BlockKind = Literal["text", "code", "html", "unparsed"]
BLOCK_KINDS: dict[str, BlockKind] = {
    "inline": "text",
    "fence": "code",
    "code_block": "code",
    "html_block": "html",
}


class Heading(NamedTuple):
    start: int
    level: int
    title: str


class Block(NamedTuple):
    span: Span
    kind: BlockKind
    container: str  # "" at the top level, else "list_item" or "blockquote"
    heading: Heading | None = None


class FrontMatter(NamedTuple):
    span: Span  # with its --- lines
    text: str


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").disable(["inline", "text_join"], ignoreInvalid=True)
    parser.normalizeLink = lambda url: url  # type: ignore[method-assign]
    parser.parse("a")  # builds its tables, which two threads must not do at once
    parser.inline.parse("a", parser, {}, [])
    return parser


@once
def front_matter(content: Content) -> FrontMatter | None:
    if not content.text.startswith(("---", BOM + "---")):
        return None
    found = re.match(r"(?s)\ufeff?---[ \t]*\r?\n(.*?\n)??---[ \t]*(?:\r?\n|\Z)", content.text)
    return FrontMatter(Span(0, found.end()), found[1] or "") if found else None


def body_start(content: Content) -> int:
    """Return where the text begins, after any BOM and front matter."""
    matter = front_matter(content)
    return matter.span.end if matter else content.after_bom


@once
def blocks(content: Content) -> list[Block]:
    """Return the leaf blocks of the body, in order."""
    text, start = content.text, body_start(content)
    if len(text) <= PARSED and text.count("\n") <= PARSED_LINES:
        return _parse_blocks(text, start)
    *lines, _ = text[:PARSED].split("\n", PARSED_LINES)
    end = max(sum(map(len, lines)) + len(lines), start)
    return [*_parse_blocks(text[:end], start), Block(Span(end, len(text)), "unparsed", "")]


def _parse_blocks(text: str, start: int) -> list[Block]:
    found: list[Block] = []
    size = WINDOW
    while start < len(text):
        end = text.find("\n", start + size) + 1 or len(text)
        window, last_start = _parse_window(text, start, end)
        if end == len(text):
            return found + window
        # The window's last block may run on, so the next window starts with it.
        if last_start > start:
            found += (block for block in window if block.span.start < last_start)
            start, size = last_start, WINDOW
        elif len(window) == 1 and window[0].kind != "text":
            size *= 4
        else:
            found += window
            start = end
    return found


def _parse_window(text: str, start: int, end: int) -> tuple[list[Block], int]:
    lines = re.findall(r"[^\r\n]*(?:\r\n?|\n|\Z)", text[start:end])
    offsets = list(accumulate(map(len, lines), initial=start))
    found, last_start, containers = [], start, [""]
    before = None
    for token in _parser().parse(text[start:end]):
        name, _, side = token.type.rpartition("_")
        if token.map and (token.level == 0 or (token.level == 1 and name == "list_item")):
            last_start = offsets[token.map[0]]
        if name in ("list_item", "blockquote"):
            containers = [*containers, name] if side == "open" else containers[:-1]
        elif token.map and token.type in BLOCK_KINDS:
            span = Span(offsets[token.map[0]], offsets[token.map[1]])
            heading = None
            if before and before.map and before.type == "heading_open":
                span = Span(span.start, offsets[before.map[1]])  # with any underline
                heading = Heading(span.start, int(before.tag[1]), " ".join(token.content.split()))
            found.append(Block(span, BLOCK_KINDS[token.type], containers[-1], heading))
        before = token
    return found, last_start


def block_at(content: Content, offset: int) -> Block | None:
    found = blocks(content)
    index = bisect_right(found, offset, key=lambda block: block.span.start) - 1
    return found[index] if index >= 0 and offset < found[index].span.end else None


def inline_tokens(text: str, span: Span, needle: str) -> Iterator[tuple[Span, list["Token"]]]:
    """Parse the stretches of a text block that hold `needle`."""
    start = span.start
    while start < span.end:
        end = span.end
        if end - start > INLINE_WINDOW:
            gaps = (text.rfind(gap, start, start + INLINE_WINDOW) + 1 for gap in "\n ")
            end = next(filter(None, gaps), start + INLINE_WINDOW)
        if needle in (source := text[start:end]):
            parser = _parser()
            yield Span(start, end), parser.inline.parse(source, parser, {}, [])
        start = end


def code_spans(text: str, span: Span) -> list[Span]:
    """Pair each run of backticks with the next one of its length. The parser gives no offsets."""
    runs = [Span(*run.span()) for run in re.compile("`+").finditer(text, span.start, span.end)]
    closers: list[Span | None] = []
    nearest: dict[int, Span] = {}
    for run in reversed(runs):
        closers.append(nearest.get(run.end - run.start))
        nearest[run.end - run.start] = run
    found: list[Span] = []
    for run, closer in zip(runs, reversed(closers), strict=True):
        is_free = not found or run.start >= found[-1].end
        if closer and is_free and text[run.start - 1 : run.start] != "\\":
            found.append(Span(run.start, closer.end))
    return found


@once
def code(content: Content) -> list[Span]:
    """Return the code blocks and code spans, in order."""
    if not re.search(r"`|~~~|    |\t", content.text):
        return []
    found = []
    for block in blocks(content):
        if block.kind == "code":
            found.append(block.span)
        elif block.kind == "text":
            found += code_spans(content.text, block.span)
    return found


def span_at(spans: list[Span], offset: int) -> Span | None:
    """Return the span that holds the offset. The spans must be sorted."""
    index = bisect_right(spans, offset, key=lambda span: span.start) - 1
    return spans[index] if index >= 0 and offset < spans[index].end else None


def comments(text: str, span: Span) -> Iterator[Span]:
    """Yield the closed HTML comments in a stretch of text."""
    start = text.find("<!--", span.start, span.end)
    while start >= 0 and (end := text.find("-->", start + 4, span.end)) >= 0:
        yield Span(start, end + 3)
        start = text.find("<!--", end + 3, span.end)


@once
def headings(content: Content) -> list[Heading]:
    """Return the headings that stand in no list or quotation."""
    return [block.heading for block in blocks(content) if block.heading and not block.container]


@once
def link_targets(content: Content) -> list[tuple[str, Span, bool]]:
    """Return each likely target, its place, and whether it is inline. Some may stand in code."""
    return sorted(_targets(content, DEFINITION), key=lambda target: target[1])


def parsed_targets(content: Content, block: Block) -> list[Span]:
    """Return the targets of the inline links and images that the parser finds in a block."""
    known = _parsed_blocks(content)
    if block.span not in known:
        known[block.span] = _parse_targets(content, block) if block.kind == "text" else []
    return known[block.span]


def is_parsed_target(content: Content, span: Span) -> bool:
    block = block_at(content, span.start)
    return block is not None and span_at(parsed_targets(content, block), span.start) == span


@once
def _parsed_blocks(content: Content) -> dict[Span, list[Span]]:
    return {}


def _parse_targets(content: Content, block: Block) -> list[Span]:
    """The parser gives no offsets, so each likely target gets a number that the parser repeats."""
    likely = link_targets(content)
    first, last = (bisect_left(likely, at, key=lambda each: each[1].start) for at in block.span)
    spans = [span for _, span, _ in likely[first:last] if not span_at(code(content), span.start)]
    edges = pairwise([block.span.start, *(span.start for span in spans), block.span.end])
    text = "".join(
        f"{MARK}{n}{MARK}" * (n > 0) + content.text[a:b] for n, (a, b) in enumerate(edges)
    )
    parsed = inline_tokens(text, Span(0, len(text)), "](")
    targets = {t.attrs.get("href") or t.attrs.get("src") for _, tokens in parsed for t in tokens}
    numbers = {str(target).partition(MARK)[2].partition(MARK)[0] for target in targets}
    return [span for number, span in enumerate(spans, 1) if str(number) in numbers]


@once
def linked_paths(content: Content) -> set[str]:
    """Return each path that a reader could take for a link's target, however badly it is formed."""
    targets = {written for written, _, _ in _targets(content, LOOSE_DEFINITION)}
    paths = {path_and_anchor(written.removeprefix("mdc:"))[0] for written in targets}
    return {path for path in paths if path and "://" not in path}


def path_and_anchor(written: str) -> tuple[str, str]:
    """Return the two parts of a link's target, without its escapes and its query."""
    path, _, anchor = re.sub(r"\\([\W_])", r"\1", written).partition("#")
    return unquote(path.partition("?")[0]), unquote(anchor)


def href(target: str, source: str) -> str:
    """Spell the target of a link from one file to another."""
    path = relative(target, parent(source))
    return re.sub(r"[\s()<>#?%\\]", lambda match: quote(match[0]), path)


def _targets(content: Content, definition: str) -> list[tuple[str, Span, bool]]:
    cues = (("](", INLINE_LINK), ("]:", definition))
    return [
        (match[match.lastindex], Span(*match.span(match.lastindex)), pattern is INLINE_LINK)
        for cue, pattern in cues
        if cue in content.text
        for match in re.finditer(pattern, content.text)
        if match.lastindex
    ]


def plain(title: str) -> str:
    """Return a heading's words, without its links, tags and emphasis."""
    words = re.sub(r"!?\[([^][]*)\](?:\([^()]*\)|\[[^][]*\])", r"\1", title)
    return " ".join(re.sub(r"(`[^`]*`)|</?[A-Za-z][^<>]*>|\*+", r"\1", words).split())


def anchor(title: str) -> str:
    """Return the anchor that GitHub gives to the first heading of this title."""
    return re.sub(r"[^\w -]", "", plain(title).lower()).replace(" ", "-")
