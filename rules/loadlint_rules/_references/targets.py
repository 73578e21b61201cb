"""The scripts and targets that a command may run, today and in the past."""

import re
from functools import cache
from typing import NamedTuple

from loadlint.project.project import Project
from loadlint.snapshot.history import Removal
from loadlint.snapshot.node import Node
from loadlint.text.content import EMPTY, Content, once
from loadlint.text.paths import join, name_of, parent, upwards
from loadlint.text.settings import Parsed, read_json
from loadlint_rules._references.places import readings
from loadlint_rules._references.spotting import Command

PACKAGE = "package.json"
MOST_MANIFESTS = 10  # whose past is searched, besides those above the text
MANIFESTS = {
    "make": ("Makefile", "makefile", "GNUmakefile"),
    "just": ("justfile", "Justfile", ".justfile"),
}
PARTS = {"make": ".mk", "just": ".just"}  # the ending of the files that a manifest includes


class Missing(NamedTuple):
    """A command whose target no manifest has."""

    manifest: str
    removal: Removal | None
    is_near: bool = True  # the command names the manifest's folder, or the text stands below it
    workspace: str = ""  # its name, if that is what went


@once
def _scripts(content: Content) -> set[str]:
    return set(Parsed(read_json(content).get("scripts")).table)


def _is_dependency(content: Content, name: str) -> bool:
    """`pnpm vite` runs a tool if no script has that name."""
    return any(read_json(content).get(key, name) for key in ("dependencies", "devDependencies"))


@once
def _rules(content: Content) -> set[str]:
    heads = re.findall(r"(?m)^(?:alias |mod\?? |@)?(\w[^:\n]*)(?::|$)", content.text)
    return {word for head in heads for word in head.split()}


def _defines(content: Content, path: str, name: str) -> bool:
    if name_of(path) == PACKAGE:
        return name in _scripts(content)
    patterns = (each.split("%", 1) for each in _rules(content) if "%" in each)
    return name in _rules(content) or any(
        name.startswith(a) and name.endswith(b) for a, b in patterns
    )


class Targets:
    def __init__(self, project: Project) -> None:
        self._tree = project.tree
        self._everywhere = cache(self._find_manifests)
        self._former_workspace = cache(self._find_workspace)
        self._missing_from = cache(self._look_up)

    def _find_manifests(self, tool: str) -> list[str]:
        if tool not in MANIFESTS:
            return list(self._tree.files_named(PACKAGE))
        endings = (*MANIFESTS[tool], PARTS[tool])
        return [p for p in self._tree.paths if p.endswith(endings) or "Makefile." in p]

    def has(self, file: Node, command: Command) -> bool:
        return any(self._has(path, command.name) for path in self._near(file, command))

    def missing(self, file: Node, command: Command) -> Missing | None:
        """Return None if the target may exist elsewhere, or if loadlint cannot tell where."""
        tool, name, where, _ = command
        near = tuple(self._near(file, command))
        is_exact = bool(where) and tool not in MANIFESTS
        if not near:
            return self._former_workspace(where) if is_exact else None
        return self._missing_from(tool, name, near, is_exact)

    def _find_workspace(self, where: str) -> Missing | None:
        """Look for the package in a folder of its name, beside those that there are today."""
        history, homes = self._tree.history(), {parent(parent(p)) for p in self._everywhere("npm")}
        folders = [
            where,
            *(join(home, name_of(where)) for home in sorted(homes | {"packages", "apps"})),
        ]
        for path in (join(folder, PACKAGE) for folder in folders[:MOST_MANIFESTS]):

            def had_it(commit: str, path: str = path) -> bool:
                content = history.content(commit, path)
                name = str(read_json(content).get("name")) if content else None
                return name is not None and where in (name, name_of(name), parent(path))

            if re.fullmatch(r"@?\w[\w./-]*", where) and (removal := history.search(had_it)):
                return Missing(path, removal, workspace=where)
        return None

    def _near(self, file: Node, command: Command) -> list[str]:
        tool, _, where, _ = command
        folders = self._workspace(file, tool, where) if where else upwards(parent(file.real))
        return [join(folder, name) for folder in folders for name in MANIFESTS.get(tool, [PACKAGE])]

    def _has(self, path: str, name: str) -> bool:
        if not self._tree.holds(path):
            return False
        content = self._tree.look(path).content
        return _defines(content, path, name) or (
            path.endswith(PACKAGE) and _is_dependency(content, name)
        )

    def _workspace(self, file: Node, tool: str, where: str) -> list[str]:
        if folders := [path for path in readings(file, where) if self._tree.holds(path)]:
            return folders
        packages = [] if tool in MANIFESTS else self._everywhere(tool)
        named = (
            (path, str(read_json(self._tree.look(path).content).get("name"))) for path in packages
        )
        return [parent(path) for path, name in named if where in (name, name_of(name))]

    def _look_up(
        self, tool: str, name: str, near: tuple[str, ...], is_exact: bool
    ) -> Missing | None:
        # Without a flag that names the workspace, the text may have sent the reader to any.
        others = [] if is_exact else self._everywhere(tool)
        if any(self._has(path, name) for path in others):
            return None
        history = self._tree.history()
        for path in dict.fromkeys([*near, *others[:MOST_MANIFESTS]]):

            def had_it(commit: str, path: str = path) -> bool:
                content = history.content(commit, path)
                return content is not None and _defines(content, path, name)

            if (self._tree.holds(path) or history.removals([path])) and (
                removal := history.search(had_it)
            ):
                then = history.content(removal.before, path) or EMPTY
                # `pnpm tsc` goes on working when a script that only ran tsc is removed.
                is_tool = tool != "npm" and f"{read_json(then).get('scripts', name)} ".startswith(
                    f"{name} "
                )
                return None if is_tool else Missing(path, removal, path in near)
        return next((Missing(path, None) for path in near if self._tree.holds(path)), None)
