"""All the text that could enter a prompt, whichever agents are selected and whatever is skipped.

The invariant: every byte that a model delivers, or would deliver if it could be read, is in
`ScanTargets.files` or named by `ScanTargets.gaps`.
"""

from collections.abc import Callable, Iterable, Set
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from loadlint.agents import all_agents
from loadlint.loading.environment import Environment
from loadlint.loading.imports import included, is_crowded, reachable
from loadlint.project.inventory import Inventory, is_too_deep
from loadlint.project.named_pages import NamedPages
from loadlint.project.prompt_files import as_sent, prompt_files, prompt_lines, skill_pages
from loadlint.snapshot.node import Node, by_real
from loadlint.text.paths import parent, upwards
from loadlint.text.settings import is_beyond_limits
from loadlint.text.split_pages import origin_of


class Exposure(IntEnum):
    """How readily a text gets into a prompt."""

    SAMPLE_PAGE = 0  # only skipped files name it
    SAMPLE = 1  # it is a skipped file, or only such files bring it in
    PAGE = 2  # an agent opens it only if it follows a link or a name
    LOADED = 3
    LOADED_AT_ROOT = 4

    @property
    def is_page(self) -> bool:
        return self in (Exposure.SAMPLE_PAGE, Exposure.PAGE)


class UnreadFile(NamedTuple):
    """Text that loadlint cannot read."""

    file: Node
    cause: str
    is_page: bool = False  # an agent opens it only if it follows a link


class _Found(NamedTuple):
    files: list[Node]
    settings: list[Node]
    pages: list[Node]


class ScanTargets:
    """The files that the security rules scan, and those that they cannot read."""

    def __init__(self, environment: Environment, inventory: Inventory) -> None:
        self._environment, self._inventory = environment, inventory
        self._named = NamedPages(environment)

    @cached_property
    def _everything(self) -> _Found:
        return self._gather(lambda file: True)

    @property
    def under_every_path(self) -> list[Node]:
        """The files, settings and pages, each once for every path that leads to it."""
        return [file for files in self._everything for file in files]

    def starting_in(self, paths: Set[str]) -> list[Node]:
        """Return what the files and settings in some folders bring in, wherever that lies."""
        found = self._gather(lambda file: not paths.isdisjoint(upwards(file.path)))
        return [file for files in found for file in files]

    def _gather(self, is_start: Callable[[Node], bool]) -> _Found:
        environment, inventory = self._environment, self._inventory

        def within(files: Iterable[Node]) -> list[Node]:
            return list(filter(is_start, files))

        skills = within(inventory.skills())
        files = list(skills)
        settings: list[Node] = []
        for file, is_settings in prompt_files(environment):
            (settings if is_settings else files).extend(within([file]))
        files += skill_pages(environment, {parent(file.path) for file in skills})
        for agent in all_agents():
            configs = within(found.file for found in inventory.settings(agent))
            named = set(agent.settings.names(environment, configs)) if configs else set()
            own = [c for c in inventory.files(agent) if is_start(c.file) or c.declared in named]
            if imports := agent.loader.imports:
                hosts = [c.file for c in own if "@" in c.file.content.text]
                files += reachable(environment, imports, hosts)
            for file, _, declared in own:
                files.append(file)
                if declared.includes and declared.includes.find(file.content):
                    files += included(environment, declared.includes, file)
            files += within(each.candidate.file for each in inventory.misplaced_files(agent))
            settings += configs
        files = list(dict.fromkeys(files + within(inventory.closed_folders())))
        files += self.split_from(files)
        pages = self._named.named_in(files)
        return _Found(files, settings, pages + self._named.linked_in(pages))

    def split_from(self, files: list[Node]) -> list[Node]:
        """Return the pages that `lint split` made of the files. They count as their text."""
        return [page for page in self._named.linked_in(files) if origin_of(page.real, page.content)]

    def exposure(self, file: Node) -> Exposure:
        return self._exposures.get(file.real, Exposure.SAMPLE_PAGE)

    @cached_property
    def _exposures(self) -> dict[str, Exposure]:
        inventory, everything = self._inventory, self._everything
        skips = any(inventory.skips(file.path) for file in everything.files)
        live = self._gather(lambda file: not inventory.skips(file.path)) if skips else everything
        ranked = {
            Exposure.SAMPLE: everything.files + everything.settings,
            Exposure.PAGE: live.pages,
            Exposure.LOADED: live.files + live.settings,
            Exposure.LOADED_AT_ROOT: self._at_root(),
        }
        return {file.real: rank for rank, files in ranked.items() for file in files}

    def _at_root(self) -> list[Node]:
        found: list[Node] = []
        for agent in all_agents():
            own = [each.file for each in self._inventory.files(agent) if not each.folder]
            imports = agent.loader.imports
            found += reachable(self._environment, imports, own) if imports else own
        return found + self.split_from(found)

    @cached_property
    def files(self) -> list[Node]:
        """Each real file once. Prompts in JSON or TOML are decoded, as the model gets them."""
        files, settings, pages = self._everything
        sent = {file.real: as_sent(file) for file in by_real([*pages, *files])}
        for file in by_real(settings):
            if file.real not in sent and not _gap_in(file):
                sent[file.real] = file._replace(content=prompt_lines(file.content))
        return [file for _, file in sorted(sent.items())]

    @cached_property
    def gaps(self) -> list[UnreadFile]:
        files, settings, pages = self._everything
        tree = self._environment.tree
        found = [UnreadFile(f, f.content.unreadable, True) for f in pages if f.content.unreadable]
        found += (UnreadFile(file, file.kind) for file in files + settings if file.is_out_of_sight)
        found += (UnreadFile(file, why) for file in files if (why := file.content.unreadable))
        found += (UnreadFile(file, cause) for file in settings if (cause := _gap_in(file)))
        found += (UnreadFile(file, "crowded") for file in files if is_crowded(file.content))
        deep = sorted((file for file in files if is_too_deep(file.path)), key=lambda f: len(f.path))
        found += (UnreadFile(file, "too-deep") for file in deep[:1])
        closed = (folder for folder in tree.unlisted if not tree.ignores(folder + "/"))
        found += (UnreadFile(tree.look(folder), "unlisted") for folder in closed)
        return [gap for _, gap in sorted({gap.file.real: gap for gap in found}.items())]


def _gap_in(settings: Node) -> str | None:
    content = settings.content
    return content.unreadable or ("settings" if is_beyond_limits(content) else None)
