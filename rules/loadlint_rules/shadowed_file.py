from collections.abc import Iterator

from loadlint.rule import (
    Agent,
    Group,
    Node,
    Problem,
    Project,
    Related,
    Span,
    Unread,
    agents_of,
    are_alike,
    audience,
    counterpart,
    first_bad_byte,
    launched_in,
    name_of,
    names,
    only_points_to,
    receivers,
    subject,
    unread,
    weight,
)
from loadlint_rules._files import flattened_target
from loadlint_rules._remedies import (
    Remedy,
    import_into,
    imports,
    merge,
    merge_copy,
    replace_with_link,
    stand_in,
)

SUMMARY = "A file's text never arrives, because another file wins"
SEVERITY = "error"


def check(project: Project) -> Iterator[Problem]:
    for loss in unread(project, "hidden"):
        if not _has_own_rule(project, loss):
            yield _problem(project, loss)


def _problem(project: Project, loss: Unread) -> Problem:
    file, winner, content = loss.file, loss.by, loss.file.content
    meant = [
        s for s in loss.encounters if not (s.delivery.borrowed and project.is_assumed(s.agent))
    ]
    agents = agents_of(meant or loss.encounters)
    never = subject(agents, "never loads", "never load")
    is_addition = imports(file, winner)
    is_mentioned = project.role_of(file) == "rule" and file.path in winner.content.text
    if is_addition:
        opening = f"{subject(agents, 'does', 'do')} not get the lines in"
        ending = f", beyond the import of {name_of(winner.path)}"
    elif loss.always:
        opening, ending = never, f": {name_of(winner.path)} wins"
    else:
        folders = (f for s in loss.encounters if s.delivery.by == winner for f in s.folders)
        opening = subject(agents, "skips", "skip")
        ending = f" {launched_in(folders)}, where {name_of(winner.path)} wins"
    remedy = _remedy(project, loss, agents, is_addition=is_addition)
    span = Span(content.trim(content.whole).start, loss.lines[-1].end)
    return Problem(
        file,
        span if file.real == file.path else None,
        f"{opening} this file{ending}",
        remedy.help,
        names(agents),
        (Related(winner.path, 1, "this file is loaded instead"),),
        loss=weight(content, loss.lines),
        ceiling="error" if meant and loss.always and not (is_addition or is_mentioned) else "note",
        fix=remedy.fix,
        group=Group(opening, "file", ending, remedy.for_many),
        assumption=_after_import(file, winner, agents) if remedy.fix else remedy.caveat,
    )


def _remedy(project: Project, loss: Unread, agents: list[Agent], *, is_addition: bool) -> Remedy:
    """The name that more agents read keeps the text, so that nobody else loses it."""
    file, winner = loss.file, loss.by
    if (reason := loss.encounters[0].delivery.reason) and reason.help:
        return Remedy(reason.help, reason.help)
    if project.role_of(file) == "rule":  # its text in the winner would apply everywhere
        action = f"say in {winner.path} when to read"
        return Remedy(f"{action} {file.path}", f"{action} each, by its path")
    if len(audience(winner.path)) < len(audience(file.path)):
        spare, source = winner, counterpart(project, winner, file)
        if not source.is_file:
            action = f"rename {winner.path} to {source.path}"
            return Remedy(action, action)
    else:
        spare, source = file, counterpart(project, file, winner)
        if not source.is_file:
            words, _ = stand_in(project, source.path, file, link=True)
            return Remedy(
                f"add {source.path}, {words}", f"add {name_of(source.path)} beside each, {words}"
            )
    if are_alike(spare.content, source.content):
        return merge_copy(project, spare, source)
    if only_points_to(source.content, spare):
        return replace_with_link(source, spare)
    # Nothing says that the agent runs here, so the file's other readers decide what it holds.
    if spare is file and not is_addition and all(map(project.is_assumed, agents)):
        lacking = [a for a in receivers(project, file) if not project.encounters.reach(a, source)]
        if lacking and (remedy := import_into(project, file, source)):
            return remedy
    return merge(project, spare, source)


def _after_import(file: Node, winner: Node, agents: list[Agent]) -> str:
    return (
        f"the import marks the lines of {name_of(file.path)} as an addition for its own readers; "
        f"move those that {subject(agents, 'needs', 'need')} too into {name_of(winner.path)}"
    )


def _has_own_rule(project: Project, loss: Unread) -> bool:
    """Is the cause a fault in one of the two files, rather than their ranks?"""
    winner = loss.by
    return (
        not winner.is_file
        or winner.content.blank
        or "override" in (project.role_of(winner), project.role_of(loss.file))
        or flattened_target(project, winner) is not None
        or first_bad_byte(loss.file.content) is not None
    )
