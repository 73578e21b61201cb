"""The files that an agent declares, and where it searches for them."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from loadlint.errors import Severity
from loadlint.loading.environment import Environment
from loadlint.loading.imports import Imports
from loadlint.loading.limits import Limit
from loadlint.loading.plan import Delivery, Reason, When, whole
from loadlint.snapshot.node import Node
from loadlint.text.content import Content, Span
from loadlint.text.paths import inside
from loadlint.text.settings import span_of

Role = Literal[
    "instructions",
    "override",  # one person's replacement for the instructions beside it
    "personal",  # one person's addition to them
    "fallback",  # read for want of anything better, and mostly written for people
    "rule",
    "skill",
    "command",
    "subagent",
]
Sameness = Literal["path", "real", "text", "trimmed", "text-in-folder"]
FileFilter = Callable[[Environment, Node], Reason | None]  # why a file that is found is not read


class Fault(NamedTuple):
    """A committed setting or a scope that does not do what it says."""

    at: Span | str  # the place, or the words to search for
    message: str
    help: str
    max_severity: Severity = "error"  # a note where sources disagree

    def span_in(self, content: Content) -> Span:
        return span_of(content, self.at) if isinstance(self.at, str) else self.at


Audit = Callable[[Environment, Node], Iterable[Fault]]


class Scope(NamedTuple):
    """The way in which front matter makes a rule wait for a read that its globs match."""

    globs: Callable[[Content], tuple[str, ...]]  # none for a rule that does not wait
    matcher: Callable[[Sequence[str]], Callable[[str], bool]]
    audit: Audit = lambda environment, file: ()
    from_root: bool = False  # else the globs count from the folder that the rule instructs
    # The keys that give a rule these globs, each with the text after its colon.
    write: Callable[[Sequence[str]], dict[str, str]] | None = None


class File(NamedTuple):
    """A file that an agent reads: `name`, `folder/*ending`, or `folder/**ending` (any depth)."""

    pattern: str
    role: Role = "instructions"
    own: bool = False  # it shows that the agent is in use
    read: Callable[[Node, When], Delivery] = whole  # what the agent makes of its text
    scope: Scope | None = None
    imports: bool = True  # False where the agent does not follow imports in this file
    find: Callable[[Environment, str, str], list[Node]] = Environment.find
    sign: Callable[[Node], bool] | None = None  # for a shared name: does this one show use?
    includes: Imports | None = None  # imports in a syntax other than `@path`
    limit: Limit | None = None
    follows_links: bool = True  # False where links inside the pattern's folder are passed over
    wants_real_file: bool = False  # a link here fails for some targets, or in some launches


@lru_cache(maxsize=1024)  # launches share a segment only if their filter is the same object
def only_inside(folder: str | None, reason: Reason, *, by_target: bool = False) -> FileFilter:
    """Refuse files outside `folder`, or all if it is None. `by_target` tests a link's target."""

    def refusal(environment: Environment, file: Node) -> Reason | None:
        path = file.real if by_target else file.path
        return None if folder is not None and inside(path, folder) else reason

    return refusal


class Search(NamedTuple):
    """The folders in which an agent looks for some files, and which of those files it takes.

    `chain` runs from the root to the launch folder. `between` leaves out both ends, and
    `long-chain` begins one folder above the git root.
    """

    where: Literal["home", "root", "launch", "chain", "between", "long-chain", "read"]
    files: Sequence[File]
    pick: Literal["all", "first-in-folder", "first-name"] = "all"
    order: Literal["down", "up", "path"] = "down"
    same: Sameness | None = None  # what counts as a repeat, if not as in the loader
    moved_by: str = ""  # in the home: a variable that replaces the pattern's first folder
    # Gives a path its name. The first file of a name hides the later ones, in any search.
    known_as: Callable[[str], str] | None = None
    wins: Callable[[Node], bool] = lambda file: file.exists  # what can hide another file
    filter: FileFilter | None = None
