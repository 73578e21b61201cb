"""Translates the globs of a rule for other agents, and proves that they match the same files."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from loadlint.loading.agent import Agent
from loadlint.loading.files import File, Scope
from loadlint.losses.unmatched_globs import GlobSearch, expand_braces
from loadlint.project.project import Project
from loadlint.text import markdown
from loadlint.text.content import Content, line_ending
from loadlint.text.keys import entries
from loadlint.text.paths import below, inside, join

Reader = tuple[Agent, File]  # an agent, and the declaration by which it meets the rule


class CannotShareError(Exception):
    """The reason why a rule is left alone."""


class Translator:
    """Writes one front matter that gives every reader the scope that the rule has today."""

    def __init__(self, project: Project) -> None:
        self._search = GlobSearch(project.tree, is_bounded=False)
        self._matches = cache(self._find_matches)

    def _find_matches(self, scope: Scope, folder: str, globs: tuple[str, ...]) -> set[str]:
        base, test = _base(scope, folder), scope.matcher(globs)
        return {path for path in self._search.near(base, globs) if test(below(path, base))}

    def files(self, scope: Scope, folder: str, content: Content) -> set[str]:
        """Return the files of the tree that wake a rule."""
        return self._matches(scope, folder, scope.globs(content))

    def shared(
        self, content: Content, source: Scope, folder: str, readers: Sequence[Reader]
    ) -> Content:
        """Return the rule with the keys that its new readers need."""
        wanted, globs = self.files(source, folder, content), source.globs(content)
        for agent, declared in readers:
            scope = declared.scope
            assert scope and scope.write
            if not scope.globs(content) or self.files(scope, folder, content) != wanted:
                spelled = [self._spelled(glob, source, scope, folder, agent) for glob in globs]
                content = _with_keys(content, scope.write(list(dict.fromkeys(spelled))))
        # A key that one agent needs may mean something else to another.
        for agent, declared in readers:
            assert declared.scope
            is_scoped = declared.scope.globs(content)
            if not is_scoped or self.files(declared.scope, folder, content) != wanted:
                raise CannotShareError(f"no front matter gives {agent.title} the same scope")
        return content

    def _spelled(self, glob: str, source: Scope, target: Scope, folder: str, agent: Agent) -> str:
        """Of the spellings that match the same files today, take the best for files to come."""
        wanted = self._matches(source, folder, (glob,))
        probes = [join(_base(source, folder), path) for path in _probes(glob)]
        expected = list(map(_test(source, folder, glob), probes))

        def mistakes(spelling: str) -> int:
            found = map(_test(target, folder, spelling), probes)
            return sum(a != b for a, b in zip(found, expected, strict=True))

        spellings = list(_spellings(glob, _base(source, folder), _base(target, folder)))
        is_exact = spellings and not mistakes(spellings[0])
        for spelling in spellings if is_exact else sorted(spellings, key=mistakes):
            if self._matches(target, folder, (spelling,)) == wanted:
                return spelling
        raise CannotShareError(f"no glob of {agent.title} matches the same files as `{glob}`")


def _base(scope: Scope, folder: str) -> str:
    return "" if scope.from_root else folder


def _test(scope: Scope, folder: str, glob: str) -> Callable[[str], bool]:
    base, test = _base(scope, folder), scope.matcher([glob])
    return lambda path: inside(path, base) and test(below(path, base))


def _spellings(glob: str, source_base: str, target_base: str) -> Iterator[str]:
    """Dialects differ in whether a bare name matches at any depth, and a folder its files."""
    bare = re.sub(r"^\.?/", "", glob).rstrip("/")
    for start in (bare, f"**/{bare}", f"/{bare}"):
        for spelling in (start, f"{start}/**"):
            if source_base == target_base:
                yield spelling
            elif source_base:
                yield join(source_base, spelling.lstrip("/"))
            elif inside(spelling, target_base):
                yield below(spelling, target_base)


def _probes(glob: str) -> Iterator[str]:
    """Yield made-up paths on which the dialects may disagree."""
    sample = re.sub(r"^\.?/", "", expand_braces(glob)[0]).rstrip("/")
    for path in {re.sub(r"[*?]+", "x", sample.replace("**/", deep)) for deep in ("", "a/b/")}:
        yield from (path, f"up/{path}", *([] if "." in path[-6:] else [f"{path}/down.x"]))


def _with_keys(content: Content, keys: dict[str, str]) -> Content:
    """Add the keys that the front matter lacks. One that it has belongs to another agent."""
    matter = markdown.front_matter(content)
    if not matter:
        raise CannotShareError("its front matter is not in the usual form")
    text = matter.text.replace("\r\n", "\n")
    present = dict(entries(text))
    added = "".join(f"{key}:{value}\n" for key, value in keys.items() if key not in present)
    # A formatter may hold the project to the quotes that the file has.
    if re.search(r"(?m)[:-] +\[?'", text) and not re.search(r"['\\]", added):
        added = added.replace('"', "'")
    text += added
    start = content.text.index("\n") + 1
    text = text.replace("\n", line_ending(content.text))
    return Content(
        (content.text[:start] + text + content.text[start + len(matter.text) :]).encode()
    )
