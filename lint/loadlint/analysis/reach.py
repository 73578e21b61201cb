"""All the text that could enter a prompt, whichever agents are selected and whatever is skipped.

The invariant: every byte that a model delivers, or would deliver if it could be read, is in
`Reach.files` or named by `Reach.gaps`.
"""

import re
from collections.abc import Iterable, Set
from functools import cached_property
from typing import NamedTuple

from loadlint.agents import all_agents
from loadlint.analysis.inventory import Inventory
from loadlint.analysis.prompt_files import (
    PAGES,
    STRUCTURED,
    as_prose,
    prompt_files,
    prompt_lines,
    skill_pages,
)
from loadlint.loading.environment import Environment
from loadlint.loading.imports import included, is_crowded, reachable
from loadlint.snapshot.node import Node, by_real
from loadlint.text.content import Content, once
from loadlint.text.paths import locate, name_of, parent, upwards
from loadlint.text.settings import is_beyond_limits

LINK = r"\](?:\(\s*|:[ \t]*)(?:<([^<>\n]{1,500})>|([^\s()#?]{1,500}+))"
ENDING = r"\.(?:md[cx]?|markdown)(?![\w/])"


class Gap(NamedTuple):
    """Text that loadlint cannot read."""

    file: Node
    cause: str
    is_page: bool = False  # an agent opens it only if it follows a link


class _Found(NamedTuple):
    files: list[Node]
    settings: list[Node]
    pages: list[Node]


class Reach:
    def __init__(self, environment: Environment, inventory: Inventory) -> None:
        self._environment, self._inventory = environment, inventory

    @cached_property
    def _everything(self) -> _Found:
        return self._gather({""})

    def starting_in(self, paths: Set[str]) -> list[Node]:
        """Return what the files and settings in some folders bring in, wherever that lies."""
        return [file for files in self._gather(paths) for file in files]

    def _gather(self, paths: Set[str]) -> _Found:
        environment, inventory = self._environment, self._inventory

        def within(files: Iterable[Node]) -> list[Node]:
            return [f for f in files if "" in paths or not paths.isdisjoint(upwards(f.path))]

        skills = within(inventory.skills())
        files = list(skills)
        settings: list[Node] = []
        for file, is_settings in prompt_files(environment):
            (settings if is_settings else files).extend(within([file]))
        files += skill_pages(environment, {parent(file.path) for file in skills})
        for agent in all_agents():
            configs = within(found.file for found in inventory.settings(agent))
            named = set(agent.settings.names(environment, configs)) if configs else set()
            own = inventory.files(agent)
            if "" not in paths:
                own = [c for c in own if c.declared in named or within([c.file])]
            if imports := agent.loader.imports:
                hosts = [c.file for c in own if "@" in c.file.content.text]
                files += reachable(environment, imports, hosts)
            for file, _, declared in own:
                files.append(file)
                if declared.includes and declared.includes.find(file.content):
                    files += included(environment, declared.includes, file)
            files += within(stray.candidate.file for stray in inventory.strays(agent))
            settings += configs
        files = list(dict.fromkeys(files + within(inventory.closed_folders())))
        # Pages that a file names, and those that they link, as `lint split` moves links to pages.
        pages = self._named_in(files, loosely=True)
        return _Found(files, settings, pages + self._named_in(pages, loosely=False))

    def _named_in(self, files: list[Node], *, loosely: bool) -> list[Node]:
        paths: set[str] = set()
        for file in {file.path: file for file in files if file.is_file}.values():
            if is_crowded(file.content):
                continue
            for written in _links(file.content) | (_mentions(file.content) if loosely else set()):
                paths.update(self._readings(file, written))
        return [page for page in self._environment.present("", sorted(paths)) if page.is_file]

    def _readings(self, file: Node, written: str) -> set[str]:
        """A path may count from the file's folder, or from any above it."""
        tree = self._environment.tree
        is_listed = tree.shortlist.covers(name_of(written))
        if is_listed and name_of(written) not in self._page_names:
            return set()
        folders = {parent(file.path), *upwards(parent(file.real))}
        places = {path for folder in folders if (path := locate(folder, written.lstrip("/")))}
        # Any other place lies behind a link to a folder, and looking there lists the whole tree.
        return (places & tree.shortlisted.keys() if is_listed else set()) or places

    @cached_property
    def _page_names(self) -> set[str]:
        return set(map(name_of, self._environment.tree.shortlisted))

    @cached_property
    def files(self) -> list[Node]:
        """Each real file once. Prompts in JSON or TOML stand as the model gets them."""
        files, settings, pages = self._everything
        sent = {file.real: _as_sent(file) for file in by_real([*pages, *files])}
        for file in by_real(settings):
            if file.real not in sent and not _gap_in(file):
                sent[file.real] = file._replace(content=prompt_lines(file.content))
        return [file for _, file in sorted(sent.items())]

    @cached_property
    def gaps(self) -> list[Gap]:
        files, settings, pages = self._everything
        tree = self._environment.tree
        found = [Gap(f, f.content.unreadable, True) for f in pages if f.content.unreadable]
        found += (Gap(file, file.kind) for file in files + settings if file.is_out_of_sight)
        found += (Gap(file, file.content.unreadable) for file in files if file.content.unreadable)
        found += (Gap(file, cause) for file in settings if (cause := _gap_in(file)))
        found += (Gap(file, "crowded") for file in files if is_crowded(file.content))
        closed = (folder for folder in tree.unlisted if not tree.ignores(folder + "/"))
        found += (Gap(tree.look(folder), "unlisted") for folder in closed)
        return [gap for _, gap in sorted({gap.file.real: gap for gap in found}.items())]


def _gap_in(settings: Node) -> str | None:
    content = settings.content
    return content.unreadable or ("settings" if is_beyond_limits(content) else None)


def _as_sent(file: Node) -> Node:
    is_escaped = file.real.endswith(STRUCTURED[:3]) and "/." in "/" + file.path
    return file._replace(content=as_prose(file.content)) if is_escaped else file


@once
def _links(content: Content) -> set[str]:
    targets = {(one or other).partition("#")[0] for one, other in re.findall(LINK, content.text)}
    pages = {each.removeprefix("mdc:") for each in targets if each.lower().endswith(PAGES)}
    local = {page for page in pages if "://" not in page}
    if any("%" in page for page in local):
        from urllib.parse import unquote

        local = set(map(unquote, local))
    return local


@once
def _mentions(content: Content) -> set[str]:
    """Return the words that end as a page's name does. Each is read backwards from there."""
    text, word = content.text, re.compile(r"[\w./-]*")
    ends = (ending.end() for ending in re.finditer(ENDING, text))
    backwards = (word.match(text[max(end - 300, 0) : end][::-1]) for end in ends)
    return {found[0][::-1] for found in backwards if found}
