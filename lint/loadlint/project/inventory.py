"""Where each agent's files are in a tree, and which of them are data rather than instructions."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import chain, takewhile
from typing import NamedTuple

from loadlint.agents import all_agents
from loadlint.loading.agent import Agent, Misplaced
from loadlint.loading.environment import Environment
from loadlint.loading.files import File
from loadlint.loading.skills.skill import PLUGIN_MARK
from loadlint.project.generated import GENERATORS
from loadlint.snapshot.node import Node
from loadlint.text.paths import join, name_of, parent, upwards
from loadlint.text.patterns import ConfigGlobs

DEEPEST = 50  # folders
SKILL = File("SKILL.md")
# `fixtures/AGENTS.md` itself is often real guidance, so only the folders below it count.
SAMPLES = r"test[-_]?data|templates?|assets|(?:__|test[-_])?fixtures(?:__)?/[^/]+"
MOCK_PROJECTS = (
    r"(?:tests?|__tests__|spec|e2e)/(?:[^/]+/)*?(?:(?:mock|fake|dummy|sample)[-_][^/]+"
    r"|(?:__)?(?:cases|mocks?|stubs|samples?|examples|snapshots?|golden|resources|data)(?:__)?/[^/]+)"
)
# The AGENTS.md in `docs/ja-JP/` is a page of a manual.
TRANSLATIONS = (
    r"(?:docs?|i18n|locales|translations)/"
    r"(?:[a-z]{2}[-_](?:[A-Z]{2}|Han[st]|cn|tw|br)|ar|de|es|fr|ja|ko|pt|ru|th|tr|vi|zh)"
)
ARCHIVED = r"[._]archived?|(?<=skills/)(?:archived?|deprecated|disabled|_[a-z]+)"
DATA_FOLDER = re.compile(rf"(?:^|/)(?:{ARCHIVED}|{SAMPLES}|{MOCK_PROJECTS}|{TRANSLATIONS})(?:/|$)")


class Candidate(NamedTuple):
    """A file that matches one of an agent's patterns."""

    file: Node
    folder: str  # the folder that it instructs
    declared: File


class MisplacedFile(NamedTuple):
    """A file that seems meant for an agent, in a place where it does not look."""

    candidate: Candidate
    reason: str
    right_path: str


@cache
def _tool_folders() -> frozenset[str]:
    """Return the dot folders of agents and generators, in which nobody launches an agent."""
    patterns = (pattern for agent in all_agents() for pattern in agent.patterns if "/" in pattern)
    return frozenset(pattern.partition("/")[0] for pattern in patterns) - {".github"} | GENERATORS


@cache
def _usual_spellings() -> dict[str, str]:
    names = (file.pattern for agent in all_agents() for file in agent.loader.files)
    return {name.lower(): name for name in names if "/" not in name and name == _usual(name)}


def _usual(name: str) -> str:
    stem, dot, ending = name.partition(".")
    return stem.upper() + dot + ending.lower() if stem else ""


