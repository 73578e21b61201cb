from collections.abc import Iterator

from loadlint.agents import all_agents
from loadlint.loading.agent import Agent
from loadlint.loading.files import File
from loadlint.losses.shadowed import only_points_to
from loadlint.project.project import Project, names
from loadlint.project.prompt_files import generator_folder
from loadlint.project.readers import by_most_readers, declaration, known_readers
from loadlint.rule import Fix, Problem
from loadlint.snapshot.node import Edit, Node
from loadlint.text.paths import join, locate, parent
from loadlint.text.phrases import count, subject
from loadlint_rules._files import all_of, flattened_target
from loadlint_rules._references import mentions
from loadlint_rules._remedies import Remedy, add_link_or_import

SUMMARY = "An agent in use gets no instructions, although the repository has some for another"
SEVERITY = "warning"
TEXT_ROLES = ("instructions", "override", "personal", "rule")


def check(project: Project) -> Iterator[Problem]:
    in_use = (agent for agent in project.agents if not project.is_assumed(agent))
    if not (unreached := [agent for agent in in_use if _gets_nothing(project, agent)]):
        return
    whole = _best_source(project, "instructions")
    if not (source := whole or _best_source(project, "rule")):
        return
    for path, agents in _by_wanted_file(project, unreached).items():
        if project.tree.ignores(path):  # each person makes their own
            continue
        action = f"write {path}, with what {subject(agents, 'needs', 'need')} to know"
        remedy = _bridges(project, path, whole) if whole else Remedy(action, action)
        if folder := generator_folder(project.environment):
            action = f"have the tool that reads {folder}/ write {path} too"
            remedy = Remedy(action, action)
        yield Problem(
            source,
            all_of(source),
            f"{subject(agents, 'gets', 'get')} no instructions: there is no {path}, and this "
            "file is for other agents",
            remedy.help,
            names(agents),
            matched=path,
            fix=remedy.fix,
        )


def _by_wanted_file(project: Project, agents: list[Agent]) -> dict[str, list[Agent]]:
    """An agent that reads the file which another needs would get the text twice from its own."""
    mains = sorted({project.look(agent.main.pattern) for agent in agents}, key=by_most_readers)
    found: dict[str, list[Agent]] = {}
    for agent in agents:
        path = next(file.path for file in mains if declaration(agent, file.path))
        found.setdefault(path, []).append(agent)
    return found


def _bridges(project: Project, path: str, source: Node) -> Remedy:
    """Bridge the nested files too: some agents take one name for the whole tree."""
    # Some agents would prefer the new file, and not all of them have imports.
    link = len(known_readers(source.path)) <= len(known_readers(path))
    remedy = add_link_or_import(project, path, _behind_import(project, source), link=link)
    edits: list[Edit] = []
    for each in project.inventory.matches(File(source.path)):
        bridge = project.look(join(each.folder, path))
        is_wanted = each.folder and project.inventory.counts(each) and each.file.is_file
        if is_wanted and bridge.kind == "missing" and not each.file.content.blank:
            fix = add_link_or_import(project, bridge.path, each.file, link=link).fix
            edits += fix.edits if fix else ()
    if not remedy.fix or not edits:
        return remedy
    more = f", and the like in {count(len(edits), 'more folder')}"
    fix = Fix(remedy.fix.title + more, (*remedy.fix.edits, *edits))
    return remedy._replace(help=remedy.help + more, fix=fix)


def _gets_nothing(project: Project, agent: Agent) -> bool:
    """Where a file or a setting was meant for the agent, another rule says why it fails."""
    inventory = project.inventory
    at_root = [each for each in inventory.files(agent) if not each.folder]
    if any(each.declared.role in TEXT_ROLES for each in at_root):
        return False
    plan, fallbacks = project.runs_of(agent)[0].plan, {each.file for each in at_root}
    sent = (each for each in plan.deliveries if each.spans and each.when == "start-up")
    return not (
        plan.failure
        or any(each.file not in fallbacks for each in sent)
        or any(not misplaced.candidate.folder for misplaced in inventory.misplaced_files(agent))
        or any(other is agent for other, _, _ in project.setting_faults())
    )


def _best_source(project: Project, role: str) -> Node | None:
    """Return the root's most widely read file that has text of its own."""
    found = (each for agent in all_agents() for each in project.inventory.files(agent))
    files = {
        each.file
        for each in found
        if not each.folder and each.declared.role == role and project.inventory.counts(each)
    }
    usable = [
        file
        for file in sorted(files, key=by_most_readers)
        if file.is_file and not file.content.blank and not flattened_target(project, file)
    ]
    for file in usable:
        others = (other for other in usable if other.content.size > file.content.size)
        if role == "rule" or not any(only_points_to(file.content, other) for other in others):
            return file
    return None


def _behind_import(project: Project, file: Node) -> Node:
    """Return the file that a bare import stands for, or else the file itself."""
    for written, _ in mentions(file.content)[:1]:
        target = project.look(locate(parent(file.real), written) or "")
        if target.is_file and only_points_to(file.content, target):
            return target
    return file
