"""The pages that a text links or names, which an agent may open because of it."""

import re
import string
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
PATH_LETTERS = string.ascii_letters + string.digits + "_./-"
NAME_START = r"(?a)(?<![\w.-])[^\s]"
# A map of the project names every folder, so a folder counts only in a line about reading.
FOLDER = r"(?a)(?<=\w)/(?![\w.-]*\w)"
READING = r"(?ai)\b(?:read|follow|obey|consult|load)\b|[读讀読읽]"
LONGEST_PATH, LONGEST_NAME = 300, 100
Folders = frozenset[str]


class NamedPages:
    def __init__(self, environment: Environment) -> None:
        self._environment, self._tree = environment, environment.tree
        self._by_name = cache(self._index_names)
        self._by_tail = cache(self._index_tails)
        self._linked, self._named = cache(self._find_linked), cache(self._find_named)
        self._readings = cache(self._find_readings)

    def linked_in(self, files: Iterable[Node]) -> list[Node]:
        return self._pages(path for file in _readable(files) for path in self._linked(file))

    def named_in(self, files: list[Node]) -> list[Node]:
        """Return what the files link, what they name in prose, and the pages of their folders."""
        return self._pages(path for file in _readable(files) for path in self._named(file))

    def _find_linked(self, file: Node) -> set[str]:
        pages = (
            each for each in linked_paths(file.content) if each.lower().endswith(PROSE_ENDINGS)
        )
        return {path for written in pages for path in self._readings(_folders_of(file), written)}

    def _find_named(self, file: Node) -> set[str]:
        paths, folders = set(self._linked(file)), _folders_of(file)
        for words in _up_to_each_ending(file.content):
            paths.update(self._meant_by(folders, words))
        for written in _folders(file.content):
            paths.update(self._in_folder(folders, written))
        return paths

    def _pages(self, paths: Iterable[str]) -> list[Node]:
        return [page for page in self._environment.present("", sorted(set(paths))) if page.is_file]

    def _meant_by(self, folders: Folders, words: str) -> Iterator[str]:
        """The words end with a page's name, but nothing says where its path begins."""
        written = _plain_end(words)
        is_listed = self._tree.eager_paths.covers(name_of(written))
        yield from (found := self._readings(folders, written))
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

    def _find_readings(self, folders: Folders, written: str) -> set[str]:
        is_listed = self._tree.eager_paths.covers(name_of(written))
        if is_listed and name_of(written).lower() not in self._by_name(True):
            return set()
        places = _places(folders, written)
        # Any other place lies behind a link to a folder, and looking there lists the whole tree.
        known = places & self._tree.eager.keys() if is_listed else set()
        return known or {page.path for page in self._pages(places)}

    def _in_folder(self, folders: Folders, written: str) -> Iterator[str]:
        for folder in _places(folders, written):
            if self._environment.look(folder).kind == "folder":
                names = self._environment.children(folder)
                yield from (
                    f"{folder}/{name}" for name in names if name.lower().endswith(PROSE_ENDINGS)
                )


def _folders_of(file: Node) -> Folders:
    """A path may count from the file's folder, or from any above it."""
    return frozenset({parent(file.path), *upwards(parent(file.real))})


def _places(folders: Folders, written: str) -> set[str]:
    return {path for folder in folders if (path := locate(folder, written.strip("/")))}


def _readable(files: Iterable[Node]) -> list[Node]:
    by_path = {file.path: file for file in files if file.is_file}
    return [file for file in by_path.values() if not is_crowded(file.content)]


@once
def _folders(content: Content) -> set[str]:
    linked = {each for each in linked_paths(content) if "." not in name_of(each)[1:]}
    text = "\n".join(line for line in content.text.split("\n") if "/" in line)
    for verb in re.finditer(READING, text):
        # In Japanese and Korean, the verb comes last.
        start = max(verb.start() - LONGEST_NAME, 0) if verb[0] in "読읽" else verb.end()
        words = text[start : verb.start()].rpartition("\n")[2]
        words += text[verb.end() : verb.end() + LONGEST_NAME].partition("\n")[0]
        linked.update(_plain_end(words[: slash.start()]) for slash in re.finditer(FOLDER, words))
    return linked - {""}


def _plain_end(words: str) -> str:
    """Return the end of some words, as far back as it has only the letters of a plain path."""
    return words[len(words.rstrip(PATH_LETTERS)) :]


@once
def _up_to_each_ending(content: Content) -> set[str]:
    """Return the part of the line before each place where a page's name may end."""
    text = content.text
    ends = (ending.end() for ending in re.finditer(ENDING, text))
    lines = (text[max(end - LONGEST_PATH, 0) : end].rpartition("\n")[2] for end in ends)
    return {line.rpartition("`")[2].replace("\\_", "_").replace("\\", "/") for line in lines}
