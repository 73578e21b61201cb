"""The declaration of an agent: its loader, settings, skills, capabilities and misplaced files."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from loadlint.errors import Severity
from loadlint.loading.capabilities.capability import CapabilityFile
from loadlint.loading.environment import Environment
from loadlint.loading.files import Audit, File
from loadlint.loading.imports import Imports
from loadlint.loading.instructions.loader import Loader
from loadlint.loading.plan import Launch, Plan
from loadlint.loading.skills.skill import Skills
from loadlint.loading.skills.skill_list import SkillList, skill_list
from loadlint.snapshot.node import Node


class Evidence(NamedTuple):
    version: str
    verified: bool = True  # False where nothing was recorded


class Model(NamedTuple):
    """An agent's own code, where a `Loader` cannot say what it does."""

    load: Callable[[Environment, Launch], Plan]
    files: Sequence[File]
    imports: Imports | None = None


class Settings(NamedTuple):
    """An agent's settings files, and the functions that apply and audit them."""

    files: Sequence[str] = ()
    audit: Audit = lambda environment, file: ()
    # For a launch folder: the changed loader, or why the agent refuses to start.
    apply: Callable[[Environment, Loader, str], Loader | str] | None = None
    # The further files that the committed settings name. A leading slash pins one to the root.
    names: Callable[[Environment, Sequence[Node]], Iterable[File]] = lambda environment, files: ()
    options: Mapping[str, Any] = {}  # JSON Schemas of the agent's keys in .loadlint.yaml
    # The people to whom committed settings do not apply: in words, and as options.
    exempt: tuple[str, Mapping[str, Any]] | None = None


class Misplaced(NamedTuple):
    """A plausible place for instructions, where the agent does not look."""

    pattern: str  # a leading slash pins it to the root
    reason: str  # a clause that follows the agent's name
    move_to: str | Callable[[str], str]  # relative to its folder, or a function of its path
    own: bool = True


class Agent(NamedTuple):
    """A coding agent. Each file is declared once, and all lists of names derive from that."""

    name: str
    title: str
    evidence: Evidence
    loader: Loader | Model
    main: File  # the file to write for it
    programs: Sequence[str] = ()  # its commands
    folders: Sequence[str] = ()  # its own folders, which show that it is in use
    settings: Settings = Settings()
    skills: Skills = Skills()
    misplaced: Sequence[Misplaced] = ()
    # Plausible places in the home, where it does not look.
    misplaced_at_home: Callable[[Environment], Iterable[str]] = lambda environment: ()
    # The severity of its losses where nothing shows that it is used. With None, it is not checked.
    assumed: Severity | None = None
    opens_mentions: bool = False  # it imports nothing, but takes `@path` for a pointer
    capabilities: Sequence[CapabilityFile] = ()  # the files that make it run or allow something

    def load(self, environment: Environment, launch: Launch) -> Plan:
        loader = self.loader
        if self.settings.apply and isinstance(loader, Loader):
            changed = self.settings.apply(environment, loader, launch.folder)
            if isinstance(changed, str):
                return Plan(failure=changed)
            loader = changed
        return loader.load(environment, launch)

    def skill_list(self, environment: Environment, launch: Launch) -> SkillList:
        """Return the skills that the agent lists, assuming that it starts."""
        return skill_list(environment, self.skills, launch)

    @property
    def product(self) -> str:
        """The title without the form that is modelled, since an editor may read a file too."""
        return self.title.removesuffix(" (unverified)").removesuffix(" CLI")

    @property
    def patterns(self) -> list[str]:
        """Every name that a project may hold for this agent."""
        misplaced = (place.pattern.lstrip("/") for place in self.misplaced)
        return [*(file.pattern for file in self.loader.files), *self.settings.files, *misplaced]

    @property
    def own_folders(self) -> set[str]:
        """The names of the folders that hold files for this agent alone."""
        return {*self.folders, *(sign.partition("/")[0] for sign in self.signs if "/" in sign)}

    @property
    def signs(self) -> list[str]:
        """The files and folders which show that a repository uses this agent."""
        own = [file.pattern for file in (*self.loader.files, *self.skills.files) if file.own]
        own += [place.pattern for place in self.misplaced if place.own]
        fixed = (pattern.lstrip("/").partition("/**")[0] for pattern in own)
        return list(dict.fromkeys([*self.folders, *self.settings.files, *fixed]))


def home_only(path: str) -> Misplaced:
    """Declare a file such as `.codex/AGENTS.md`, which the agent reads only in the user's home."""
    folder, _, name = path.partition("/")
    return Misplaced(path, f"reads that name from {folder} only in the user's home", name)


def as_one_file(folder: str, name: str) -> Misplaced:
    """Declare a folder of rules that someone has saved as one file."""
    return Misplaced(folder, "expects a folder of rules there", f"{folder}/{name}")


def near_misses(
    folder: str, *, is_flat: bool = True, spared: Sequence[str] = ()
) -> list[Misplaced]:
    """Declare likely slips in a folder of `.md` rules. The `spared` subfolders hold no rules."""

    def right_path(path: str) -> str:
        above, _, rest = path.partition(folder + "/")
        if rest.partition("/")[0] in spared:
            return path  # it is in its place
        name = rest.replace("/", "-") if is_flat else rest
        return f"{above}{folder}/{name.removesuffix('c')}"

    found = [Misplaced(f"{folder}/**.mdc", "reads no .mdc files", right_path, own=False)]
    if is_flat:
        reason = "reads no subfolder of its rules folder"
        found.append(Misplaced(f"{folder}/**.md", reason, right_path, own=False))
    return found
