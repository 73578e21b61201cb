"""What an agent declares about its skills, commands and subagents, and what it makes of one."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from loadlint.loading.environment import Environment, typical_absolute
from loadlint.loading.files import Fault, File, Role, Search
from loadlint.loading.plan import Cause, Reason, When
from loadlint.snapshot.node import Node
from loadlint.text.paths import name_of, parent

SKILL_FILE = "SKILL.md"
PLUGIN_MARK = ".claude-plugin"
ANY_DEPTH = range(1000)


class Skill(NamedTuple):
    """A skill, command or subagent, as one agent sees it."""

    file: Node
    kind: Role
    top: str  # the searched folder that holds it
    name: str
    description: str = ""  # as much as arrives
    listed: bool = True
    reason: Reason | None = None  # None when it is listed whole
    fault: Fault | None = None  # what its author should mend
    description_from_body: bool = False  # the description is the body's first line
    wakes: Callable[[str], bool] | None = None  # tests a read, relative to the launch folder
    when: When = "start-up"
    keeps_name: bool = False  # it is not listed, but still hides a later skill of its name

    @property
    def inner_path(self) -> str:
        return self.file.path[len(self.top) + 1 :]

    @property
    def folder_name(self) -> str:
        return name_of(parent(self.file.path))

    def unlisted(self, cause: Cause, detail: str, by: Node | None = None) -> "Skill":
        reason = Reason(cause, detail, by)
        return self._replace(
            listed=False, description="", reason=reason, fault=None, keeps_name=False
        )

    def opted_out(self) -> "Skill":
        return self.unlisted("setting", "it sets disable-model-invocation")

    @property
    def claims_name(self) -> bool:
        return self.listed or self.keeps_name

    def dropped(self, fault: Fault, cause: Cause = "front-matter") -> "Skill":
        return self.unlisted(cause, fault.message)._replace(fault=fault)

    def harmed(self, fault: Fault | None) -> "Skill":
        """Keep the skill listed, and record a fault that loses some of its text."""
        if not fault:
            return self
        return self._replace(reason=Reason("front-matter", fault.message), fault=fault)

    def shortened(self, size: int, cause: Cause, detail: str) -> "Skill":
        """Keep the start of the description, through no fault of the file's."""
        if size >= len(self.description):
            return self
        kept = self.description[:size].rstrip()
        return self._replace(description=kept, reason=Reason(cause, detail), fault=None)


class MisplacedSkill(NamedTuple):
    """A skill with a name or a place that its agent does not read."""

    file: Node
    right_path: str
    why: str  # a clause


class Package(NamedTuple):
    """What some plugins deliver once they are installed, and what they silently lose."""

    skills: Sequence[Skill] = ()
    faults: Sequence[tuple[Node, Fault]] = ()  # each in a manifest
    misplaced: Sequence[MisplacedSkill] = ()


class Plugins(NamedTuple):
    """An agent's way of reading plugins."""

    mark: str  # the name of the folder that holds their manifests
    read: Callable[[Environment, Sequence[str]], Package]  # given the folders that have the mark


class Excess(NamedTuple):
    """The amount by which a skill listing exceeds its budget."""

    size: int
    unit: str
    remedy: str  # the setting that would make room
    assumption: str  # on which the budget rests


class SkillSettings(Protocol):
    """The settings under which one launch lists skills. Equal settings must hash alike."""

    def adjust(self, environment: Environment, skill: Skill) -> Skill:
        """Apply the settings that concern a single listed skill, such as a cap or a switch."""

    def fit(self, skills: Sequence[Skill]) -> tuple[Sequence[Skill], Excess | None]:
        """Apply the budget to the skills that claim their names, and keep their order."""


def _tagged(skill: Skill) -> str:
    """Write an entry in the tags that several agents use."""
    return (
        f"  <skill>\n    <name>{skill.name}</name>\n"
        f"    <description>{skill.description}</description>\n"
        f"    <location>{typical_absolute(skill.file.path)}</location>\n  </skill>\n"
    )


class Skills(NamedTuple):
    """An agent's way of finding, reading and listing skills. Earlier searches take precedence."""

    searches: tuple[Search, ...] = ()
    read: Callable[[Environment, Skill], Skill] = lambda environment, skill: skill
    line: Callable[[Skill], str] = _tagged  # its text in the listing
    levels: range = ANY_DEPTH  # how many folders may lie between a searched one and a skill's file
    skips: Callable[[str], bool] = lambda name: False  # a folder on the way to a skill
    stops_at_skill: bool = False  # a folder that holds a skill's file is not searched further
    page_endings: tuple[str, ...] = (".md",)  # of commands and subagents
    order: Callable[[str], list[str]] = lambda path: path.split("/")  # of the files in one folder
    plugins: Plugins | None = None
    one_of_a_name: bool = True
    own_folder: str = ""  # if `@path` in a skill attaches a file: how to write the skill's folder
    settings: Callable[[Environment, str], SkillSettings] | None = None  # for a launch folder
    root: Callable[[Environment, str], str] = lambda environment, folder: (
        environment.git_root(folder) or ""
    )

    @property
    def files(self) -> list[File]:
        """The declared files that a project may hold."""
        searches = (search for search in self.searches if search.where != "home")
        return list(dict.fromkeys(file for search in searches for file in search.files))


def skills_in(*folders: str, own: bool = False) -> tuple[File, ...]:
    return tuple(File(f"{folder}/**/{SKILL_FILE}", "skill", own) for folder in folders)


def top_of(file: File) -> str:
    """Return the folder that is searched for a declared file."""
    return file.pattern.partition("/**")[0]
