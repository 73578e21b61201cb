"""What the rules on places and links find among skills."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from loadlint.loading.agent import Agent
from loadlint.losses.skills import (
    MisplacedSkill,
    Unshared,
    find_misplaced_skills,
    skill_links,
    unshared,
)
from loadlint.project.project import Project, names
from loadlint.rule import Fix, Group, Problem
from loadlint.snapshot.node import Edit, Node
from loadlint.text.paths import name_of, parent, relative
from loadlint.text.phrases import subject
from loadlint_rules._files import all_of, flattened_target
from loadlint_rules._remedies import FIX, WITH_LINKS, Remedy

OWN_SET = 3  # skills


def _unlisted(file: Node, agents: list[Agent], why: str, remedy: Remedy) -> Problem:
    never = subject(agents, "never lists", "never list")
    return Problem(
        file,
        all_of(file),
        f"{never} this skill: {why}",
        remedy.help,
        names(agents),
        fix=remedy.fix,
        group=Group(never, "skill", f": {why}", remedy.for_many),
    )


def misplaced_skills(project: Project) -> Iterator[Problem]:
    missed: dict[MisplacedSkill, list[Agent]] = defaultdict(list)
    for agent in project.agents:
        for misplaced in find_misplaced_skills(project, agent):
            missed[misplaced].append(agent)
    for (file, right, why), agents in missed.items():
        target, fix = project.look(right), None
        if target.is_file and target.content.data == file.content.data:
            continue
        if target.kind != "missing":
            remedy = for_many = f"move what is worth keeping into {right}"
        elif name_of(file.path) == name_of(right) and parent(file.path) != parent(parent(right)):
            verb, place = ("move", "to") if file.real == file.path else ("link", "as")
            remedy = f"{verb} its folder {place} {parent(right)}"
            for_many = f"{verb} each one's folder directly into {parent(parent(right))}/"
        elif parent(file.path) == parent(right) and file.real == file.path:
            remedy, for_many = f"{FIX} rename it to {name_of(right)}", f"{FIX} rename them"
            fix = Fix(f"rename {file.path} to {right}", (Edit(right, moved_from=file.path),))
        else:
            remedy = f"move it to {right}"
            for_many = f"move each to {parent(parent(right))}/NAME/{name_of(right)}"
        yield _unlisted(file, agents, why, Remedy(remedy, for_many, fix))


def unshared_skills(project: Project) -> Iterator[Problem]:
    gaps: dict[str, list[Unshared]] = defaultdict(list)
    for gap in unshared(project):
        gaps[gap.file.path].append(gap)
    # Where several of the agents' folders each hold skills that the others lack, that is a choice.
    sizes = Counter(parent(parent(path)) for path in gaps)
    own_sets = Counter(parent(parent(top)) for top, size in sizes.items() if size >= OWN_SET)
    for found in gaps.values():
        file, why, agents = found[0].file, found[0].why, [gap.agent for gap in found]
        source = parent(file.real)
        links = {gap.link: relative(source, parent(gap.link)) for gap in found}
        places = " and ".join(dict.fromkeys(parent(link) + "/" for link in links))
        fix = None
        if (own := parent(file.path)) in links:
            remedy = f"replace the folder {own} with a link to {links[own]}"
            for_many = "link each skill's folder instead of its file"
        elif fault := next((gap.first for gap in found if gap.first), None):
            remedy = for_many = f"{fault.help}; then {FIX} link the folder into {places}"
        elif project.tree.makes_links:
            remedy = f"{FIX} link its folder into {places}"
            for_many = f"{FIX} link their folders into {places}"
            edits = tuple(Edit(link, link=target) for link, target in links.items())
            fix = Fix(f"link {' and '.join(links)} to {source}", edits)
        else:
            remedy, for_many = f"copy its folder into {places}", f"copy their folders into {places}"
        problem = _unlisted(file, agents, why, Remedy(remedy, for_many, fix))
        is_apart = own_sets[parent(parent(parent(own)))] > 1
        yield problem._replace(max_severity="note", fix=None) if is_apart else problem


def merge_skill(copy: Node, source: Node) -> Remedy:
    folder = parent(copy.path)
    target = relative(parent(source.real), parent(folder))
    return Remedy(
        f"move the lines worth keeping into {source.real}, and replace the folder {folder} with a "
        f"link to {target}",
        f"keep each skill in {parent(parent(source.real))}/ alone, and link its folder into "
        f"{parent(folder)}/",
    )


def broken_skill_links(project: Project, broken: Callable[[Node], Problem]) -> Iterator[Problem]:
    """`broken` words the finding for a link that leads nowhere."""
    found: dict[Node, list[Agent]] = defaultdict(list)
    for agent in project.agents:
        for file in skill_links(project, agent):
            found[file].append(agent)
    for file, agents in found.items():
        loses = subject(agents, "misses", "miss")
        if file.is_broken_link:
            yield broken(file)._replace(agents=names(agents), certain=True)
        elif target := flattened_target(project, file, or_folder=True):
            remedy, fix = WITH_LINKS, None
            if project.tree.makes_links:
                remedy = f"{FIX} make it a link again"
                fix = Fix(f"link {file.path} to {target}", (Edit(file.path, link=target),))
            message = f"{loses} {target}: this is a link that was saved as text"
            group = Group.sharing(remedy)
            yield Problem(file, all_of(file), message, remedy, names(agents), fix=fix, group=group)
        elif project.tree.is_flattened(file):
            cause = " in this checkout, which has no symbolic links"
            yield Problem(
                file,
                None,
                f"{loses} {file.link}{cause}",
                WITH_LINKS,
                names(agents),
                matched="flattened",
                max_severity="warning",
                group=Group(f"{loses} the target of", "link", cause, WITH_LINKS),
            )
