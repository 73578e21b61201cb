"""The capabilities in a project's files, for every known agent.

Neither the choice of agents nor `exclude` narrows them, since a change could edit those too.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from loadlint.agents import all_agents
from loadlint.loading.agent import Agent
from loadlint.loading.capabilities.capability import Capability, CapabilityFile, Include, Risk
from loadlint.loading.capabilities.reading import Reading, read, span_of
from loadlint.loading.environment import Environment
from loadlint.loading.files import File
from loadlint.project.inventory import Inventory
from loadlint.snapshot.node import Node
from loadlint.text.addresses import without_secrets
from loadlint.text.content import Span
from loadlint.text.paths import locate
from loadlint.text.shell import runs_a_download


class Holder(NamedTuple):
    """A file from which some agents take capabilities."""

    file: Node
    folder: str  # the project, plugin or skill that it belongs to
    declared: CapabilityFile
    agents: tuple[Agent, ...]

    @property
    def reading(self) -> Reading:
        return Reading() if self.declared.code else read(self.file.content, self.declared)


class Grant(NamedTuple):
    """A capability, with the file that gives it."""

    capability: Capability
    file: Node
    holder: Holder  # for a script, the file that runs or holds it

    @property
    def span(self) -> Span:
        return span_of(self.file.content, self.capability)

    @property
    def line(self) -> int:
        return self.file.content.line_of(self.span.start)

    @property
    def detail(self) -> str:
        """The command or the rule, on one line and without credentials."""
        lines = without_secrets(self.capability.detail).replace("\\\n", " ").splitlines()
        return re.sub(r"[ \t]+", " ", " ; ".join(filter(None, map(str.strip, lines))))

    @property
    def label(self) -> str:
        return without_secrets(self.capability.label)

    @property
    def text(self) -> str:
        return ": ".join(filter(None, [self.label, self.detail]))

    @property
    def risk(self) -> Risk | None:
        is_download = any(map(runs_a_download, self.capability.commands))
        return "download" if is_download else self.capability.risk


def holders_in(
    environment: Environment, inventory: Inventory, in_use: list[Agent], *, with_code: bool
) -> list[Holder]:
    """Find the files. Without `with_code`, those that are programs are not even looked for."""
    pending = [
        Holder(file, folder, declared, (agent,))
        for agent in all_agents()
        for declared in agent.capabilities
        if (with_code or not declared.code) and (not declared.needs_sign or agent in in_use)
        for file, folder, _ in inventory.matches(File(declared.pattern))
        if not inventory.is_sample_folder(folder)
    ]
    found = {}
    for holder in pending:
        key = (holder.file.real, holder.folder, id(holder.declared.keys), holder.agents[0].name)
        if holder.file.is_file and key not in found:
            found[key] = holder
            includes = [each for each in holder.reading.found if isinstance(each, Include)]
            for include in (*map(Include, holder.declared.beside), *includes):
                if with_code or not include.file.code:
                    pending += _included(environment, holder, include)
    return list(found.values())


def _included(environment: Environment, holder: Holder, include: Include) -> Iterator[Holder]:
    folder = locate(holder.folder, include.folder or ".")
    written = re.sub(r"^\$\{\w+\}/", "", include.file.pattern)
    if folder is not None and (pattern := locate(folder, written)):
        for file in environment.find_files("", pattern):
            yield Holder(file, folder, include.file, holder.agents)


def grants_in(holders: list[Holder], in_use: list[Agent]) -> list[Grant]:
    """Return each capability once. Of the agents that take it, those in use are named."""
    found: dict[object, Grant] = {}
    for holder in holders:
        file, kind = holder.file, holder.declared.code
        itself = [Capability(kind, "", file.real, file.content.data)] if kind else []
        for each in (*itself, *holder.reading.found):
            if isinstance(each, Capability):
                key = (file.real, each.kind, each.label, each.detail, each.at)
                first = found.get(key, Grant(each, file, holder._replace(agents=())))
                if holder.agents[0] not in first.holder.agents:
                    agents = (*first.holder.agents, *holder.agents)
                    found[key] = first._replace(holder=first.holder._replace(agents=agents))

    def for_those_in_use(grant: Grant) -> Grant:
        agents = grant.holder.agents
        named = tuple(agent for agent in agents if agent in in_use) or agents[:1]
        # A skill in one agent's own folder is not for the others, whoever knows its keys.
        top = grant.file.path.partition("/")[0]
        owners = [agent for agent in all_agents() if top in agent.folders]
        if grant.holder.declared.is_page and not any(agent in owners for agent in named):
            named = tuple(owner for owner in owners if owner.skills.searches)[:1] or named
        return grant._replace(holder=grant.holder._replace(agents=named))

    return sorted(map(for_those_in_use, found.values()), key=lambda grant: grant.file.real)
