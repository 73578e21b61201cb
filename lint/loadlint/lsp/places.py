"""Convert between the project's paths and offsets, and the editor's URIs and positions."""

import os
import re
from bisect import bisect_right
from collections.abc import Mapping
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from loadlint.lsp.tree import LiveTree
from loadlint.text.content import BOM, Content, Span, once

# For each of the protocol's encodings, a codec and the bytes in one of its units.
UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def file_of(uri: str) -> str | None:
    """Return the absolute path, with links resolved in all but its last part."""
    if (path := to_fs_path(uri)) is None:
        return None
    folder, name = os.path.split(path)
    return os.path.join(os.path.realpath(folder), name)


def within(root: str, file: str) -> str | None:
    """Return a file's project path, or None if it lies elsewhere."""
    if file != root and not file.startswith(os.path.join(root, "")):
        return None
    return file[len(root) :].strip(os.sep).replace(os.sep, "/")


@once
def _line_starts(content: Content) -> list[int]:
    """Return the offset of each line. For an editor, unlike an agent, a lone CR ends a line too."""
    return [0, *(ending.end() for ending in re.finditer(r"\r\n?|\n", content.text))]


class Places:
    """A converter of paths and offsets for one project."""

    def __init__(
        self, tree: LiveTree, spelled_root: str, opened: Mapping[str, str], encoding: str
    ) -> None:
        """`opened` maps the URI of each open document to its file."""
        self.tree = tree
        self._spelled_root = spelled_root
        self._codec, self._unit = UNITS[encoding]
        self._opened: dict[str, list[str]] = {}
        for uri, file in opened.items():
            for each in dict.fromkeys([file, os.path.realpath(file)]):
                if (path := within(tree.root, each)) is not None:
                    self._opened.setdefault(path, []).append(uri)

    def uris(self, path: str) -> list[str]:
        """Return each URI under which a file is open, as through a link, or else its plain URI."""
        return self._opened.get(path) or [Path(self._spelled_root, path).as_uri()]

    def real(self, path: str) -> str:
        """Follow links without reading the file, since each edit of a read file starts a check."""
        return within(self.tree.root, os.path.realpath(os.path.join(self.tree.root, path))) or path

    def position(self, path: str, offset: int) -> types.Position:
        file = self.tree.look(path)
        starts = _line_starts(file.content)
        line = bisect_right(starts, offset) - 1
        before = file.content.text[starts[line] : offset]
        if not line and not self.tree.buffers.get(file.real, "").startswith(BOM):
            before = before.removeprefix(BOM)
        return types.Position(line, len(before.encode(self._codec)) // self._unit)

    def range(self, path: str, span: Span) -> types.Range:
        return types.Range(self.position(path, span.start), self.position(path, span.end))

    def line_span(self, path: str, line: int) -> Span:
        """Return the span of a line, or of the last line if the file is shorter."""
        content = self.tree.look(path).content
        return content.line_span(min(line, content.line_of(len(content.text))))

    def line_at(self, path: str, position: types.Position) -> int | None:
        """Return the number that a finding would give the line, unless the line is blank."""
        content = self.tree.look(path).content
        starts = _line_starts(content)
        if position.line >= len(starts):
            return None
        line = content.line_of(starts[position.line])
        return line if content.shows(content.line_span(line)) else None
