"""Finds the rules and guides that some agents in use get, and others do not."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from functools import cache, cached_property
from typing import NamedTuple

from loadlint.loading.agent import Agent
from loadlint.loading.files import File
from loadlint.loading.instructions.scopes import EVERYTHING, plain_keys, plain_values
from loadlint.losses.copies import copies, rule_name, statements
from loadlint.losses.retold import retells
from loadlint.losses.shadowed import only_points_to
from loadlint.losses.unmatched_globs import unmatched_globs
from loadlint.project.inventory import Candidate
from loadlint.project.project import Project
from loadlint.project.readers import by_most_readers, receivers
from loadlint.project.runs import ARRIVING
from loadlint.snapshot.node import Node
from loadlint.text.content import Content, line_set, once
from loadlint.text.paths import below, name_of, parent, upwards
from loadlint.text.split_pages import pages_of
from loadlint.text.tokens import tokens_in

SHORT = 500  # tokens; less of a guide is an addition for one agent
SCOPE_KEYS = ("paths", "globs", "applyTo", "fileMatchPattern")
# The line that tells an agent without scopes where a scoped rule is.
SIGNPOST = "- Before you work on {globs}, read `{path}`."


class UnsharedRule(NamedTuple):
    """A rule that some agents lack."""

    file: Node
    folder: str  # the one that it instructs
    declared: File
    name: str
    globs: tuple[str, ...]  # none for a rule that always loads
    holders: list[Agent]
    lackers: list[Agent]
    twins: list[Candidate]  # the rules of the same name or text in other agents' folders


class UnsharedGuide(NamedTuple):
    """A guide that holds most of a folder's text, and that some agents lack."""

    file: Node
    folder: str
    lackers: list[Agent]
    tokens: int  # the most that one of them lacks


def rule_folder_of(project: Project, agent: Agent) -> File | None:
    """Return the place where the agent can take a scoped rule through a link, if it has one."""
    usable = [file for file in agent.loader.files if file.scope and file.scope.write]
    usable = [file for file in usable if "*" in file.pattern]
    return next((f for f in usable if project.inventory.matches(f)), next(iter(usable), None))


class Audience:
    """What each checked agent receives, by any route and at any time."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.lines = cache(self._lines)
        self._named = cache(self._find_named)

    @cached_property
    def _files(self) -> dict[str, dict[str, Node]]:
        found: dict[str, dict[str, Node]] = defaultdict(dict)
        for outcome in self._project.outcomes.with_fate(*ARRIVING):
            found[outcome.agent.name][outcome.delivery.file.real] = outcome.delivery.file
        return found

    def files(self, agent: Agent) -> list[Node]:
        return list(self._files[agent.name].values())

    def _lines(self, agent: str) -> Set[str]:
        files = self._files[agent].values()
        pages = (path for file in files for path in pages_of(file.real, file.content))
        contents = {file.content for file in (*files, *map(self._project.look, pages))}
        return frozenset().union(*map(line_set, contents))

    def lacking(self, agent: Agent, file: Node) -> int:
        """Count the bytes of the file's statements that never reach the agent."""
        if file.real in self._files[agent.name]:
            return 0
        return _size(statements(file.content).keys() - self.lines(agent.name))

    def _find_named(self, agent: str, with_signposts: bool) -> set[str]:
        files = (f for f in self._files[agent].values() if self._project.role_of(f) != "rule")
        return {path for file in files for path in paths_in(file.content)[with_signposts]}

    def is_sent_to(self, agent: Agent, file: Node, folder: str) -> bool:
        """Return True if the agent's guide names the file, or the folder of rules that holds it."""
        named = self._named(agent.name, not rule_folder_of(self._project, agent))
        places = [below(path, folder) for path in (file.path, file.real)]
        tops = [up for up in upwards(parent(places[0])) if "/" in up]
        return not named.isdisjoint([file.path, file.real, *places, *tops])


@once
def paths_in(content: Content) -> tuple[set[str], set[str]]:
    """Return the paths that a text names: without our own signposts, and with them."""
    found: tuple[set[str], set[str]] = set(), set()
    for line in (line for line in line_set(content) if "/" in line or ".md" in line):
        paths = {word.removeprefix("./").rstrip("./") for word in re.findall(r"[\w./-]+", line)}
        found[1].update(paths)
        found[0].update(() if line.startswith(SIGNPOST.partition("{")[0]) else paths)
    return found


def _size(lines: Set[str]) -> int:
    return len("\n".join(lines).encode())


def size_of(file: Node) -> int:
    return _size(statements(file.content).keys())


def unshared_rules(project: Project, audience: Audience) -> Iterator[UnsharedRule]:
    """Yield each rule once, even if several agents have a version of it."""
    rules = _rules(project)
    kin: dict[tuple[str, object], dict[str, Candidate]] = defaultdict(dict)
    for _, each in rules:
        for key in _kin_keys(each):
            kin[key].setdefault(each.file.real, each)
    unmatched = {(each.file.real, each.glob) for each in unmatched_globs(project)} if rules else ()
    told: set[str] = set()
    for owner, candidate in rules:
        file, folder, declared = candidate
        globs = declared.scope.globs(file.content) if declared.scope else ()
        is_idle = globs and all((file.real, glob) in unmatched for glob in globs)
        if file.real in told or is_idle or not _is_for_all(project, owner, candidate, globs):
            continue
        related = {real: each for key in _kin_keys(candidate) for real, each in kin[key].items()}
        twins = [c for c in related.values() if c.file.real != file.real and c.declared != declared]
        versions = [file, *(twin.file for twin in twins)]
        told.update(each.real for each in versions)
        holders = [a for a in project.agents if any(a in receivers(project, v) for v in versions)]
        lackers = [
            agent
            for agent in project.agents
            if agent not in holders and (audience.files(agent) or not project.is_assumed(agent))
            if not any(audience.is_sent_to(agent, each, folder) for each in versions)
            if audience.lacking(agent, file) * 2 > size_of(file)
        ]
        if lackers:
            name = rule_name(candidate)
            yield UnsharedRule(file, folder, declared, name, globs, holders, lackers, twins)


