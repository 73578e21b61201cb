"""What a repository once held, and when it went.

The search reads git's raw objects, so it never fetches, and it simply ends where a shallow or
partial clone does. It follows first parents, and looks at fewer commits the further back it goes.
"""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property, lru_cache, partial
from typing import NamedTuple

from loadlint.text.content import Content
from loadlint.text.paths import decode_path, join

MOST_COMMITS = 5000
EVERY_COMMIT = 100  # up to this distance. Beyond it, 8 to 16 commits for each doubling

Tree = dict[bytes, tuple[bytes, bytes]]  # the mode and id of each name
Trie = dict[bytes, "Trie"]
Renames = Mapping[str, str]


class Removal(NamedTuple):
    """The change in which something went."""

    before: str  # the last commit that had it
    after: str | None  # None stands for the changes that are not committed yet
    is_one_step: bool = True  # False if the clone lacks the commits between the two

    @property
    def when(self) -> str:
        if not self.is_one_step:
            return f"after {self.before[:7]}"
        return f"in {self.after[:7]}" if self.after else "in this change"


class History:
    """The commits that lead to the checked tree, the newest first."""

    def __init__(
        self,
        tip: str | None = None,
        read_object: Callable[[str], bytes | None] = lambda key: None,
        read_blob: Callable[[str], Content] = lambda key: Content(b""),
        find_renames: Callable[[str, str | None], Renames | None] = lambda old, new: None,
    ) -> None:
        self._tip, self._read_object, self._read_blob = tip, read_object, read_blob
        self.bases: list[str] = []  # those of `--since`, which are always looked at
        self.renames = cache(lambda removal: find_renames(removal.before, removal.after))
        self._header = cache(self._read_header)
        self._tree = lru_cache(4096)(self._read_tree)
        self._removals: dict[str, Removal | None] = {}
        # The number of new commits that it takes, at the least, to change an answer given so far.
        self.lifetime = sys.maxsize

    def _read_header(self, commit: str) -> tuple[str, str]:
        """Return a commit's tree and first parent. Either is empty if the clone lacks it."""
        found = re.match(rb"tree (\w+)\n(?:parent (\w+)\n)?", self._read_object(commit) or b"")
        return (found[1].decode(), (found[2] or b"").decode()) if found else ("", "")

    def _read_tree(self, key: str) -> Tree:
        entry = rb"(?s)(\d+) ([^\0]+)\0(.{%d})" % (len(key) // 2)
        rows = re.findall(entry, self._read_object(key) or b"") if key else []
        return {name: (mode, raw_id) for mode, name, raw_id in rows}

    @cached_property
    def _commits(self) -> list[str]:
        found: list[str] = []
        commit = self._tip
        while commit and len(found) < MOST_COMMITS and self._header(commit)[0]:
            found.append(commit)
            commit = self._header(commit)[1]
        return found

    @cached_property
    def _distance(self) -> dict[str, int]:
        return {commit: distance for distance, commit in enumerate(self._commits)}

    @cached_property
    def _samples(self) -> list[str]:
        """The commits to look at. Their ids decide, so that a new commit hardly changes the set."""
        commits = self._commits
        chosen = [
            commit
            for distance, commit in enumerate(commits)
            if distance < EVERY_COMMIT
            or commit in self.bases
            or int(commit[:8], 16) % (1 << (distance.bit_length() - 4)) == 0
        ]
        first = commits[-1:] if len(commits) < MOST_COMMITS else []
        return list(dict.fromkeys([*chosen, *first, *self.bases]))

    def _entry(self, commit: str, path: str) -> tuple[bytes, bytes] | None:
        mode, raw_id = b"40000", bytes.fromhex(self._header(commit)[0])
        for name in _encoded(path).split(b"/") if path else ():
            if mode != b"40000" or not (found := self._tree(raw_id.hex()).get(name)):
                return None
            mode, raw_id = found
        return mode, raw_id

    def holds(self, commit: str, path: str) -> bool:
        return self._entry(commit, path) is not None

    def content(self, commit: str, path: str) -> Content | None:
        """Return a regular file as it was in a commit, if it was there and can be read."""
        mode, raw_id = self._entry(commit, path) or (b"", b"")
        found = self._read_blob(raw_id.hex()) if mode.startswith(b"100") else None
        return found if found and not found.unreadable else None

    def versions(self, path: str) -> Iterator[Content]:
        """Yield the texts that a file has had, the newest first."""
        found = (self.content(commit, path) for commit in self._samples)
        return iter(dict.fromkeys(filter(None, found)))

    def files_in(self, commit: str, folder: str) -> Iterator[str]:
        """Yield the files below a folder of a commit. A file yields itself."""
        mode, raw_id = self._entry(commit, folder) or (b"", b"")
        pending = [(folder, mode, raw_id)] if mode else []
        for path, mode, raw_id in pending:
            if mode == b"40000":
                entries = self._tree(raw_id.hex()).items()
                pending += ((join(path, decode_path(name)), *entry) for name, entry in entries)
            else:
                yield path

    def search(self, is_there: Callable[[str], bool]) -> Removal | None:
        """Find the last change that ended something, which `is_there` tells for a commit."""
        number = next((n for n, commit in enumerate(self._samples) if is_there(commit)), None)
        return None if number is None else self._narrowed(number, is_there)

    def _narrowed(self, number: int, is_there: Callable[[str], bool]) -> Removal:
        """Bisect between a sample that has something and the next newer one, which does not."""
        samples = self._samples
        if samples[number] not in self._distance or number == 0:
            self.lifetime = 0
        if samples[number] not in self._distance:
            return Removal(samples[number], self._tip, is_one_step=False)
        if number == 0:
            return Removal(samples[0], None)
        return self._between(
            self._distance[samples[number - 1]], self._distance[samples[number]], is_there
        )

    def _between(self, gone: int, there: int, is_there: Callable[[str], bool]) -> Removal:
        commits = self._commits
        for distance in (gone, there):  # either may cease to be a sample at its next threshold
            threshold = EVERY_COMMIT if distance < EVERY_COMMIT else 1 << distance.bit_length()
            self.lifetime = min(self.lifetime, min(threshold, MOST_COMMITS) - distance)
        while there - gone > 1:
            middle = (gone + there) // 2
            gone, there = (gone, middle) if is_there(commits[middle]) else (middle, there)
        return Removal(commits[there], commits[gone])

    def removals(self, paths: Iterable[str]) -> dict[str, Removal]:
        """Say when each of some missing paths went. Those that never existed are left out."""
        wanted = set(paths)
        if new := {path for path in wanted if path not in self._removals}:
            self._removals |= dict.fromkeys(new)
            for path, number in self._last_samples(new).items():
                self._removals[path] = self._narrowed(number, partial(self._held, path))
        return {path: removal for path in wanted if (removal := self._removals[path])}

    def next_removal(self, path: str, arrival: Removal) -> Removal | None:
        """Return the first change after `arrival` that removed a path, even if it came back."""
        commits = self._commits
        there = self._distance.get(arrival.after or "", 0)
        newer = [at for each in self._samples if (at := self._distance.get(each, there)) < there]
        for gone in reversed(newer):
            if not self.holds(commits[gone], path):
                return self._between(gone, there, partial(self._held, path))
            there = gone
        return None

    def _held(self, path: str, commit: str) -> bool:
        return self.holds(commit, path)

    def _last_samples(self, paths: set[str]) -> dict[str, int]:
        """Find the newest sample with each path, and open each version of a folder only once."""
        top: Trie = {}
        for path in paths:
            trie = top
            for name in _encoded(path).split(b"/"):
                trie = trie.setdefault(name, {})
        found: dict[bytes, int] = {}
        opened: set[tuple[bytes, str]] = set()
        for number, commit in enumerate(self._samples):
            pending = [(b"", self._header(commit)[0], top)]
            for folder, key, trie in pending:
                if (folder, key) not in opened:
                    opened.add((folder, key))
                    tree = self._tree(key)
                    for name in tree.keys() & trie.keys():
                        found.setdefault(folder + name, number)
                        if trie[name] and tree[name][0] == b"40000":
                            pending.append((folder + name + b"/", tree[name][1].hex(), trie[name]))
        return {path: found[_encoded(path)] for path in paths if _encoded(path) in found}


def _encoded(path: str) -> bytes:
    return path.encode(errors="surrogateescape")
