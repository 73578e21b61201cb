"""Globs that match no file of the tree, and the near variants that would."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from functools import cache, cached_property
from itertools import islice, product, tee
from typing import NamedTuple

from loadlint.loading.agent import Agent
from loadlint.loading.files import Scope
from loadlint.project.inventory import Candidate
from loadlint.project.project import Project, names
from loadlint.snapshot.base import Snapshot
from loadlint.snapshot.node import Node
from loadlint.text.paths import below, inside

MOST_COUNTED = 1000
MOST_TRIED = 20  # files, for each variant
MOST_SPELLINGS = 32  # of one glob's braces
WORD = re.compile(r"[^\W_]+")
WILD = re.compile(r"[@?*+!]?\([^()]*\)|\{.*\}|\[[^]]*\]|[*?\\(){}\[\]]")


class Variant(NamedTuple):
    """A small change to a glob that makes it match."""

    glob: str
    why: str  # what is wrong with the written glob
    files: list[str]  # those that it matches, up to MOST_COUNTED


class UnmatchedGlob(NamedTuple):
    """A glob of a scoped rule that matches no file."""

    agent: Agent
    file: Node
    glob: str
    variant: Variant | None
    beside: Sequence[str]  # all of the rule's globs


class _TooCostlyError(Exception):
    """Raised to give up on a glob, which keeps the cost linear in the files and the globs."""


def unmatched_globs(project: Project) -> list[UnmatchedGlob]:
    memory, key = project.environment.memory, (unmatched_globs, *names(project.agents))
    if key not in memory:
        memory[key] = list(_unmatched(project))
    found: list[UnmatchedGlob] = memory[key]
    return found


def _unmatched(project: Project) -> Iterator[UnmatchedGlob]:
    search = GlobSearch(project.tree)
    verdict = cache(search.verdict)
    for agent, (file, folder, declared) in _scoped(project):
        assert declared.scope
        scope, globs = declared.scope, declared.scope.globs(file.content)
        base = "" if scope.from_root else folder
        for glob in dict.fromkeys(glob for glob in globs if not glob.startswith("!")):
            is_unmatched, variant = verdict(scope, base, glob)
            # In `*.ts, **/*.ts`, the second glob covers what the first misses.
            if is_unmatched and not (
                variant and scope.matcher(globs)(below(variant.files[0], base))
            ):
                yield UnmatchedGlob(agent, file, glob, variant, globs)


def _scoped(project: Project) -> Iterable[tuple[Agent, Candidate]]:
    """Return each scoped rule once, with the agent for which it was written."""
    found: dict[str, tuple[Agent, Candidate]] = {}
    for agent in project.agents:
        for each in project.inventory.files(agent):
            is_first = each.file.real not in found or each.declared.own
            if each.declared.scope and is_first and project.inventory.counts(each):
                found[each.file.real] = agent, each
    return found.values()


class GlobSearch:
    """A search that narrows the tree by a glob's plain text, then asks the agent's matcher."""

    TEST_COST = 8  # against 1 for a look at a path's text

    def __init__(self, tree: Snapshot, *, is_bounded: bool = True) -> None:
        self._tree, self._is_bounded = tree, is_bounded
        self._work = 0
        self._near = cache(lambda base, glob: list(self._paths_with_literals(base, glob)))

    @cached_property
    def _paths(self) -> list[str]:
        return sorted(self._tree.everything)

    @cached_property
    def _by_word(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self._paths:
            for word in set(WORD.findall(path.lower())):
                found[word].append(path)
        return found

    def near(self, base: str, globs: Sequence[str]) -> Set[str]:
        """Return some paths among which are all that the globs match, in any dialect."""
        if any(glob.startswith("!") for glob in globs):
            return self._tree.everything.keys()
        return set().union(*(self._near(base, glob) for glob in globs))

    def verdict(self, scope: Scope, base: str, glob: str) -> tuple[bool, Variant | None]:
        """Say whether the glob matches nothing, and which variant would match.

        A glob that costs too much to try counts as one that matches.
        """
        self._work -= 100 * self.TEST_COST  # each glob adds to the allowance

        def matching(written: str, paths: Iterable[str]) -> Iterator[str]:
            return filter(self._make_matcher(scope, base, written), paths)

        try:
            tried, kept = tee(self._paths_with_literals(base, glob))
            if any(matching(glob, tried)):
                return False, None
            ending = WILD.split(glob)[-1]
            # A path that holds the glob's brackets as they are written is the likeliest.
            start = glob.partition("*")[0]
            suspects = sorted(kept, key=lambda path: (not path.endswith(ending), start not in path))
            for written, why in _variants(glob, base, suspects[0]) if suspects else ():
                if written != glob and any(matching(written, suspects[:MOST_TRIED])):
                    files = list(islice(matching(written, suspects), MOST_COUNTED))
                    return True, Variant(written, why, files)
        except _TooCostlyError:
            return False, None
        return True, None

    def _make_matcher(self, scope: Scope, base: str, glob: str) -> Callable[[str], bool]:
        matches = scope.matcher([glob])

        def test(path: str) -> bool:
            self._spend(self.TEST_COST)
            return matches(below(path, base))

        return test

    def _spend(self, work: int) -> None:
        if self._is_bounded and self._work > 15 * len(self._paths) + 100_000:
            raise _TooCostlyError
        self._work += work

    def _paths_with_literals(self, base: str, glob: str) -> Iterator[str]:
        """Yield the paths that hold the glob's plain text, in any case and at any depth."""
        seen = set()
        for spelling in expand_braces(glob):
            pieces = _literal_parts(spelling.lower())
            for path in self._paths_to_try(base, spelling):
                self._spend(1)
                if all(map(path.lower().__contains__, pieces)) and path not in seen:
                    seen.add(path)
                    if inside(path, base):
                        yield path

    def _paths_to_try(self, base: str, glob: str) -> Iterator[str]:
        """Yield the paths to try: first those with the glob's prefix, which need no index."""
        paths, start = self._paths, f"{base}/{WILD.split(glob)[0]}".lstrip("/")
        first, last = bisect_left(paths, start), bisect_left(paths, start + "\U0010ffff")
        if start:
            yield from map(paths.__getitem__, range(first, last))
        # A few passes over the tree are cheaper than the index.
        is_worth_it = "_by_word" in vars(self) or self._work > 3 * len(paths)
        words = _whole_words(glob.lower()) if is_worth_it else []
        yield from min((self._by_word.get(word, []) for word in words), key=len, default=paths)


