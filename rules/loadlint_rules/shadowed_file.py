import re
from collections.abc import Iterator

from loadlint.agents import all_agents
from loadlint.losses.copies import Copy, are_alike
from loadlint.losses.shadowed import ShadowedFile, shadowed_files
from loadlint.project.project import Project, agents_of, names
from loadlint.remedies.bridges import imports
from loadlint.remedies.guides import unhide
from loadlint.remedies.remedy import Remedy
from loadlint.rule import Group, Problem, Related
from loadlint.text.content import Span, first_bad_byte
from loadlint.text.paths import name_of
from loadlint.text.phrases import count, launched_in, subject, weight
from loadlint_rules._files import flattened_target

SUMMARY = "A file's text never arrives, because another file wins"
SEVERITY = "error"
EXPLAINS = ["hidden"]

# Words such as "Claude-specific", which open a file that adds to the shared one for one agent.
ONLY_FOR = rf"(?i)\b(?:{'|'.join(agent.name for agent in all_agents())})(?: \w+)?[- ]specific\b"


def check(project: Project) -> Iterator[Problem]:
    reported = set()
    for loss in shadowed_files(project.outcomes, "hidden"):
        reported.add(loss.file.real)
        if _is_a_loss(project, loss):
            yield _problem(project, loss, _remedy(project, loss))
    for loss in shadowed_files(project.unlikely_outcomes, "hidden"):
        if loss.file.real not in reported and _is_a_loss(project, loss):
            yield _for_unlikely_agent(project, loss)


def _for_unlikely_agent(project: Project, loss: ShadowedFile) -> Problem:
    """Return a note, unless one agent's main file loses its own text to another's."""
    name, winner, remedy = name_of(loss.file.path), name_of(loss.by.path), _remedy(project, loss)
    problem = _problem(project, loss, remedy)
    is_shared = {name, winner} <= {agent.main.pattern for agent in all_agents()}
    # A winner that names the file sends its readers there.
    is_known = name in loss.by.content.text
    only_imports = all(loss.file.content.slice(line).startswith("@") for line in loss.lines)
    is_harmless = not is_shared or is_known or only_imports or _is_only_reworded(loss)
    if is_harmless or problem.max_severity == "note":
        return _problem(project, loss, remedy._replace(fix=None))._replace(max_severity="note")
    opening = f"the agents that read {winner} never get"
    return problem._replace(
        message=f"{opening} {count(len(loss.lines), 'line')} of this file",
        group=Group(opening, "file", "", remedy.help_for_many),
    )


def _is_only_reworded(loss: ShadowedFile) -> bool:
    """Return True for a copy that says no more than the winner. `drifted-copy` covers it."""
    if not are_alike(loss.file.content, loss.by.content):
        return False
    own, lacking = Copy(loss.file, loss.by).differences()
    return len(own) <= len(lacking)


def _problem(project: Project, loss: ShadowedFile, remedy: Remedy) -> Problem:
    file, winner, content = loss.file, loss.by, loss.file.content
    agents = agents_of(loss.outcomes)
    never = subject(agents, "never loads", "never load")
    is_addition = imports(file, winner)
    is_for_one = name_of(winner.path) in content.text and re.search(ONLY_FOR, content.text[:600])
    is_mentioned = project.role_of(file) == "rule" and file.path in winner.content.text
    if is_addition:
        opening = f"{subject(agents, 'does', 'do')} not get the lines in"
        ending = f", apart from its import of {name_of(winner.path)}"
    elif loss.always:
        opening, ending = never, f": {name_of(winner.path)} wins"
    else:
        folders = (f for s in loss.outcomes if s.delivery.by == winner for f in s.folders)
        opening = subject(agents, "skips", "skip")
        ending = f" {launched_in(folders)}, where {name_of(winner.path)} wins"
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
        group=Group(opening, "file", ending, remedy.help_for_many),
    )


def _remedy(project: Project, loss: ShadowedFile) -> Remedy:
    if (reason := loss.outcomes[0].delivery.reason) and reason.help:
        return Remedy(reason.help)
    return unhide(project, loss.file, loss.by)


def _is_a_loss(project: Project, loss: ShadowedFile) -> bool:
    """Return False if another rule reports it, or a copy differs only in names and link paths."""
    if _has_own_rule(project, loss):
        return False
    is_copy = are_alike(loss.file.content, loss.by.content)
    return not is_copy or bool(Copy(loss.file, loss.by).differences()[0])


def _has_own_rule(project: Project, loss: ShadowedFile) -> bool:
    """Return True if the cause is a fault in one of the two files, rather than their ranks."""
    winner = loss.by
    return (
        not winner.is_file
        or winner.content.blank
        or "override" in (project.role_of(winner), project.role_of(loss.file))
        or flattened_target(project, winner) is not None
        or first_bad_byte(loss.file.content) is not None
    )