class Inventory:
    """An index of the agents' files in one tree."""

    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self._excluded = ConfigGlobs(environment.config.exclude)
        self._included = ConfigGlobs(environment.config.include)
        self.matches = cache(self._find)
        self.skips = cache(self._skips)
        self._files: dict[str, list[Candidate]] = {}
        self._is_data_folder = cache(self._holds_data)

    @cached_property
    def _holders(self) -> dict[str, set[str]]:
        """Map a lower-case name to the folders that hold it."""
        holders = defaultdict(set)
        for path in self._environment.tree.eager:
            folder, _, name = path.rpartition("/")
            holders[name.lower()].add(folder)
            while "." in folder:
                folder, _, name = folder.rpartition("/")
                holders[name.lower()].add(folder)
        return holders

    def folders_holding(self, name: str) -> list[str]:
        tree = self._environment.tree
        if tree.eager_paths.covers(name):
            return sorted(self._holders.get(name.lower(), ()))
        paths = ("/" + path + "/" for path in tree.everything)
        return sorted({path[1:at] for path in paths if (at := path.find(f"/{name}/")) >= 0})

    def _find(self, declared: File) -> list[Candidate]:
        """Return the files that match a pattern. A leading slash pins it to the root."""
        environment, pattern = self._environment, declared.pattern
        if pattern.startswith("/"):
            at_root = environment.present("", [pattern[1:]])
            return [Candidate(file, "", declared) for file in at_root]
        if declared != (plain := File(pattern, find=declared.find)):  # many agents share a name
            return [Candidate(file, folder, declared) for file, folder, _ in self.matches(plain)]
        return [
            Candidate(file, folder, declared)
            for folder in self.folders_holding(pattern.partition("/")[0])
            for file in declared.find(environment, folder, pattern)
            if file.kind != "folder"
        ]

    def settings(self, agent: Agent) -> list[Candidate]:
        return [found for pattern in agent.settings.files for found in self.matches(File(pattern))]

    def files(self, agent: Agent) -> list[Candidate]:
        """Return every file that the agent loads when it is launched in the right folder."""
        if agent.name not in self._files:
            settings = [found.file for found in self.settings(agent)]
            named = agent.settings.names(self._environment, settings)
            declared = dict.fromkeys([*agent.loader.files, *named])
            self._files[agent.name] = [found for file in declared for found in self.matches(file)]
        return self._files[agent.name]

    def _not_folders(self, agents: Iterable[Agent]) -> Iterator[Candidate]:
        """Yield each entry that stands where an agent expects a folder, but is not a folder."""
        patterns = (file.pattern for agent in agents for file in agent.loader.files)
        folders = {up for pattern in patterns for up in upwards(parent(pattern))[:-1]}
        return (each for folder in sorted(folders) for each in self.matches(File(folder)))

    def broken_folders(self, agents: Iterable[Agent]) -> list[Node]:
        found = self._not_folders(agents)
        return [each.file for each in found if each.file.is_broken_link and self.counts(each)]

    def closed_folders(self) -> list[Node]:
        """Return the agents' folders that are submodules, or links out of the project."""
        return [each.file for each in self._not_folders(all_agents()) if each.file.is_out_of_sight]

    def skills(self) -> list[Node]:
        return [found.file for found in self.matches(SKILL)]

    def misplaced_files(self, agent: Agent) -> list[MisplacedFile]:
        found = [
            MisplacedFile(candidate, place.reason, _right_path(place, candidate))
            for place in (*agent.misplaced, *self._misspellings(agent.main.pattern))
            for candidate in self.matches(File(place.pattern))
        ]
        if not found:
            return []
        known = {c.file.path for c in self.files(agent) if not _in_tool_folder(c.folder)}
        return [misplaced for misplaced in found if misplaced.candidate.file.path not in known]

    def _misspellings(self, name: str) -> Iterator[Misplaced]:
        if self._root_holds_in_any_case(name):
            for other in self._environment.children("", eager=True):
                if other.lower() == name.lower() and other != name:
                    yield Misplaced("/" + other, f"reads only the exact name {name}", name)

    def _root_holds_in_any_case(self, name: str) -> bool:
        return "" in self._holders.get(name.lower(), ())

    def shows_use_of(self, agent: Agent) -> bool:
        signs = (
            Candidate(file, folder, File(sign))
            for sign in agent.signs
            for folder in self.folders_holding(sign.partition("/")[0])
            for file in self._environment.present(folder, [sign])
        )
        is_misspelt = agent.main.own and self._root_holds_in_any_case(agent.main.pattern)
        shared = (c for file in agent.loader.files if file.sign for c in self.matches(file))
        telling = (c for c in shared if c.declared.sign and c.declared.sign(c.file))
        return is_misspelt or any(map(self.counts, chain(signs, telling)))

    def counts(self, candidate: Candidate) -> bool:
        """Return True if the file is not skipped, and an agent might be launched in its folder."""
        return not _in_tool_folder(candidate.folder) and not self.skips(candidate.file.path)

    def _skips(self, path: str) -> bool:
        if self._excluded.cover(path) or is_too_deep(path):
            return True
        folder, _, name = path.rpartition("/")
        if name in (SKILL.pattern, PLUGIN_MARK):
            folder = self._outside_skill(folder)
        elif name_of(folder) == PLUGIN_MARK:
            folder = self._outside_skill(parent(folder))
        if not folder:
            return False
        # `docs/agents.md` is a page about agents. In a rules folder any name will do.
        is_page = _usual_spellings().get(name.lower(), name) != name and "/rules" not in folder
        return (is_page or self._is_data_folder(folder)) and not self._included.cover(path)

    def _outside_skill(self, folder: str) -> str:
        """A skill's folder holds data, so what defines the skill is judged by the folder above."""
        return parent(folder) if folder in self._holders.get(SKILL.pattern.lower(), ()) else folder

    def is_sample_folder(self, folder: str) -> bool:
        """Return True if the folder's settings are only data, whatever the config excludes."""
        parts = self._outside_skill(folder).split("/")
        # An agent loads a skill from its own folders, whatever those below are called.
        outer = "/".join(takewhile(lambda name: name not in _tool_folders(), parts))
        is_data = bool(outer) and self._is_data_folder(outer) and not self._included.cover(folder)
        return is_data or is_too_deep(folder)

    def _holds_data(self, folder: str) -> bool:
        if _in_tool_folder(folder):  # `.claude/rules/templates/` holds rules about templates
            inner = next(up for up in reversed(upwards(folder)) if name_of(up) in _tool_folders())
            if folder.startswith(inner + "/rules"):
                folder = parent(inner)
        if DATA_FOLDER.search(folder):
            return True
        skills = self._holders.get(SKILL.pattern.lower(), set())
        holders = skills.intersection(upwards(folder)[:-1]) if skills else ()
        return any(self._environment.look(join(up, SKILL.pattern)).is_file for up in holders)


def is_too_deep(path: str) -> bool:
    """Each launch gets the files of all the folders above it, so the work grows with the square."""
    return path.count("/") > DEEPEST


def _in_tool_folder(folder: str) -> bool:
    return "." in folder and not _tool_folders().isdisjoint(folder.split("/"))


def _right_path(place: Misplaced, candidate: Candidate) -> str:
    if isinstance(place.move_to, str):
        return join(candidate.folder, place.move_to)
    return place.move_to(candidate.file.path)
