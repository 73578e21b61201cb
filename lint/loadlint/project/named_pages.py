"""The pages that a text links or names, which an agent may open because of it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from loadlint.loading.environment import Environment
from loadlint.loading.imports import is_crowded
from loadlint.snapshot.node import Node
from loadlint.text.content import Content, once
from loadlint.text.markdown import linked_paths
from loadlint.text.paths import PROSE_ENDINGS, locate, name_of, parent, upwards

# Letters of other scripts may touch a path on either side, as Chinese and Japanese use no spaces.
ENDING = rf"(?ai)\.(?:{'|'.join(ending[1:] for ending in PROSE_ENDINGS)})(?![\w/])"
PLAIN_PATH = r"(?a)[\w./-]*"
NAME_START = r"(?a)(?<![\w.-])[^\s]"
# A map of the project names every folder, so a folder counts only where it is to be read.
FOLDER_TO_READ = (
    r"(?ai)(?:\b(?:read|follow|obey|consult|load)\b|[读讀読읽]).{0,80}?(?<![\w./-])([\w./-]{1,200}/)"
    r"(?![\w.-]*\w)|(?<![\w./-])([\w./-]{1,200}/)(?![\w.-]*\w).{0,20}[読읽]"
)
LONGEST_PATH, LONGEST_NAME = 300, 100


class NamedPages:
    def __init__(self, environment: Environment) -> None:
        self._environment, self._tree = environment, environment.tree
        self._by_name = cache(self._index_names)
        self._by_tail = cache(self._index_tails)

    def linked_in(self, files: Iterable[Node]) -> list[Node]:
        paths = (
            path
            for file in _readable(files)
            for written in linked_paths(file.content)
            if written.lower().endswith(PROSE_ENDINGS)
            for path in self._readings(file, written)
        )
        return self._pages(paths)

    def named_in(self, files: list[Node]) -> list[Node]:
        """Return what the files link, what they name in prose, and the pages of their folders."""
        paths: set[str] = set()
        for file in _readable(files):
            for words in _up_to_each_ending(file.content):
                paths.update(self._meant_by(file, words))
            for written in _folders(file.content):
                paths.update(self._in_folder(file, written))
        return self.linked_in(files) + self._pages(paths)

    def _pages(self, paths: Iterable[str]) -> list[Node]:
        return [page for page in self._environment.present("", sorted(set(paths))) if page.is_file]

    def _meant_by(self, file: Node, words: str) -> Iterator[str]:
        """The words end with a page's name, but nothing says where its path begins."""
        written = re.findall(PLAIN_PATH, words[::-1])[0][::-1]
        is_listed = self._tree.eager_paths.covers(name_of(written))
        found = self._pages(self._readings(file, written))
        yield from (page.path for page in found)
        last_part = name_of(words)[-LONGEST_NAME:].lower()
        for start in re.finditer(NAME_START, last_part):
            name = last_part[start.start() :]
            if name != name_of(written).lower():  # a name with spaces or other letters
                yield from self._by_name(is_listed).get(name, ())
            elif not found or written.startswith("/"):  # the path may be longer than it looks
                yield from self._by_tail(name, is_listed).get(written.lower().lstrip("./"), ())

    def _index_names(self, is_listed: bool) -> dict[str, list[str]]:
        """Listing the whole tree takes a while, so only a name with a rarer ending does that."""
        found = defaultdict(list)
        for path in self._tree.eager if is_listed else self._tree.everything:
            if path.lower().endswith(PROSE_ENDINGS):
                found[name_of(path).lower()].append(path)
        return found

    def _index_tails(self, name: str, is_listed: bool) -> dict[str, list[str]]:
        """Map each way in which the paths of one name end to those paths."""
        found = defaultdict(list)
        for path in self._by_name(is_listed).get(name, ()):
            for start in re.finditer(NAME_START, path):
                found[path[start.start() :].lower().lstrip("./")].append(path)
        return found

    def _readings(self, file: Node, written: str) -> set[str]:
        is_listed = self._tree.eager_paths.covers(name_of(written))
        if is_listed and name_of(written).lower() not in self._by_name(True):
            return set()
        places = _places(file, written)
        # Any other place lies behind a link to a folder, and looking there lists the whole tree.
        return (places & self._tree.eager.keys() if is_listed else set()) or places

    def _in_folder(self, file: Node, written: str) -> Iterator[str]:
        for folder in _places(file, written):
            if self._environment.look(folder).kind == "folder":
                names = self._environment.children(folder)
                yield from (
                    f"{folder}/{name}" for name in names if name.lower().endswith(PROSE_ENDINGS)
                )


def _places(file: Node, written: str) -> set[str]:
    """A path may count from the file's folder, or from any above it."""
    folders = {parent(file.path), *upwards(parent(file.real))}
    return {path for folder in folders if (path := locate(folder, written.strip("/")))}


def _readable(files: Iterable[Node]) -> list[Node]:
    by_path = {file.path: file for file in files if file.is_file}
    return [file for file in by_path.values() if not is_crowded(file.content)]


@once
def _folders(content: Content) -> set[str]:
    linked = {each for each in linked_paths(content) if "." not in name_of(each)[1:]}
    return linked | {one or other for one, other in re.findall(FOLDER_TO_READ, content.text)}


@once
def _up_to_each_ending(content: Content) -> set[str]:
    """Return the part of the line before each place where a page's name may end."""
    text = content.text
    ends = (ending.end() for ending in re.finditer(ENDING, text))
    lines = (text[max(end - LONGEST_PATH, 0) : end].rpartition("\n")[2] for end in ends)
    return {line.rpartition("`")[2].replace("\\_", "_").replace("\\", "/") for line in lines}
