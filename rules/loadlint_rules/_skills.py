"""The findings about skills for `misplaced-file`, `missing-bridge` and `broken-symlink`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from loadlint.loading.agent import Agent
from loadlint.loading.skills.skill import top_of
from loadlint.losses.skills import Unshared, find_misplaced_skills, skill_links, unshared
from loadlint.project.project import Project, names
from loadlint.remedies.places import link_skill, move
from loadlint.remedies.remedy import FIX, WITH_LINKS, Fix, Remedy
from loadlint.rule import Group, Problem
from loadlint.snapshot.node import Edit, Node
from loadlint.text.paths import name_of, parent, relative
from loadlint.text.phrases import subject
from loadlint_rules._files import all_of, flattened_target

OWN_SET = 3  # this many unshared skills in one folder look like a deliberate set


def _unlisted(file: Node, agents: list[Agent], why: str, remedy: Remedy) -> Problem:
    never = subject(agents, "never lists", "never list")
    return Problem(
        file,
        all_of(file),
        f"{never} this skill: {why}",
        remedy.help,
        names(agents),
        fix=remedy.fix,
        group=Group(never, "skill", f": {why}", remedy.help_for_many),
    )


def misplaced_skills(project: Project) -> Iterator[Problem]:
    missed = defaultdict(list)
    for agent in project.agents:
        for misplaced in find_misplaced_skills(project, agent):
            missed[misplaced].append(agent)
    for (file, right, why), agents in missed.items():
        target, top = project.look(right), parent(parent(right))
        if target.is_file and target.content.data == file.content.data:
            continue
        if not file.path.lower().endswith(".md"):
            remedy = Remedy(f"save it as {right}", f"save each as {top}/NAME/{name_of(right)}")
        elif target.kind != "missing":
            remedy = Remedy(f"move what is worth keeping into {right}")
        elif name_of(file.path) == name_of(right) and parent(file.path) != top:
            verb, place = ("move", "to") if file.real == file.path else ("link", "as")
            remedy = Remedy(
                f"{verb} its folder {place} {parent(right)}",
                f"{verb} each one's folder directly into {top}/",
            )
        else:
            remedy = move(file, right, f"move each to {top}/NAME/{name_of(right)}")
            remedy = remedy._replace(fix=None) if file.link else remedy
        yield _unlisted(file, agents, why, remedy)


def unshared_skills(project: Project) -> Iterator[Problem]:
    gaps: dict[str, list[Unshared]] = defaultdict(list)
    for gap in unshared(project):
        gaps[gap.file.path].append(gap)
    # Where several of the agents' folders each hold skills that the others lack, that is a choice.
    sizes = Counter(parent(parent(path)) for path in gaps)
    own_sets = Counter(parent(parent(top)) for top, size in sizes.items() if size >= OWN_SET)
    for found in gaps.values():
        file, agents = found[0].file, [gap.agent for gap in found]
        remedy = _sharing(project, found)
        if own_sets[parent(parent(parent(parent(file.path))))] > 1:
            problem = _unlisted(file, agents, found[0].why, remedy._replace(fix=None))
            yield problem._replace(max_severity="note")
        else:
            yield _unlisted(file, agents, found[0].why, remedy)


def _sharing(project: Project, gaps: list[Unshared]) -> Remedy:
    file, links = gaps[0].file, list(dict.fromkeys(gap.link for gap in gaps))
    if (own := parent(file.path)) in links:
        return Remedy(
            f"replace the folder {own} with a link to {relative(parent(file.real), parent(own))}",
            "link each skill's folder instead of its file",
        )
    links = _fewest(gaps, links)
    remedy = link_skill(file, links)
    if fault := next((gap.first for gap in gaps if gap.first), None):
        return Remedy(f"{fault.help}; then {remedy.help}")
    if not project.tree.makes_links:
        return Remedy(f"copy its folder into {' and '.join(parent(each) + '/' for each in links)}")
    return remedy


def _fewest(gaps: list[Unshared], links: list[str]) -> list[str]:
    """Keep one link alone if it serves every agent, so that none meets the skill twice."""
    searched = [{top_of(declared) for declared in gap.agent.skills.files} for gap in gaps]
    return [link for link in links if all(parent(link) in tops for tops in searched)][:1] or links


def broken_skill_links(project: Project, broken: Callable[[Node], Problem]) -> Iterator[Problem]:
    """Report broken links to skills. `broken` builds the problem for one that leads nowhere."""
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
