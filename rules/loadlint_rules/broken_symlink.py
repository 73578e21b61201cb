from collections.abc import Iterator
from functools import partial

from loadlint.loading.agent import Agent
from loadlint.project.project import Project, agents_of, names
from loadlint.project.runs import ARRIVING
from loadlint.remedies.bridges import link_or_import
from loadlint.remedies.remedy import FIX, WITH_LINKS, Fix
from loadlint.rule import Group, Problem
from loadlint.snapshot.node import Edit, Node
from loadlint.text.paths import join, locate, parent, relative
from loadlint.text.phrases import and_list, quote, subject
from loadlint_rules._files import all_of, dropped, flattened_target, never_loaded, paths_of
from loadlint_rules._references.fate import fate_of
from loadlint_rules._skills import broken_skill_links

SUMMARY = "A link dangles, loops, leaves the repository or was flattened into text"
SEVERITY = "error"
EXPLAINS = ["hidden", "not-a-file", "link"]

FAULTS = {
    "dangling": "leads to nothing in the repository",
    "through-file": "treats a file as a folder",
    "loop": "loops",
    "absolute": "is absolute, so it works on one machine at most",
    "outside": "leaves the repository, so what it loads differs from machine to machine",
}


def check(project: Project) -> Iterator[Problem]:
    yield from (each for each in dropped(project, "link") if not each.file.is_broken_link)
    for file in project.candidates + project.inventory.broken_folders(project.agents):
        if file.is_broken_link:
            yield _with_hidden_files(project, _broken(project, file))
        elif target := flattened_target(project, file):
            yield _with_hidden_files(project, _flattened(project, file, target))
        elif project.tree.is_flattened(file):
            yield from _flattened_here(project, file)
    yield from broken_skill_links(project, partial(_broken, project))


def _broken(project: Project, file: Node) -> Problem:
    written = file.link or ""
    remedy = "point it at a tracked file by a relative path"
    if meant := _likely_target(project, file, written.replace("\\", "/")):
        remedy = f"point it at {relative(meant, parent(file.path))}"
    cause = ": its target ends in white space" if written != written.rstrip() else ""
    return Problem(
        file,
        None,
        f"the link to {quote(written, 120)} {FAULTS[file.kind]}{cause}",
        remedy,
        # Each place outside the repository is a fault of its own, however old the link is.
        matched=written if file.kind in ("absolute", "outside") else "",
    )


def _likely_target(project: Project, file: Node, written: str) -> str | None:
    """Return the target's new path, or the file that a slip of the pen has missed."""
    folder, bare = parent(file.path), written.rstrip()
    if (fate := fate_of(project, locate(folder, bare) or "")) and fate.successor:
        return fate.successor
    # It may have been written from the root, as an absolute path, or in another letter case.
    parts = bare.lower().strip("/").split("/")
    slips = {locate(folder, bare.lower()), join(folder.lower(), parts[-1])}
    slips |= {"/".join(parts[start:]) for start in range(len(parts))}
    found = project.tree.paths_by_name.get(parts[-1], [])
    usable = [path for path in found if path.lower() in slips and project.look(path).exists]
    return max(usable, key=len, default=None)


def _flattened(project: Project, file: Node, written: str) -> Problem:
    target = project.look(locate(parent(file.path), written) or "")
    # git writes a link's target without a line ending. With one, a person left out the @.
    is_typed = file.content.text.endswith("\n")
    _, edit = link_or_import(project, file.path, target, link=not is_typed)
    message = f"agents get only the word {written}: this is a link that was saved as text"
    if not edit.link:
        if is_typed:
            message = f"agents get only the word {written}: without an @ it is no import"
        remedy, for_many = f"{FIX} write @{written}", f"{FIX} make each an import"
        fix = Fix(f"import {written} in {file.path}", (edit,))
    elif project.tree.makes_links:
        remedy, for_many = f"{FIX} make it a link to {written}", f"{FIX} restore the links"
        fix = Fix(f"link {file.path} to {written}", (Edit(file.path, link=written),))
    else:
        remedy = for_many = WITH_LINKS
        fix = None
    return Problem(file, all_of(file), message, remedy, fix=fix, group=Group.sharing(for_many))


def _flattened_here(project: Project, link: Node) -> Iterator[Problem]:
    """Report a tracked link that is valid, but that this checkout holds as a text file."""

    def has_other_route(agent: Agent) -> bool:
        met = project.outcomes.of(agent, link)
        return any(each.delivery.spans and each.delivery.file != link for each in met)

    sent = (each for each in project.outcomes.at(link) if each.delivery.fate in ARRIVING)
    if losers := [agent for agent in agents_of(sent) if not has_other_route(agent)]:
        words, edit = link_or_import(project, link.path, project.look(link.real), link=False)
        remedy = WITH_LINKS if edit.link else f"replace the link with {words}"
        yield Problem(
            link,
            None,
            f"{subject(losers, 'gets', 'get')} only the word {link.link} in this checkout, which "
            "has core.symlinks=false",
            remedy,
            names(losers),
            matched="flattened",
            max_severity="warning",
            group=Group.sharing(remedy),
        )


def _with_hidden_files(project: Project, problem: Problem) -> Problem:
    losing = project.outcomes.losing_to(problem.file)
    hidden = [each for each in losing if each.delivery.fate != "switched-off"]
    message = problem.message
    if hidden:
        losers = subject(agents_of(hidden), "lose", "lose")
        message += f"; it makes {losers} {and_list(paths_of(hidden))}"
    return problem._replace(
        message=message,
        agents=project.readers(problem.file),
        related=never_loaded(paths_of(hidden)),
        certain=True,
    )
