"""Turn the moves out of one file into its new text and its pages.

The invariant: a page is a few opening lines and one section's text. To put that text back in place
of its pointer gives the original file, byte for byte, but for link targets, which keep their aim.
"""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from loadlint.fix.split.pages import Move, opening, pointer
from loadlint.fix.split.pins import Pin
from loadlint.snapshot.base import Snapshot
from loadlint.snapshot.node import Node
from loadlint.text import markdown
from loadlint.text.content import Span, line_ending, replaced
from loadlint.text.markdown import href
from loadlint.text.paths import MARKDOWN_ENDINGS, locate, parent, upwards

NOT_RELATIVE = r"[A-Za-z][\w+.-]*:(?!\d)|[/~@$<{?]|www\."
CALL = r"(?a)(?:[\w)]\[[^][]{0,200}|\]\[[^][]{0,200})\]\(\Z"  # `handlers[kind](` is code


def rewrite(tree: Snapshot, file: Node, moves: Sequence[Move]) -> dict[str, str]:
    """Return the text of each page, and last that of the file. The moves are in order."""
    text, ending = file.content.text, line_ending(file.content.text)
    links = [span for span, is_sure in _relative_links(tree, file) if is_sure]
    pages = {}
    for move in moves:
        first, last = (bisect_left(links, (offset, 0)) for offset in move.part.body)
        aimed = [(s, _aimed(text[slice(*s)], file.real, move.page)) for s in links[first:last]]
        body = replaced(text, move.part.body, aimed)
        pages[move.page] = opening(move, file).replace("\n", ending) + body + ending
    pointers = [(move.part.body, pointer(move, file)) for move in moves]
    return {**pages, file.real: replaced(text, file.content.whole, pointers)}


def _aimed(written: str, file: str, page: str) -> str:
    """Spell a link's target so that it leads from the page to where it led from the file."""
    if written.startswith("#"):
        return href(file, page) + written
    path, rest = re.split(r"(?=/?(?:[#?]|\Z))", written, maxsplit=1)
    return posixpath.normpath(f"{href(parent(file), page)}/{path}") + rest


def doubtful_links(tree: Snapshot, file: Node) -> Iterator[Pin]:
    """Yield what an agent may follow as a link, although the parser does not vouch for it."""
    found = _relative_links(tree, file)
    return (Pin(span, "a link that cannot be rewritten safely") for span, ok in found if not ok)


def _relative_links(tree: Snapshot, file: Node) -> Iterator[tuple[Span, bool]]:
    """Yield the targets that count from the file's folder, and whether each is surely a link."""
    content, folder = file.content, parent(file.real)
    for written, span, is_inline in markdown.link_targets(content):
        block = markdown.block_at(content, span.start)
        is_code = markdown.span_at(markdown.code(content), span.start)
        if not is_inline or not block or is_code or re.match(NOT_RELATIVE, written):
            continue
        is_call = re.compile(CALL).search(content.text, max(span.start - 250, 0), span.start)
        is_sure = not is_call and markdown.is_parsed_target(content, span)
        name = markdown.path_and_anchor(written)[0]
        places = [locate(up, name) for up in upwards(folder)]
        exists = [path is None or tree.look(path).kind != "missing" for path in places]
        # A path that was written from a folder above stays as it is. So does a mere word.
        is_dead = not any(exists) and ("/" in name or name.lower().endswith(MARKDOWN_ENDINGS))
        if exists[0] or is_dead or tree.ignores(places[0] or ""):
            yield span, is_sure
