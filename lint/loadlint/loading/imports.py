"""Follow `@path` imports, by each agent's own syntax and limits."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from loadlint.loading.environment import Environment, remembered
from loadlint.loading.plan import Delivery, Import, ImportResult, When, whole
from loadlint.snapshot.node import Node
from loadlint.text.content import Content, Span, once
from loadlint.text.paths import PROSE_ENDINGS, inside, locate, parent

# Imports can fan out without end where an agent sends a file once for each mention.
MAX_IMPORTS = 10_000
MAX_DETOURS = 1_000
MAX_MENTIONS = 20_000


class Mention(NamedTuple):
    path: str
    span: Span


class Imports(NamedTuple):
    """An agent's syntax for imports, and its rules for following them."""

    find: Callable[[Content], Sequence[Mention]]
    hops: int
    in_place: bool = False  # the text replaces the words; else it follows its importer
    on_failure: Literal["missing", "eaten"] = "missing"  # when an in-place import fails
    same: Literal["real", "path"] | None = "real"  # what counts as a repeat; cycles always stop
    # Behind a link, paths count from the target's folder: always, or in a file that a read brings.
    from_target: bool | Literal["on-read"] = False
    beyond: ImportResult = "outside"  # for a target outside the boundary
    drops: Callable[[Node], str] = lambda file: ""  # why a file is not taken
    read: Callable[[Node, When], Delivery] = whole  # what the agent makes of an imported file
    escape: str = ""  # how to keep words from being eaten, where backticks do not

    def at(self, when: When) -> "Imports":
        if self.from_target != "on-read":
            return self
        return self._replace(from_target=when == "on-read")

    def folder_of(self, file: Node) -> str:
        return parent(file.real if self.from_target else file.path)


@remembered
def attempts(
    environment: Environment, imports: Imports, host: Node, boundary: str, is_too_deep: bool
) -> list[Import]:
    """Judge each import in one file. Targets must lie inside `boundary`."""
    found = []
    for written, span in () if is_crowded(host.content) else imports.find(host.content):
        path = _resolve(environment, imports.folder_of(host), written)
        target = None if path is None else environment.look(path)
        outcome, detail = _judge(imports, target, boundary)
        if is_too_deep and (imports.in_place or outcome == "loaded"):
            outcome, detail = "too-deep", f"it follows {imports.hops} hops"
        elif imports.in_place and outcome != "loaded":
            outcome = imports.on_failure
        found.append(Import(host, span, written, path, outcome, detail))
    return found


@once
@once
def is_crowded(content: Content) -> bool:
    """Return True if the file may have too many imports or links to follow."""
    if len(content.text) <= MAX_MENTIONS:
        return False
    marks = ("@", "](", "{file:", *PROSE_ENDINGS)
    return max(map(content.text.lower().count, marks)) > MAX_MENTIONS


def _resolve(environment: Environment, folder: str, written: str) -> str | None:
    """Return the path that an import names. A project's file cannot name one outside it."""
    if not environment.home or not os.path.isabs(folder):
        return locate(folder, written)
    if written.startswith("~/"):
        return posixpath.normpath(environment.home.place(written[2:]))
    return posixpath.normpath(posixpath.join(folder, written))


def _judge(imports: Imports, target: Node | None, boundary: str) -> tuple[ImportResult, str]:
    if target is None:
        return "outside", ""
    if not target.is_file:
        return "missing", ""
    if reason := imports.drops(target):
        return "dropped", reason
    return ("loaded", "") if inside(target.real, boundary) else (imports.beyond, "")


def walk(
    environment: Environment, top: Node, attempts_in: Callable[[Node, int], Sequence[Import] | None]
) -> Iterator[tuple[Node, Import | None, Sequence[Import]]]:
    """Yield a file and its imports, depth first, as (file, import that led to it, its imports).

    `attempts_in(file, hops)` returns None for a file that the agent does not enter.
    """
    if (first := attempts_in(top, 0)) is None:
        return
    yield top, None, first
    unfinished = {top.path: iter(first)}  # a file that is among its own importers ends a cycle
    while unfinished:
        for attempt in next(reversed(unfinished.values())):
            if attempt.target and attempt.outcome == "loaded" and attempt.target not in unfinished:
                file = environment.look(attempt.target)
                if (own := attempts_in(file, len(unfinished))) is not None:
                    yield file, attempt, own
                    unfinished[file.path] = iter(own)
                    break
        else:
            unfinished.popitem()


def reachable(environment: Environment, imports: Imports, files: Sequence[Node]) -> Iterator[Node]:
    """Yield the files and all that they import, however deep, and from any launch folder.

    Targets that lead into a submodule or out of the project are among them.
    """
    for variant in dict.fromkeys([imports.at("start-up"), imports.at("on-read")]):
        yield from _reachable(environment, variant, files)


def included(environment: Environment, includes: Imports, file: Node) -> list[Node]:
    """Return what a file's includes name. No agent is known to follow them further."""
    found = attempts(environment, includes, file, "", False)
    return environment.present("", (each.target for each in found if each.target))


def _reachable(environment: Environment, imports: Imports, files: Sequence[Node]) -> Iterator[Node]:
    entered: set[tuple[str, str]] = set()
    detours: Counter[str] = Counter()
    tangled: list[Node] = []

    def attempts_in(file: Node, hops: int) -> Sequence[Import] | None:
        folder = imports.folder_of(file)
        if (file.real, folder) in entered:
            return None
        entered.add((file.real, folder))
        if not _may_import_something(environment, file, folder):
            return ()
        # Links to folders can spell one file in endless ways, each with imports of its own.
        if environment.look(folder).real != folder:
            detours[file.real] += 1
            if detours[file.real] > MAX_DETOURS:
                tangled.append(file._replace(content=Content(b"", "tangled")))
                return None
        return attempts(environment, imports, file, "", False)

    for top in files:
        for file, _, own in walk(environment, top, attempts_in):
            yield file
            targets = (environment.look(each.target) for each in own if each.target)
            yield from (target for target in targets if target.is_out_of_sight)
    yield from tangled


@once
def _mention_starts(content: Content) -> set[str]:
    if "@" not in content.text:
        return set()
    return set(re.findall(r"@(?<![A-Za-z0-9]@)([^\s/@]{1,2})", content.text))


def _may_import_something(environment: Environment, file: Node, folder: str) -> bool:
    """Return True if an `@` word begins like a name in the folder. This is cheaper than parsing."""
    starts = _mention_starts(file.content)
    # Listing all of a large tree is slow, so try the eager paths first.
    beginnings = (_beginnings(environment, folder, eager) for eager in (True, False))
    return bool(starts) and any(
        start[:2] in known or start[:1] in known or "\\" in start
        for known in beginnings
        for start in starts
    )


@remembered
def _beginnings(environment: Environment, folder: str, eager: bool) -> set[str]:
    return {name[:2] for name in environment.children(folder, eager=eager)} | {"."}