def expand_braces(glob: str) -> Sequence[str]:
    """Expand plain braces, if that gives few globs."""
    parts = re.split(r"\{([^{}]*,[^{}]*)\}", glob)
    options = [re.split(" *, *", part) if n % 2 else [part] for n, part in enumerate(parts)]
    found = ["".join(each) for each in islice(product(*options), MOST_SPELLINGS + 1)]
    return found if len(found) <= MOST_SPELLINGS else [glob]


def _literal_parts(glob: str) -> list[str]:
    pieces = (piece.removeprefix("./").strip("/") for piece in WILD.split(glob))
    return [piece for piece in pieces if piece]


def _whole_words(glob: str) -> list[str]:
    """Return the words that no wildcard touches."""
    return re.findall(r"(?<![^\W_])(?<!\*)[^\W_]++(?!\*)", WILD.sub("*", glob))


def _variants(glob: str, base: str, sample: str) -> Iterator[tuple[str, str]]:
    """Yield what the author may have meant, the smallest change first, with what is wrong."""
    yield re.sub(r"\[(?!\[\])", "[[]", glob), "brackets stand for one of the letters between them"
    yield re.sub(r"[()]", r"[\g<0>]", glob), "parentheses make a group"
    yield re.sub(r" *, *", ",", glob), "a space after a comma is part of the name"
    bare = re.sub(r"^\.?/", "", glob).replace("\\", "/")
    folder, _, name = bare.rpartition("/")
    if bare != glob:
        yield bare, "a glob has forward slashes, and none at its start"
    if base and inside(bare, base):
        yield below(bare, base), f"it is relative to {base}/"
    yield _copy_letter_case(sample, bare), "the letter case differs"
    if re.fullmatch(r"\.\w+", bare):
        yield f"**/*{bare}", "it names a file, not an ending"
    if re.match(r"\*\*[^*/]", name):
        yield f"{folder}/**/{name[1:]}".lstrip("/"), "`**` crosses folders only before a slash"
    if "*" not in name:
        yield f"{bare.rstrip('/')}/**", "it names a folder, not the files in it"
    if folder and "*" in name and not folder.endswith("**"):
        yield f"{folder}/**/{name}", f"it leaves out the folders below {folder}/"
    if not bare.startswith("**/"):
        top = f"{base}/" if base else "the root folder"
        yield f"**/{bare}", f"it is relative to {top}" if folder else f"it covers {top} only"


def _copy_letter_case(path: str, glob: str) -> str:
    for piece in _literal_parts(glob):
        if piece not in path and (found := re.search(re.escape(piece), path, re.IGNORECASE)):
            glob = glob.replace(piece, found[0])
    return glob
