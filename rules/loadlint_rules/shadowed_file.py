import re
from collections.abc import Iterator

from loadlint.agents import all_agents
from loadlint.losses.copies import Copy, are_alike
from loadlint.losses.shadowed import ShadowedFile, only_points_to, shadowed_files
from loadlint.project.project import Project, agents_of, names
from loadlint.project.readers import counterpart, known_readers, receivers
from loadlint.rule import Group, Problem, Related
from loadlint.text.content import Span, first_bad_byte
from loadlint.text.paths import name_of
from loadlint.text.phrases import count, launched_in, subject, weight
from loadlint_rules._files import flattened_target
from loadlint_rules._remedies import (
    Remedy,
    import_into,
    imports,
    link_or_import,
    merge,
    merge_copy,
    replace_with_link,
)

SUMMARY = "A file's text never arrives, because another file wins"
SEVERITY = "error"

# How a file opens when it adds to the shared one what only its own agent needs.
ONLY_FOR = rf"(?i)\b(?:{'|'.join(agent.name for agent in all_agents())})(?: \w+)?[- ]specific\b"


def check(project: Project) -> Iterator[Problem]:
    reported = set()
    for loss in shadowed_files(project.outcomes, "hidden"):
        reported.add(loss.file.real)
        if _is_a_loss(project, loss):
            yield _problem(project, loss)
    for loss in shadowed_files(project.unlikely_outcomes, "hidden"):
        if loss.file.real not in reported and _is_a_loss(project, loss):
            yield _for_unlikely_agent(project, loss)


def _for_unlikely_agent(project: Project, loss: ShadowedFile) -> Problem:
    """Of its losses, only one fails: another agent's main file, behind the one that most read."""
    problem, name, winner = _problem(project, loss), name_of(loss.file.path), name_of(loss.by.path)
    is_shared = {name, winner} <= {agent.main.pattern for agent in all_agents()}
    # A winner that names the file sends its readers there.
    is_known = name in loss.by.content.text
    only_imports = all(loss.file.content.slice(line).startswith("@") for line in loss.lines)
    if (
        not is_shared
        or is_known
        or only_imports
        or _is_only_reworded(loss)
        or problem.max_severity == "note"
    ):
        return problem._replace(max_severity="note", fix=None)
    remedy = _for_readers_of_both(project, loss)
    opening = f"the agents that read {winner} never get"
    return problem._replace(
        message=f"{opening} {count(len(loss.lines), 'line')} of this file",
        help=remedy.help,
        fix=remedy.fix,
        group=Group(opening, "file", "", remedy.for_many),
    )


def _is_only_reworded(loss: ShadowedFile) -> bool:
    """Is it a copy that says no more than the winner? `drifted-copy` shows how they differ."""
    if not are_alike(loss.file.content, loss.by.content):
        return False
    own, lacking = Copy(loss.file, loss.by).differences()
    return len(own) <= len(lacking)


def _for_readers_of_both(project: Project, loss: ShadowedFile) -> Remedy:
    """Where the file's own readers lack the winner too, one import ends both faults."""
    file, source = loss.file, counterpart(project, loss.file, loss.by)
    lacking = [a for a in receivers(project, file) if not project.outcomes.is_loaded_by(a, source)]
    would_help = lacking and source.is_file and not are_alike(file.content, source.content)
    return (import_into(project, file, source) if would_help else None) or _remedy(project, loss)


def _problem(project: Project, loss: ShadowedFile) -> Problem:
    file, winner, content = loss.file, loss.by, loss.file.content
    agents = agents_of(loss.outcomes)
    never = subject(agents, "never loads", "never load")
    is_addition = imports(file, winner)
    is_for_one = name_of(winner.path) in content.text and re.search(ONLY_FOR, content.text[:600])
    is_mentioned = project.role_of(file) == "rule" and file.path in winner.content.text
    if is_addition:
        opening = f"{subject(agents, 'does', 'do')} not get the lines in"
        ending = f", beyond the import of {name_of(winner.path)}"
    elif loss.always:
        opening, ending = never, f": {name_of(winner.path)} wins"
    else:
        folders = (f for s in loss.outcomes if s.delivery.by == winner for f in s.folders)
        opening = subject(agents, "skips", "skip")
        ending = f" {launched_in(folders)}, where {name_of(winner.path)} wins"
    remedy = _remedy(project, loss)
    is_meant = is_addition or is_mentioned or is_for_one
    span = Span(content.trim(content.whole).start, loss.lines[-1].end)
    return Problem(
        file,
        span if file.real == file.path else None,
        f"{opening} this file{ending}",
        remedy.help,
        names(agents),
        (Related(winner.path, 1, "this file is loaded instead"),),
        loss=weight(content, loss.lines),
        lost=((file, loss.lines),),
        max_severity="error" if loss.always and not is_meant else "note",
        fix=remedy.fix,
        group=Group(opening, "file", ending, remedy.for_many),
    )


def _remedy(project: Project, loss: ShadowedFile) -> Remedy:
    """The name that more agents read keeps the text, so that nobody else loses it."""
    file, winner = loss.file, loss.by
    if (reason := loss.outcomes[0].delivery.reason) and reason.help:
        return Remedy(reason.help, reason.help)
    if project.role_of(file) == "rule":  # its text in the winner would apply everywhere
        action = f"say in {winner.path} when to read"
        return Remedy(f"{action} {file.path}", f"{action} each, by its path")
    if len(known_readers(winner.path)) < len(known_readers(file.path)):
        spare, source = winner, counterpart(project, winner, file)
        if not source.is_file:
            action = f"rename {winner.path} to {source.path}"
            return Remedy(action, action)
    else:
        spare, source = file, counterpart(project, file, winner)
        if not source.is_file:
            words, _ = link_or_import(project, source.path, file, link=True)
            return Remedy(
                f"add {source.path}, {words}", f"add {name_of(source.path)} beside each, {words}"
            )
    if are_alike(spare.content, source.content):
        return merge_copy(project, spare, source)
    if only_points_to(source.content, spare):
        return replace_with_link(source, spare)
    return merge(project, spare, source)


def _is_a_loss(project: Project, loss: ShadowedFile) -> bool:
    """A copy loses nothing where it differs only in its own name and the way to its links."""
    if _has_own_rule(project, loss):
        return False
    is_copy = are_alike(loss.file.content, loss.by.content)
    return not is_copy or bool(Copy(loss.file, loss.by).differences()[0])


def _has_own_rule(project: Project, loss: ShadowedFile) -> bool:
    """Is the cause a fault in one of the two files, rather than their ranks?"""
    winner = loss.by
    return (
        not winner.is_file
        or winner.content.blank
        or "override" in (project.role_of(winner), project.role_of(loss.file))
        or flattened_target(project, winner) is not None
        or first_bad_byte(loss.file.content) is not None
    )
