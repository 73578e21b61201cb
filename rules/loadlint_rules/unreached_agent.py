from collections.abc import Iterator

from loadlint.agents import all_agents
from loadlint.loading.agent import Agent
from loadlint.losses.shadowed import only_points_to
from loadlint.project.mentions import imported_files, mentions
from loadlint.project.project import Project, names
from loadlint.project.readers import by_most_readers, declaration, known_readers
from loadlint.remedies.bridges import add_bridge
from loadlint.remedies.guides import rivals, survivor, unite
from loadlint.remedies.remedy import Fix, Remedy
from loadlint.rule import Problem
from loadlint.snapshot.node import Edit, Node
from loadlint.text.paths import join, parent
from loadlint.text.phrases import count, subject
from loadlint_rules._files import all_of, flattened_target

SUMMARY = "An agent in use gets no instructions, although the repository has some for another"
SEVERITY = "warning"
EXPLAINS = ["place"]
TEXT_ROLES = ("instructions", "override", "personal", "rule")


def check(project: Project) -> Iterator[Problem]:
    in_use = (agent for agent in project.agents if not project.is_assumed(agent))
    if not (unreached := [agent for agent in in_use if _gets_nothing(project, agent)]):
        return
    whole = survivor(project, "")
    if not (source := whole or _first_rule(project)) or flattened_target(project, source):
        return
    for path, agents in _by_wanted_file(project, unreached).items():
        if project.tree.ignores(path):  # each person makes their own
            continue
        action = f"write {path}, with what {subject(agents, 'needs', 'need')} to know"
        remedy = _bridges(project, path, whole) if whole else Remedy(action)
        if whole and (others := rivals(project, path)):
            remedy = Remedy(f"{unite(project, *others).action}; then {remedy.help}")
        if folders := project.generators.folders_in(""):
            remedy = Remedy(f"have the tool that reads {folders[0]}/ write {path} too")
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
    """Group the agents by the file to add. They share one where they can, to avoid repeats."""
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
    if parent(source.path) and not mentions(source.content):
        link = False  # behind a link, its relative paths would count from another folder
    remedy = add_bridge(project, path, _behind_import(project, source), link=link)
    edits: list[Edit] = []
    for folder in project.guides:
        bridge, kept = project.look(join(folder, path)), survivor(project, folder)
        if folder and kept and bridge.kind == "missing":
            fix = add_bridge(project, bridge.path, kept, link=link).fix
            edits += fix.edits if fix else ()
    if not remedy.fix or not edits:
        return remedy
    more = f", and do the same in {count(len(edits), 'more folder')}"
    fix = Fix(remedy.fix.title + more, (*remedy.fix.edits, *edits))
    return remedy._replace(action=remedy.action + more, fix=fix)


def _gets_nothing(project: Project, agent: Agent) -> bool:
    """Return True if the agent gets no text, and no other rule explains why."""
    inventory = project.inventory
    at_root = [each for each in inventory.files(agent) if not each.folder]
    if any(each.declared.role in TEXT_ROLES for each in at_root):
        return False
    plan, fallbacks = project.runs_of(agent)[0].plan, {each.file for each in at_root}
    sent = (each for each in plan.deliveries if each.arrives_at_startup)
    return not (
        plan.failure
        or any(each.file not in fallbacks for each in sent)
        or any(not misplaced.candidate.folder for misplaced in inventory.misplaced_files(agent))
        or any(other is agent for other, _, _ in project.setting_faults())
    )


def _first_rule(project: Project) -> Node | None:
    """Return the root's most widely read rule, for a repository that has only rules."""
    found = (each for agent in all_agents() for each in project.inventory.files(agent))
    at_root = (c for c in found if not c.folder and c.declared.role == "rule")
    rules = (c.file for c in at_root if project.inventory.counts(c) and not c.file.content.blank)
    return min(rules, key=by_most_readers, default=None)


def _behind_import(project: Project, file: Node) -> Node:
    """Return the file that `file` only imports, or else `file` itself."""
    targets = imported_files(project, file, parent(file.real))[:1]
    return next((each for each in targets if only_points_to(file.content, each)), file)
