"""Turn the moves out of one file into its new text and its pages, with links that still work."""

import posixpath
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import unquote

from loadlint.fix.split.pages import Move, href, link, pointer, title_of
from loadlint.snapshot.base import Snapshot
from loadlint.snapshot.node import Node
from loadlint.text import markdown
from loadlint.text.content import Content, Span, line_ending
from loadlint.text.paths import locate, parent, upwards

HTML_TARGET = r"""<(?:a|img|source)\b[^<>]{0,500}?\b(?:href|src)=["']([^"'<>\n]{1,500})["']"""
DEFINITION = r"(?m)^ {0,3}\[([^][\n]{1,200})\]:.*(?:\n|\Z)(?:[ \t]+\S.*(?:\n|\Z))*"
NOT_A_PATH = r"[A-Za-z][\w+.-]*:(?!\d)|[/~@$<{?]|www\."


def rewrite(tree: Snapshot, file: Node, moves: Sequence[Move]) -> dict[str, str]:
    """Return the text of each page, and last that of the file. The moves are in order."""
    return _Rewriter(tree, file, moves).texts()


class _Rewriter:
    def __init__(self, tree: Snapshot, file: Node, moves: Sequence[Move]) -> None:
        self._tree, self._path, self._content, self._moves = tree, file.real, file.content, moves
        text = file.content.text
        self._ending = line_ending(text)
        self._headings = [b for b in markdown.blocks(file.content) if b.heading and not b.container]
        self._targets = sorted(_targets(file.content))
        self._anchors = self._new_anchors()
        self._definitions = {
            match[1].lower(): Span(*match.span())
            for match in reversed(list(re.finditer(DEFINITION, text)))
            if not markdown.span_at(markdown.code(file.content), match.start())
        }

    def texts(self) -> dict[str, str]:
        pages = {move.page: self._page(move) for move in self._moves}
        return {**pages, self._path: self._remainder()}

    def _page(self, move: Move) -> str:
        stretch, gap = move.stretch, self._ending * 2
        body = self._carried(stretch.span, move.page, self._promotions(move))
        body = re.sub(r"\A\s*\n", "", body)
        body += "" if body.endswith("\n") else self._ending
        origin = f"Part of the instructions in {link(self._path, move.page)}."
        page = f"# {title_of(stretch, self._path)}{gap}{origin}{gap}{body}"
        return self._with_definitions(page, move.page)

    def _remainder(self) -> str:
        text, position = "", 0
        for move in self._moves:
            start, end = move.stretch.span
            kept = self._carried(Span(position, start), self._path)
            text += kept if re.search(r"\n\s*\n\Z", kept[-200:]) else kept + self._ending
            text += pointer(move, self._path) + self._ending
            if self._content.text[end : end + 1].strip():
                text += self._ending
            position = end
        text += self._carried(Span(position, len(self._content.text)), self._path)
        return self._with_definitions(text, self._path)

    def _promotions(self, move: Move) -> Iterator[tuple[Span, str]]:
        """Yield the edits that promote subheadings, since their section becomes a page's title."""
        span, rise = move.stretch.span, max(move.stretch.level - 1, 0)
        first, last = (bisect_left(self._headings, at, key=lambda b: b.span.start) for at in span)
        for block in self._headings[first:last]:
            marks = re.compile(r" {0,3}(#+)\s").match(self._content.text, block.span.start)
            if marks:
                yield Span(marks.start(1), marks.start(1) + rise), ""

    def _carried(self, span: Span, path: str, more: Iterable[tuple[Span, str]] = ()) -> str:
        """Return a stretch of the file as it must read at `path`."""
        first, last = (bisect_left(self._targets, (at, 0)) for at in span)
        links = (
            (t, self._relinked(self._content.slice(t), path)) for t in self._targets[first:last]
        )
        pieces, position = [], span.start
        for (start, end), words in sorted([*links, *more]):
            pieces += [self._content.text[position:start], words]
            position = end
        return "".join([*pieces, self._content.text[position : span.end]])

    def _relinked(self, written: str, path: str) -> str:
        name, _, anchor = written.partition("#")
        if re.match(NOT_A_PATH, written):
            return written
        folder = self._start_of(unquote(name))
        is_own = not name or self._tree.look(locate(folder, unquote(name)) or "").real == self._path
        if is_own and (place := self._anchors.get(unquote(anchor).lower())):
            page, now = place
            if page == path and (not name or path != self._path):
                return written if not name and now == unquote(anchor).lower() else f"#{now}"
            return f"{href(page, path)}#{now}"
        if path == self._path:
            return written
        if not name:
            return href(self._path, path) + written
        target = locate(folder, unquote(name))
        if target is None or not self._tree.look(target).exists:
            moved = posixpath.normpath(f"{href(folder, path)}/{name}")
        else:
            moved = href(target, path)
        return moved + ("/" if name.endswith("/") else "") + written[len(name) :]

    def _start_of(self, name: str) -> str:
        """Return the folder that a link is relative to. Many are written from a folder above."""
        own = parent(self._path)
        for folder in upwards(own):
            if (path := locate(folder, name)) and self._tree.look(path).exists:
                return folder
        return own

    def _new_anchors(self) -> dict[str, tuple[str, str]]:
        """Map each heading's anchor to the file and the anchor that it has afterwards."""
        titles = {move.page: [title_of(move.stretch, self._path)] for move in self._moves}
        places = []
        for block in self._headings:
            index = bisect_right(self._moves, block.span.start, key=lambda m: m.stretch.span.start)
            is_moved = index and block.span.start < self._moves[index - 1].stretch.span.end
            path = self._moves[index - 1].page if is_moved else self._path
            titles.setdefault(path, []).append(block.heading.title if block.heading else "")
            places.append((path, len(titles[path]) - 1))
        new = {path: markdown.anchors(found) for path, found in titles.items()}
        old = markdown.anchors(titles[path][index] for path, index in places)
        return {a: (path, new[path][index]) for a, (path, index) in zip(old, places, strict=True)}

    def _with_definitions(self, text: str, path: str) -> str:
        """Copy in the link definitions and footnotes that the text uses, and that lie elsewhere."""
        used = dict.fromkeys(label.lower() for label in re.findall(r"\[([^][\n]+)\](?!\()", text))
        own = {match[1].lower() for match in re.finditer(DEFINITION, text)}
        spans = (self._definitions.get(label) for label in used if label not in own)
        lines = [self._carried(span, path).rstrip("\r\n") + self._ending for span in spans if span]
        return text.rstrip("\r\n") + self._ending * 2 + "".join(lines) if lines else text


def _targets(content: Content) -> set[Span]:
    spans = {span for _, span, _ in markdown.link_targets(content)}
    spans |= {Span(*match.span(1)) for match in re.finditer(HTML_TARGET, content.text)}
    return {span for span in spans if not markdown.span_at(markdown.code(content), span.start)}
