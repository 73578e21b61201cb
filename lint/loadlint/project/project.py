"""Which agents and launches matter for a tree, and what the models predict for them."""

from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cached_property

from loadlint.agents import all_agents
from loadlint.loading.agent import Agent
from loadlint.loading.environment import Environment
from loadlint.loading.files import Audit, Fault, Role
from loadlint.loading.plan import Launch
from loadlint.project.capabilities import Grant, Holder, grants_in, holders_in
from loadlint.project.generated import Generators
from loadlint.project.inventory import Candidate, Inventory
from loadlint.project.runs import FileOutcome, FileOutcomes, Run, outcomes_in
from loadlint.project.scan_targets import ScanTargets
from loadlint.snapshot.base import Snapshot
from loadlint.snapshot.listed import edited
from loadlint.snapshot.node import Edit, Node, by_real
from loadlint.text.paths import PROSE_ENDINGS, join, parent
from loadlint.text.settings import is_beyond_limits
from loadlint.text.split_pages import origin_of


class Project:
    """A tree with its agents and their runs. Each fact is worked out once, on first use."""

    def __init__(self, environment: Environment, chosen: Sequence[str] | None = None) -> None:
        """`chosen` names the agents to check; without it the config does, or the tree."""
        self.environment = environment
        self.tree = environment.tree
        self.config = environment.config
        self.look = environment.look
        self.inventory = Inventory(environment)
        self.generators = Generators(environment)
        self.chosen = chosen or self.config.agents
        # Real paths whose text is as in the base of `--since`, and need not be scanned again.
        self.unchanged_paths: Set[str] = frozenset()
        # The lines of the config's `ignore` entries that match nothing here. Where several
        # repositories share the config, only those in `unused_everywhere` are reported.
        self.unused_ignores: Set[int] = frozenset()
        self.unused_everywhere: Set[int] | None = None
        self._runs: dict[str, list[Run]] = {}

    def with_tree(self, tree: Snapshot) -> "Project":
        return Project(Environment(tree, self.config, self.environment.home), self.chosen)

    def after(self, edits: Iterable[Edit]) -> "Project":
        """Return the project as it would be after some edits. Nothing is written."""
        return self.with_tree(edited(self.tree, edits))

    @cached_property
    def _named_or_seen(self) -> set[str]:
        if self.chosen:
            return set(self.chosen)
        return {agent.name for agent in all_agents() if self.inventory.shows_use_of(agent)}

    @cached_property
    def agents(self) -> list[Agent]:
        """The agents that findings, helps and edits are for."""
        return [
            agent
            for agent in all_agents()
            if agent.name in self._named_or_seen
            or (self._presumes(agent) and (agent.assumed == "error" or not self.is_assumed(agent)))
        ]

    @cached_property
    def unlikely_agents(self) -> list[Agent]:
        """The agents that probably nobody here runs. No remedy is planned for their sake."""
        return [a for a in all_agents() if self._presumes(a) and a not in self.agents]

    def _presumes(self, agent: Agent) -> bool:
        return bool(agent.assumed) and not self.chosen

    def is_assumed(self, agent: Agent) -> bool:
        """Return True if nothing shows that anyone here runs the agent."""
        return agent.name not in self._named_or_seen and agent.name not in self.config.tuning

    def launches(self, agent: Agent) -> list[Launch]:
        """Return a root launch that reads in every folder with a file, and a launch in each."""
        found = self.inventory.files(agent) + self.inventory.settings(agent)
        folders = sorted({each.folder for each in found if self.inventory.counts(each)} - {""})
        return [Launch("", tuple(folder + "/" for folder in folders)), *map(Launch, folders)]

    def run(self, agent: Agent, launch: Launch) -> Run:
        return Run(self.environment, agent, launch)

    def runs_of(self, agent: Agent) -> list[Run]:
        if agent.name not in self._runs:
            self._runs[agent.name] = [self.run(agent, launch) for launch in self.launches(agent)]
        return self._runs[agent.name]

    @cached_property
    def runs(self) -> list[Run]:
        return [run for agent in self.agents for run in self.runs_of(agent)]

    def exempt_runs(self, agent: Agent) -> list[Run]:
        """Return the runs for the people to whom the committed settings do not apply."""
        if not agent.settings.exempt or not self.inventory.settings(agent):
            return []
        options = {**self.environment.options(agent.name), **agent.settings.exempt[1]}
        config = self.config._replace(tuning={**self.config.tuning, agent.name: options})
        return Project(Environment(self.tree, config, self.environment.home)).runs_of(agent)

    @cached_property
    def outcomes(self) -> FileOutcomes:
        return self._outcomes_of(self.agents)

    @cached_property
    def unlikely_outcomes(self) -> FileOutcomes:
        return self._outcomes_of(self.unlikely_agents)

    def _outcomes_of(self, agents: list[Agent]) -> FileOutcomes:
        return FileOutcomes(e for agent in agents for e in outcomes_in(self.runs_of(agent)))

    def readers(self, file: Node) -> tuple[str, ...]:
        """Name the checked agents that look at a path, or at the file that it was split from."""
        origin = origin_of(file.real, file.content)
        return names(agents_of(self.outcomes.at(self.look(origin) if origin else file)))

    @cached_property
    def _counted(self) -> dict[str, Candidate]:
        found = (each for agent in self.agents for each in self.inventory.files(agent))
        return dict(sorted({c.file.path: c for c in found if self.inventory.counts(c)}.items()))

    @cached_property
    def candidates(self) -> list[Node]:
        """The checked agents' files and broken links, without the skipped ones."""
        return [each.file for each in self._counted.values()]

    def role_of(self, file: Node) -> Role | None:
        return self._counted[file.path].declared.role if file.path in self._counted else None

    @cached_property
    def guides(self) -> dict[str, list[Node]]:
        """Map each folder to its guides that are not blank, for any known agent."""
        found: dict[str, dict[str, Node]] = {}
        for each in (each for agent in all_agents() for each in self.inventory.files(agent)):
            has_text = each.file.is_file and not each.file.content.blank
            if each.declared.role == "instructions" and has_text and self.inventory.counts(each):
                found.setdefault(each.folder, {})[each.file.path] = each.file
        return {folder: list(files.values()) for folder, files in found.items()}

    def with_role(self, role: Role) -> Iterator[Node]:
        """Yield the readable candidates that have a role."""
        files = (file for file in self.candidates if self.role_of(file) == role)
        return (file for file in files if file.is_file and not file.content.unreadable)

    def main_file_beside(self, file: Node, agent: Agent) -> Node:
        return self.look(join(parent(file.path), agent.main.pattern))

    @cached_property
    def skipped(self) -> list[str]:
        paths = {each.file.path for agent in self.agents for each in self.inventory.files(agent)}
        return sorted(filter(self.inventory.skips, paths))

    @cached_property
    def texts(self) -> list[Node]:
        """The readable candidates and the prose that they import, each real file once."""
        sent = (outcome.delivery for outcome in self.outcomes.with_fate("loaded", "cut"))
        prose = (each.file for each in sent if each.importer and is_prose(each.file))
        files = by_real([*self.candidates, *prose])
        return [file for file in files if not file.content.unreadable]

    @cached_property
    def split_pages(self) -> list[Node]:
        """The pages to which `lint split` has moved text from `texts`."""
        loaded = {file.real for file in self.texts}
        return [
            p for p in by_real(self.scan_targets.split_from(self.texts)) if p.real not in loaded
        ]

    @cached_property
    def scan_targets(self) -> ScanTargets:
        return ScanTargets(self.environment, self.inventory)

    @cached_property
    def loadable(self) -> list[Node]:
        """Every regular file that could enter a prompt, whatever is selected or skipped."""
        return [file for file in self.scan_targets.files if file.real not in self.unchanged_paths]

    @cached_property
    def holders(self) -> list[Holder]:
        """The settings and pages that give capabilities."""
        return holders_in(self.environment, self.inventory, self.agents, with_code=False)

    @cached_property
    def holders_with_code(self) -> list[Holder]:
        """The same, and the programs that an agent runs because of where they lie."""
        return holders_in(self.environment, self.inventory, self.agents, with_code=True)

    @cached_property
    def grants(self) -> list[Grant]:
        return grants_in(self.holders, self.agents)

    @cached_property
    def grants_with_code(self) -> list[Grant]:
        return grants_in(self.holders_with_code, self.agents)

    def setting_faults(self) -> Iterator[tuple[Agent, Node, Fault]]:
        for agent in self.agents:
            # `unchecked-file` reports the settings that are beyond our parsers' limits.
            found = self.inventory.settings(agent)
            parsed = (each for each in found if not is_beyond_limits(each.file.content))
            yield from self._audit(agent, [(each, agent.settings.audit) for each in parsed])

    def scope_faults(self) -> Iterator[tuple[Agent, Node, Fault]]:
        for agent in self.agents:
            scopes = ((each, each.declared.scope) for each in self.inventory.files(agent))
            yield from self._audit(agent, [(each, scope.audit) for each, scope in scopes if scope])

    def _audit(
        self, agent: Agent, found: list[tuple[Candidate, Audit]]
    ) -> Iterator[tuple[Agent, Node, Fault]]:
        audits = {each.file: audit for each, audit in found if self.inventory.counts(each)}
        for file in by_real(audits):
            if not file.content.unreadable:
                yield from ((agent, file, fault) for fault in audits[file](self.environment, file))


def is_prose(file: Node) -> bool:
    return file.real.lower().endswith(PROSE_ENDINGS)


def agents_of(outcomes: Iterable[FileOutcome]) -> list[Agent]:
    present = {outcome.agent.name for outcome in outcomes}
    return [agent for agent in all_agents() if agent.name in present]


def names(agents: Iterable[Agent]) -> tuple[str, ...]:
    present = {agent.name for agent in agents}
    return tuple(agent.name for agent in all_agents() if agent.name in present)
