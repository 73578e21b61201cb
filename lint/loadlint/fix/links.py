"""Find the links and mentions that lead to a file, which an edit to it must not break."""

import re
from collections import defaultdict
from collections.abc import Iterator, Set
from urllib.parse import unquote

from loadlint.snapshot.base import Snapshot
from loadlint.snapshot.node import Node
from loadlint.text.content import Content
from loadlint.text.paths import locate, name_of, parent, upwards

ANCHOR = r"#([^\s\"'`<>()\[\]]*[\w-])"


def own_anchors(content: Content) -> set[str]:
    """Return the anchors in a file that its own links lead to."""
    found = re.findall(rf"(?:\]\(|\]:|href=)\s*[<\"']?{ANCHOR}", content.text)
    return {unquote(anchor).lower() for anchor in found}


def linked_anchors(tree: Snapshot, *, only_pages: bool = False) -> dict[str, set[str]]:
    """Map a file's name to the anchors that follow it in any file, also in a web address."""
    found = defaultdict(set)
    entries, read = (tree.eager, tree.read) if only_pages else (tree.everything, tree.read_once)
    for text in (read(entry.key).text for entry in entries.values() if entry.kind == "file"):
        for link in re.finditer(rf"\.md[cx]?{ANCHOR}", text):
            before = text[max(link.start() - 100, 0) : link.start(1) - 1]
            found[re.split(r"[^\w.-]", before)[-1]].add(unquote(link[1]).lower())
    return found


class Mentions:
    """The files that spell some paths, in a link, in prose, in a script or in settings."""

    def __init__(self, start: Snapshot, tree: Snapshot, paths: Set[str]) -> None:
        """`tree` is `start` with some edits. Every file is read, so ask for all paths at once."""
        self._tree, self._paths, self._by_name = tree, paths, defaultdict(list)
        for path in paths:
            self._by_name[name_of(path)].append(path)
        self.of: dict[str, list[str]] = defaultdict(list)
        endings = "|".join({re.escape(name[name.rfind(".") :]) for name in self._by_name})
        for path, entry in tree.everything.items() if paths else ():
            if entry.kind == "file":
                is_read = path in tree.eager or entry != start.entry(path)
                text = (tree.read if is_read else start.read_once)(entry.key).text
                for end in re.finditer(rf"(?a)(?:{endings})(?![^\W_]|_\w|[/-]|\.\w)", text):
                    self._note(path, text[max(end.end() - 500, 0) : end.end()])

    def _note(self, holder: str, words: str) -> None:
        """Note the paths that some words end with."""
        spelled = unquote(words).replace("\\_", "_").replace("\\", "/")
        last = name_of(spelled)[-100:]
        for start in re.finditer(r"(?a)(?<![^\W_])(?<![.-])(?<!\w_)", last):
            if found := self._by_name.get(name := last[start.start() :]):
                folders = re.split(r"(?a)[^\w./-]", spelled[: -len(name)])[-1].lstrip("_")
                for path in self._meant(holder, folders + name, found):
                    self.of[path].append(holder)

    def _meant(self, holder: str, written: str, namesakes: list[str]) -> set[str]:
        if written.startswith("//") and written.count("/") == 2:
            return set()  # a web site, such as agents.md
        if len(self._tree.paths_by_name[name_of(written).lower()]) == 1:
            return {*namesakes} - {holder}
        # It may count from any folder above, or end a longer address.
        places = {locate(up, written.lstrip("/")) for up in upwards(parent(holder))}
        places |= {written[slash.end() :] for slash in re.finditer("/(?=.*/)", written)}
        return {path for path in places if path and path != holder and path in self._paths}


def symbolic_links(tree: Snapshot) -> Iterator[tuple[Node, str]]:
    """Yield each symbolic link, with the path that it spells."""
    for path, entry in tree.everything.items():
        link = tree.look(path) if entry.kind == "link" else None
        if link and link.link and (target := locate(parent(path), link.link)):
            yield link, target
