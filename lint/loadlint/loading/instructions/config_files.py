"""Config files whose `instructions` key lists further files, as OpenCode and its forks read it."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from loadlint.loading.environment import Environment, remembered
from loadlint.loading.files import Fault, File, Search
from loadlint.loading.instructions.loader import Loader
from loadlint.snapshot.node import Node
from loadlint.text.globs import is_literal, matcher
from loadlint.text.paths import inside, join, locate, parent, upwards
from loadlint.text.settings import error_span, read_jsonc, strings


class Configs(NamedTuple):
    """An agent's config files. `apply`, `named_files` and `audit` are made for `Settings`."""

    title: str
    home: str  # the folder of the user's own configs
    names: tuple[str, ...]
    inner: tuple[str, ...]  # the configs inside the agent's own folder
    listed: File = File("")  # how a listed file is read
    is_strict: bool = True  # a broken config stops the program; else it is passed over

    def apply(self, environment: Environment, loader: Loader, folder: str) -> Loader | str:
        walk = upwards(folder, environment.git_root(folder) or "")
        outer = [*environment.home_path(self.home), *reversed(walk)]
        configs = [file for place in outer for file in environment.present(place, self.names)]
        configs += [file for place in walk for file in environment.present(place, self.inner)]
        for config in configs:
            if self.is_strict and (error := _error(config)):
                return f"{environment.show(config.path)}: {error}"
        entries = (entry for config in configs for entry in _entries(config))
        files = (self.listed._replace(pattern=entry, find=_listed) for entry in entries)
        listed = (Search("chain", [file], order="up") for file in files)
        return loader._replace(searches=[*loader.searches, *listed])

    def named_files(self, environment: Environment, configs: Sequence[Node]) -> Iterator[File]:
        for config in configs:
            for entry in _entries(config):
                found = _matches_anywhere(environment, self._folder_of(config), entry)
                yield from (self.listed._replace(pattern="/" + file.path) for file in found)

    def audit(self, environment: Environment, file: Node) -> Iterator[Fault]:
        parsed, folder = read_jsonc(file.content), self._folder_of(file)
        if error := _error(file):
            place = error_span(file.content, parsed) if parsed.error else "instructions"
            outcome = "refuses to start" if self.is_strict else "passes over this config"
            yield Fault(place, f"{self.title} {outcome}: {error}", "mend the config")
        for entry in _entries(file):
            path = locate(folder, entry)
            is_unmatched = not _matches_anywhere(environment, folder, entry)
            if path and is_unmatched and not environment.tree.ignores(path):
                message = f"{self.title} finds no file for the instructions entry `{entry}`"
                remedy = "write the path from the project root, or remove the entry"
                yield Fault(entry, message, remedy)

    def _folder_of(self, config: Node) -> str:
        folder = parent(config.path)
        return parent(folder) if config.path.endswith(self.inner) else folder


def _error(config: Node) -> str | None:
    if config.content.blank:
        return None
    parsed = read_jsonc(config.content)
    listed = parsed.table.get("instructions", [])
    return parsed.error if listed == strings(listed) else "instructions must be a list of strings"


def _entries(config: Node) -> list[str]:
    if config.content.blank or _error(config):
        return []
    entries = strings(read_jsonc(config.content).get("instructions"))
    return [entry for entry in entries if not entry.startswith(("http://", "https://"))]


def _listed(environment: Environment, folder: str, entry: str) -> list[Node]:
    if not entry.startswith(("/", "~/")):
        return _glob(environment, glob) if (glob := locate(folder, entry)) else []
    if not environment.home:
        return []
    path = environment.home.place(entry[2:]) if entry[0] == "~" else entry
    folder, pattern = os.path.split(path)
    # A project cannot make loadlint read the machine.
    if not inside(folder, environment.home.folder):
        return []
    files = environment.present(folder, filter(matcher(pattern), environment.children(folder)))
    return [file for file in files if file.is_file]


@remembered
def _glob(environment: Environment, pattern: str) -> list[Node]:
    """Match on the tree itself, since the agent also looks into ignored folders."""
    parts = pattern.split("/")
    fixed = len(list(takewhile(is_literal, parts[:-1])))
    depth = None if "**" in pattern else len(parts) - fixed
    paths: Iterable[str] = [pattern]
    if not is_literal(pattern) and not environment.look(pattern).is_file:
        eager = environment.tree.eager_paths.covers(re.sub(r"(?s)^.*}", "*", pattern))
        everything = environment.tree.paths_below("/".join(parts[:fixed]), depth, eager)
        paths = filter(matcher(pattern), everything)
    return [file for file in map(environment.look, sorted(paths)) if file.is_file]


def _matches_anywhere(environment: Environment, folder: str, entry: str) -> list[Node]:
    """Return the files that an entry matches from any launch, above or below its config."""
    if entry.startswith(("/", "~/")):
        return []
    above = [file for up in upwards(folder) for file in _listed(environment, up, entry)]
    inner = locate("", entry)
    return above + _glob(environment, join(folder, f"**/{inner}")) if inner else above
