"""Find the links that lead to a file, which an edit to it must not break."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from loadlint.snapshot.base import Snapshot
from loadlint.snapshot.node import Node
from loadlint.text import markdown
from loadlint.text.paths import MARKDOWN_ENDINGS, locate, parent


class Referrer(NamedTuple):
    path: str
    anchor: str


def referrers(tree: Snapshot) -> dict[str, list[Referrer]]:
    """Map a path to the other Markdown files that link to it."""
    found = defaultdict(list)
    for path, entry in tree.eager.items():
        if entry.kind != "file" or not path.lower().endswith(MARKDOWN_ENDINGS):
            continue
        for written, _, _ in markdown.link_targets(tree.look(path).content):
            name, anchor = markdown.path_and_anchor(written)
            target = locate("" if name.startswith("/") else parent(path), name.lstrip("/"))
            if name and target and target != path:
                found[target].append(Referrer(path, anchor.lower()))
    return dict(found)


def symbolic_links(tree: Snapshot) -> Iterator[tuple[Node, str]]:
    """Yield each symbolic link, with the path that it spells."""
    for path, entry in tree.everything.items():
        link = tree.look(path) if entry.kind == "link" else None
        if link and link.link and (target := locate(parent(path), link.link)):
            yield link, target
