import re
from collections.abc import Iterator

from loadlint.loading.agent import Agent
from loadlint.losses.misplaced import misplaced_rules
from loadlint.losses.shadowed import only_points_to, prose_lines
from loadlint.project.inventory import MisplacedFile
from loadlint.project.mentions import imported_files
from loadlint.project.project import Project, names
from loadlint.project.readers import compete, has_role, known_readers, outcomes_for
from loadlint.remedies.bridges import then_bridge
from loadlint.remedies.guides import merge
from loadlint.remedies.places import move
from loadlint.remedies.remedy import Remedy
from loadlint.rule import Group, Problem
from loadlint.snapshot.node import Node
from loadlint.text.content import line_set
from loadlint.text.paths import join, name_of, parent
from loadlint.text.phrases import subject
from loadlint_rules._files import all_of, dropped, flattened_target
from loadlint_rules._skills import misplaced_skills

SUMMARY = "An instruction file or a skill has a name or a place that its agent does not read"
SEVERITY = "warning"
EXPLAINS = ["place"]


def check(project: Project) -> Iterator[Problem]:
    missed: dict[str, tuple[MisplacedFile, list[Agent]]] = {}
    for agent in project.agents:
        for each in [*project.inventory.misplaced_files(agent), *misplaced_rules(project, agent)]:
            if project.inventory.counts(each.candidate) and _is_lost(project, agent, each):
                missed.setdefault(each.candidate.file.path, (each, []))[1].append(agent)
    yield from (_problem(project, *found) for found in missed.values())
    yield from dropped(project, "place")
    yield from misplaced_skills(project)


def _problem(project: Project, misplaced: MisplacedFile, agents: list[Agent]) -> Problem:
    file, never = misplaced.candidate.file, subject(agents, "never loads", "never load")
    reason = f"{'it' if len(agents) == 1 else agents[0].title} {misplaced.reason}"
    remedy = _remedy(project, file, misplaced)
    group = Group(never, "file", f": {reason}", remedy.help_for_many)
    return Problem(
        file,
        all_of(file),
        f"{never} this file: {reason}",
        remedy.help,
        names(agents),
        fix=remedy.fix,
        group=group if remedy.action_for_many else None,
    )


def _remedy(project: Project, file: Node, misplaced: MisplacedFile) -> Remedy:
    right = misplaced.right_path
    if parent(right) == file.path:
        return Remedy(f"make {file.path} a folder, and save the text as {right}")
    # A path in the home may hold a file of the user's own.
    if project.look(right).kind != "missing" or right.startswith("~"):
        return Remedy(f"move its text into {right}")
    remedy = move(file, right, f"move them to {parent(right)}/" if has_role(right, "rule") else "")
    sequel = _sequel(project, file, misplaced)
    if not sequel and not remedy.action_for_many:
        sequel = then_bridge(project, right)
    return Remedy(remedy.action + sequel) if sequel else remedy


def _sequel(project: Project, file: Node, misplaced: MisplacedFile) -> str:
    """Return what else must change with the move, so that no agent loses by it."""
    right = misplaced.right_path
    for _, each, _ in outcomes_for(project, file):
        if each.importer:
            return f", and correct the import in {each.importer.path}"
        if each.file.link and parent(right) != parent(file.path):  # a rename's fix does that
            return f", and correct the link {each.file.path}"
    if parent(right) != parent(file.path) and imported_files(project, file, parent(file.path)):
        return ", and correct the paths of its imports"
    if has_role(right, "rule"):
        return ""  # a rule stands beside the guide, and takes nothing over from it
    for declared in (each for agent in project.agents for each in agent.loader.files):
        if declared.role == "instructions" and "*" not in declared.pattern:
            rival = project.look(join(misplaced.candidate.folder, declared.pattern.lstrip("/")))
            has_text = rival.is_file and rival.content is not file.content
            if has_text and compete(known_readers(right), right, rival.path):
                return f"; then {merge(project, rival, file._replace(path=right)).help}"
    return ""


def _is_lost(project: Project, agent: Agent, misplaced: MisplacedFile) -> bool:
    file = misplaced.candidate.file
    is_readme = name_of(file.path).lower() in ("readme.md", "index.md")
    # `broken-symlink` explains a link to a folder that was saved as text.
    has_text = (
        file.is_file
        and not file.content.blank
        and not flattened_target(project, file, or_folder=True)
    )
    if not has_text or is_readme or project.outcomes.is_loaded_by(agent, file):
        return False
    right = project.look(misplaced.right_path)
    if not right.is_file:
        return True
    is_copy = all(line in line_set(right.content) for _, line in prose_lines(file.content))
    is_named = name_of(file.path) in re.findall(r"[\w.-]*\w", right.content.text)
    return not (is_copy or is_named or only_points_to(file.content, right))
