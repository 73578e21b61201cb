import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from loadlint.errors import Severity
from loadlint.loading.agent import Agent
from loadlint.loading.plan import Import
from loadlint.losses.shadowed import only_points_to
from loadlint.project.mentions import PATH, mentions
from loadlint.project.project import Project, is_prose, names
from loadlint.project.runs import Run, segments_of
from loadlint.remedies.bridges import import_line
from loadlint.remedies.guides import can_unite, merge, unite
from loadlint.rule import Group, Problem
from loadlint.snapshot.node import Node
from loadlint.text import markdown
from loadlint.text.content import Span
from loadlint.text.paths import locate, name_of, parent
from loadlint.text.phrases import launched_in, subject
from loadlint_rules._files import dropped
from loadlint_rules._references.fate import fate_of
from loadlint_rules._references.inert_imports import in_html, in_skills

SUMMARY = "An @path import brings in nothing, or makes the agent drop the word"
SEVERITY = "warning"
EXPLAINS = ["import"]

PUNCTUATION = ".,:;!?)]}'\""


class FailedImport(NamedTuple):
    """An import that brings nothing to one agent."""

    host: Node
    span: Span
    written: str
    agent: Agent
    message: str  # what follows the agent's name
    help: str
    max_severity: Severity = "error"


def check(project: Project) -> Iterator[Problem]:
    yield from chain(dropped(project, "import"), in_html(project), in_skills(project))
    grouped: dict[tuple[str, int], list[FailedImport]] = {}
    for failure in [*_failed(project), *_never_expanded(project)]:
        grouped.setdefault((failure.host.real, failure.span.start), []).append(failure)
    for failures in grouped.values():
        loud = [failure for failure in failures if failure.max_severity != "note"] or failures
        first = loud[0]
        alike = [failure.agent for failure in loud if failure.message == first.message]
        yield Problem(
            first.host,
            first.span,
            f"{subject(alike, 'does', 'do')} not import @{first.written[:200]}: {first.message}",
            first.help,
            names(failure.agent for failure in loud),
            matched=first.written,
            max_severity=first.max_severity,
            group=Group.sharing(first.help),
        )


def _failed(project: Project) -> Iterator[FailedImport]:
    attempts: dict[tuple[str, str, Span], tuple[Import, list[list[Run]]]] = {}
    for segment, runs in segments_of(project.runs).items():
        for attempt in segment.imports:
            # An imported source file is full of decorators that nobody meant as imports.
            if attempt.outcome != "loaded" and is_prose(attempt.host):
                key = (runs[0].agent.name, attempt.host.real, attempt.span)
                attempts.setdefault(key, (attempt, []))[1].append(runs)
    for attempt, groups in attempts.values():
        agent, folders = groups[0][0].agent, (run.launch.folder for run in chain(*groups))
        if verdict := _explain(project, agent, attempt, folders):
            failure = FailedImport(attempt.host, attempt.span, attempt.written, agent, *verdict)
            meant = project.look(locate("", attempt.written) or "")
            arrives = attempt.outcome == "missing" and project.outcomes.is_loaded_by(agent, meant)
            is_mild = arrives or attempt.outcome == "needs-approval"
            yield failure._replace(max_severity="note") if is_mild else failure