def _kin_keys(rule: Candidate) -> list[tuple[str, object]]:
    return [(rule.folder, rule_name(rule)), (rule.folder, frozenset(statements(rule.file.content)))]


def _rules(project: Project) -> list[tuple[Agent, Candidate]]:
    """Return the rules that load, each with the agent in whose own folder it stands."""
    found: dict[str, tuple[Agent, Candidate]] = {}
    for agent in project.agents:
        for each in project.inventory.files(agent):
            is_rule = each.declared.role == "rule" and each.file.path not in found
            if is_rule and project.inventory.counts(each) and each.file.is_file:
                is_private = project.tree.keeps_out(each.file.path)
                if project.outcomes.is_loaded_by(agent, each.file) and not is_private:
                    found[each.file.path] = agent, each
    return sorted(found.values(), key=lambda pair: pair[1].file.real != pair[1].file.path)


def _is_for_all(project: Project, owner: Agent, rule: Candidate, globs: Sequence[str]) -> bool:
    """Return False for a rule that comes on request, or that only serves its own agent."""
    file, content = rule.file, rule.file.content
    sent = [each.delivery for each in project.outcomes.of(owner, file)]
    if content.unreadable or not statements(content) or all(d.when == "on-request" for d in sent):
        return False
    if owner.name in name_of(file.path).lower() or name_of(file.path).lower() == "readme.md":
        return False
    if globs and not EVERYTHING.intersection(globs):
        return not all(
            glob.removeprefix("**/").startswith(tuple(owner.own_folders)) for glob in globs
        )
    written = {glob for key in SCOPE_KEYS for glob in plain_values(content, key)}
    if not globs and written - EVERYTHING and plain_values(content, "alwaysApply") != ["true"]:
        return False  # it was meant to have a scope, which `bad-scope` is about
    if plain_keys(content).keys() >= {"name", "description"} and not globs:
        return False  # it is written as a skill, which editors load on request
    if rule.declared.own and not SCOPE_KEYS & plain_keys(content).keys():
        return False  # Copilot's editors then load it only on request
    # Such a rule stands in for the guide, for one agent.
    guides = project.guides.get(rule.folder, ())
    is_short = content.size < 8 * SHORT
    return not any(
        guide.real == file.real
        or (is_short and name_of(guide.path) in content.text)
        or retells(file, guide)
        for guide in guides
    )


def unshared_guides(project: Project, audience: Audience) -> Iterator[UnsharedGuide]:
    """Yield, for each folder, the guide of which the most is missing."""
    copied = cache(lambda: {file.real for copy in copies(project) for file in copy})
    for folder, guides in project.guides.items():
        found = []
        for file in sorted(guides, key=by_most_readers):
            others = [a for a in project.agents if not project.outcomes.of(a, file)]
            if not others or file.content.unreadable:
                continue
            lacking = {
                agent.name: size
                for agent in others
                if (size := _lacks_most(project, audience, agent, file, folder))
            }
            # Other rules report a copy that has drifted, and a guide that nobody gets.
            pointing = {
                a.name for a in others if lacking and _only_points(project, a, file, folder)
            }
            if lacking and (file.real in copied() or not receivers(project, file)):
                lacking = {name: size for name, size in lacking.items() if name in pointing}
            if lacking and not project.tree.keeps_out(file.path):
                lackers = [agent for agent in others if agent.name in lacking]
                found.append(UnsharedGuide(file, folder, lackers, tokens_in(max(lacking.values()))))
        if found:
            yield max(found, key=lambda guide: guide.tokens)


def own_guides(project: Project, agent: Agent, folder: str) -> list[Node]:
    """Return the guides of a folder that the agent gets."""
    return [f for f in project.guides[folder] if project.outcomes.is_loaded_by(agent, f)]


def _only_points(project: Project, agent: Agent, file: Node, folder: str) -> bool:
    own = own_guides(project, agent, folder)
    return bool(own) and all(only_points_to(each.content, file) for each in own)


def _lacks_most(project: Project, audience: Audience, agent: Agent, file: Node, folder: str) -> int:
    """Return the bytes that the agent lacks of a guide, if that is more than it has."""
    own = own_guides(project, agent, folder)
    if not own and (not folder or not audience.files(agent)):
        return 0  # `unreached-agent` reports it
    if _only_points(project, agent, file, folder):
        return 0 if only_points_to(file.content, own[0]) else audience.lacking(agent, file)
    if tokens_in(file.content.size) < SHORT:
        return 0
    lacking = audience.lacking(agent, file)
    if tokens_in(lacking) < SHORT or lacking <= sum(map(size_of, own)):
        return 0
    if not own and audience.is_sent_to(agent, file, ""):
        return 0
    imported = (each for each in project.outcomes.with_fate("loaded") if each.agent is agent)
    brought = {e.delivery.file for e in imported if e.delivery.importer in own} if own else set()
    return lacking if lacking > sum(map(size_of, {*own, *brought})) else 0
