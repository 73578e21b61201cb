"""What several rules need to know about a file."""

import re
from collections.abc import Iterable, Iterator

from loadlint.loading.agent import Agent
from loadlint.loading.files import Fault
from loadlint.loading.plan import Cause
from loadlint.losses.dropped import drops
from loadlint.losses.retold import retells, retold_lines
from loadlint.project.project import Project, names
from loadlint.project.runs import FileOutcome
from loadlint.rule import Group, Problem, Related
from loadlint.snapshot.node import Node
from loadlint.text.content import BOM, Span
from loadlint.text.paths import locate, parent
from loadlint.text.phrases import describe_lines, subject

MOST_RETOLD = 20  # lines, as related places


def all_of(file: Node) -> Span | None:
    """Return the span of a whole file, or None for a link, so that the link itself is shown."""
    return file.content.trim(file.content.whole) if file.real == file.path else None


def paths_of(outcomes: list[FileOutcome]) -> list[str]:
    return sorted({outcome.delivery.file.path for outcome in outcomes})


def never_loaded(files: Iterable[str]) -> tuple[Related, ...]:
    return tuple(Related(path, 1, "this file is hidden") for path in files)


def flattened_target(project: Project, file: Node, *, or_folder: bool = False) -> str | None:
    """Return the target, if the file is a link that a checkout without links wrote as text."""
    if file.link is not None or not 0 < file.content.size < 256:
        return None
    written = file.content.text.removeprefix(BOM).strip()
    if not re.fullmatch(r"[\w./-]+", written) or not (path := locate(parent(file.path), written)):
        return None
    target = project.look(path)
    is_there = target.exists if or_folder else target.is_file
    return written if is_there and target.real != file.real else None


def as_problem(agent: Agent, file: Node, fault: Fault) -> Problem:
    return Problem(
        file,
        fault.span_in(file.content),
        fault.message,
        fault.help,
        (agent.name,),
        # The text at the place of a syntax error changes with each edit.
        matched=fault.at if isinstance(fault.at, str) else fault.help,
        max_severity=fault.max_severity,
        group=Group.sharing(fault.help),
    )


def dropped(project: Project, cause: Cause) -> Iterator[Problem]:
    """Report the losses of one kind that the agents' own models explain."""
    for (file, lost, reason), agents in drops(project, cause):
        what = describe_lines(file.content, [lost]) if lost else "this whole file"
        yield Problem(
            file,
            None if cause == "link" else reason.at or lost or all_of(file),
            f"{subject(agents, 'drops', 'drop')} {what}: {reason.detail}",
            reason.help,
            names(agents),
            matched=reason.help,  # the detail may quote one trigger of several
            max_severity=reason.max_severity,
            group=Group.sharing(reason.help),
        )


def settle_lines(host: Node, source: Node) -> tuple[Related, ...]:
    """Return the lines of `host` that retell `source`, which only a person can settle."""
    lines = retold_lines(host, source)[:MOST_RETOLD] if retells(host, source) else []
    words = f"{source.path} says this too; keep one wording"
    return tuple(Related(host.real, host.content.line_of(span.start), words) for span in lines)