def _explain(
    project: Project, agent: Agent, attempt: Import, folders: Iterable[str]
) -> tuple[str, str] | None:
    """Return the message and the help for a failed import, or None if it is no fault."""
    written, target = attempt.written, attempt.target
    if attempt.outcome == "needs-approval":
        message = f"{launched_in(folders)}, it waits for each person's approval"
        return message, _without_import(project, attempt)
    if attempt.outcome == "dropped":
        return attempt.detail, "drop the @, and say in prose when to read the file"
    if attempt.outcome == "too-deep":
        file = None if target is None else project.look(target)
        if not file or not file.is_file or project.outcomes.is_loaded_by(agent, file):
            return None
        return attempt.detail, "import the file from nearer the top of the chain"
    bare = written.rstrip(PUNCTUATION)
    meant = project.look(target.rstrip(PUNCTUATION)) if target else None
    if meant and meant.is_file and bare != written:
        return "the punctuation is taken as part of the name", "put a space after the path"
    if meant and PATH.match(bare) and (meant.kind == "unknown" or project.tree.ignores(meant.path)):
        return None  # generated, personal or in a submodule
    if attempt.outcome == "eaten":
        message = "it finds no such file, and drops the word from the text"
        if PATH.match(bare):
            return message, _right_path(project, attempt.host, bare)
        return message, "put the word in backticks"
    if not PATH.match(bare) or written.startswith("~/") or re.search(r"[*<{$]", written):
        return None
    if meant is None or attempt.outcome == "outside":
        return "the path leads out of the repository", _right_path(project, attempt.host, bare)
    if meant.kind == "folder":
        return "it is a folder", "name the folder without the @"
    remedy = _right_path(project, attempt.host, bare)
    return f"{meant.path[:200]} is not in the checked tree", remedy


def _right_path(project: Project, host: Node, written: str) -> str:
    if (from_root := locate("", re.sub(r"^(?:\.*/)+", "", written))) and project.look(
        from_root
    ).is_file:
        target = project.look(from_root)
        # One source serves files in several folders, so no single path is right for all.
        if not is_prose(target) and project.generators.source_of(host.real):
            return "write the path without the @"
        line = import_line(host.real, target)
        return f"an import is relative to the folder of its own file; write {line}"
    if (fate := fate_of(project, locate(parent(host.real), written) or "")) and fate.successor:
        return f"write {import_line(host.real, project.look(fate.successor))}, its new path"
    return "write the path of a tracked file; a new one needs `git add` first"


def _without_import(project: Project, attempt: Import) -> str:
    target = project.look(attempt.target or "")
    if can_unite(project, attempt.host, target):
        return unite(project, attempt.host, target).help
    if project.role_of(target):
        return "drop the @, and say in prose when to read the file"
    return "put the imported text in place of the import"


def _never_expanded(project: Project) -> Iterator[FailedImport]:
    """Find imports of real files, in files whose reader has no imports."""
    done = set()
    for agent, delivery, runs in project.outcomes.with_fate("loaded", "cut"):
        host = delivery.file
        is_plain_text = delivery.inert_imports and not agent.opens_mentions
        if not is_plain_text or not mentions(host.content) or (agent.name, host.path) in done:
            continue
        done.add((agent.name, host.path))
        # The imports in another agent's own file are meant for that agent.
        is_foreign = name_of(host.path) != agent.main.pattern and project.is_assumed(agent)
        for written, span in mentions(host.content):
            target = project.look(locate(parent(host.real), written) or "")
            if not target.is_file or markdown.span_at(markdown.code(host.content), span.start):
                continue
            if any(runs[0] in other.runs for other in project.outcomes.of(agent, target)):
                continue  # it arrives anyway, or is reported as hidden
            if project.role_of(host) == "override" and project.tree.is_tracked(host.path):
                continue
            if host.content.text.count(written) > host.content.text.count(f"@{written}"):
                continue  # prose sends this agent there, and the import serves the others
            remedy = f"keep the import, and add a sentence that says when to read {written}"
            is_doubtful = is_foreign
            is_beside = parent(target.path) == parent(host.path)
            if can_unite(project, host, target) and only_points_to(host.content, target):
                remedy = unite(project, host).help
            elif is_beside and only_points_to(host.content, target):
                remedy = merge(project, host, target).help
            elif project.is_assumed(agent) and _says_to_read(host, span):
                is_doubtful = True
            message = "the line arrives as plain text"
            failure = FailedImport(host, span, written, agent, message, remedy)
            yield failure._replace(max_severity="note") if is_doubtful else failure


def _says_to_read(host: Node, span: Span) -> bool:
    """Return True for words like "Follow @x.md", which work as plain text too."""
    before = host.content.text[max(span.start - 40, 0) : span.start]
    return bool(re.search(r"(?i)\b(?:follow|read|see|consult|refer to)\b[\w ]*:? $", before))
