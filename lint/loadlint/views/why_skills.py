"""Whether a skill, command or subagent is in an agent's listing, and what would put it there."""

import re

from loadlint.agents import all_agents
from loadlint.loading.plan import Launch
from loadlint.loading.skills.skill import SKILL_FILE, Skill, top_of
from loadlint.project.skills import explain, met_or_missed, places
from loadlint.snapshot.node import Edit
from loadlint.text.markdown import body_start
from loadlint.text.paths import inside, join, name_of, parent, relative
from loadlint.text.phrases import and_list, folder_name
from loadlint.views.why_help import link_command
from loadlint.views.why_query import WhyQuery

Verdict = tuple[bool, str, str | None]  # whether it arrives, the reason, the help
PLAIN = {
    "hidden": "give it another name",
    "setting": "change that setting",
    "waiting": "have it read a file that its `paths` match",
    "not-a-file": "make it a regular file",
}


def as_skill(query: WhyQuery) -> Verdict | None:
    """Return None for a file that is no skill, command or subagent of the agent's."""
    agent, file = query.agent, query.file
    if skill := _entry(query):
        if skill.listed:
            return _listed(query, skill)
        return False, explain(query.project, agent, skill) or "", _help(query, skill)
    if (folder := _searched_from(query)) is not None:
        reason = f"{agent.title} does not list it: it needs a launch in {folder_name(folder)}."
        return False, reason, _start_there(query)
    if name_of(file.path) != SKILL_FILE:
        return None
    if not agent.skills.searches:
        known = and_list((each.title for each in all_agents() if each.skills.searches), 7)
        reason = f"{agent.title} may list this skill: loadlint models skills only for {known}."
        return False, reason, None
    reason = f"{agent.title} does not list this skill: it does not search that folder."
    return False, reason, _link(query)


def _entry(query: WhyQuery) -> Skill | None:
    skills = met_or_missed(query.project, query.agent, query.launch)
    own = [skill for skill in skills if skill.file.real == query.file.real]
    return max(own, key=lambda skill: skill.listed, default=None)


def _listed(query: WhyQuery, skill: Skill) -> Verdict:
    title, kind, line = query.agent.title, skill.kind, query.line
    flaw = explain(query.project, query.agent, skill)
    if not line:
        whole = f"{title} lists this {kind}'s name and description, and reads it when it is used."
        return True, flaw or whole, _help(query, skill) if skill.fault else None
    value = " ".join(re.sub(r"^[\w-]+:", "", query.text).strip(" \t\"'").split())
    is_name = query.text.startswith("name:") and value == skill.name
    if is_name or (value and value in " ".join(skill.description.split())):
        return True, f"{title} gets this line in its listing of this {kind}.", None
    if line.start >= body_start(query.file.content):
        reason = f"{title} gets the body of this {kind} only when it is used."
        return False, reason, f"ask it to use the {kind} `{skill.name}`"
    if flaw:
        return False, flaw, _help(query, skill)
    reason = f"{title} lists only the name and the description of this {kind}."
    return False, reason, "say it in the description"


def _help(query: WhyQuery, skill: Skill) -> str | None:
    if skill.fault:
        return skill.fault.help
    cause = skill.reason.cause if skill.reason else ""
    excess = query.agent.skill_list(query.project.environment, query.launch).excess
    if cause == "cut" and excess:
        return excess.remedy
    if cause == "link":
        return "link the skill's folder instead"
    elsewhere = cause in ("place", "waiting") and (_start_there(query) or _link(query))
    return elsewhere or PLAIN.get(cause)


def _searched_from(query: WhyQuery) -> str | None:
    """Return another launch folder, from which the agent would search for the file."""
    for place in places(query.project, query.agent):
        is_other = place.folder != query.launch.folder
        if is_other and inside(query.file.path, place.top.path):
            return place.folder if _entry(query.launched(Launch(place.folder))) else None
    return None


def _start_there(query: WhyQuery) -> str | None:
    folder = _searched_from(query)
    if folder is None or not (skill := _entry(there := query.launched(Launch(folder)))):
        return None
    words = f"start it in {folder_name(folder)}"
    return words if skill.listed else (rest := _help(there, skill)) and f"{words}, and {rest}"


def _link(query: WhyQuery) -> str | None:
    """Find a searched folder in which a link to the skill's folder gets it listed."""
    folder = parent(query.file.real)
    for declared in query.agent.skills.files if folder else ():
        top = query.project.look(top_of(declared))
        path = join(top.real, name_of(folder))
        if declared.role == "skill" and query.project.look(path).kind == "missing":
            target = relative(folder, top.real)
            skill = _entry(query.after([Edit(path, link=target)], query.file.path))
            words = f"run `{link_command(query, path, target)}`"
            if skill and skill.listed:
                return words
            if skill and skill.fault:
                return f"{words}, and ask again, since {skill.fault.message}"
    return None
