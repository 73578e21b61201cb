"""Whether a skill, command or subagent is in an agent's listing, and what would put it there."""

import re

from loadlint.loading.plan import Launch
from loadlint.loading.skills.skill import Skill, top_of
from loadlint.project.skills import explain, met_or_missed, places
from loadlint.remedies.places import link_skill
from loadlint.text.markdown import body_start
from loadlint.text.paths import inside, join, name_of, parent
from loadlint.text.phrases import folder_name
from loadlint.views.why_help import help_from_check
from loadlint.views.why_query import WhyQuery

Verdict = tuple[bool, str, str | None]  # whether it arrives, the reason, the help
BY_CAUSE = {
    "hidden": "give it another name",
    "link": "link the skill's folder instead",
    "not-a-file": "make it a regular file",
    "setting": "change that setting",
    "waiting": "have it read a file that its `paths` match",
}


def as_skill(query: WhyQuery) -> Verdict | None:
    """Answer for a skill, command or subagent of the agent's. Return None for any other file."""
    agent = query.agent
    if skill := _entry(query):
        if skill.listed:
            return _listed(query, skill)
        return False, explain(query.project, agent, skill) or "", _help(query, skill)
    if (folder := _searched_from(query)) is not None:
        reason = f"{agent.title} does not list it: it needs a launch in {folder_name(folder)}."
        return False, reason, _start_there(query)
    return None


def _entry(query: WhyQuery) -> Skill | None:
    skills = met_or_missed(query.project, query.run)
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
    if not (reason := skill.reason):
        return None
    if reason.cause == "cut" and (excess := query.run.skill_list.excess):
        return excess.remedy
    if reason.cause == "waiting" and "plugin" in reason.detail:
        return "install the plugin"
    is_elsewhere = reason.cause in ("place", "waiting")
    return (
        (is_elsewhere and _start_there(query))
        or help_from_check(query, query.file, reason)
        or (is_elsewhere and link_that_lists(query))
        or BY_CAUSE.get(reason.cause)
    )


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


def link_that_lists(query: WhyQuery) -> str | None:
    """Find a searched folder in which a link to the skill's folder gets it listed."""
    folder = parent(query.file.real)
    for declared in query.agent.skills.files if folder else ():
        path = join(query.project.look(top_of(declared)).real, name_of(folder))
        if declared.role == "skill" and query.project.look(path).kind == "missing":
            remedy = link_skill(query.file, [path])
            skill = remedy.fix and _entry(query.after(remedy.fix.edits, query.file.path))
            if skill and skill.listed:
                return remedy.action
            if skill and skill.fault:
                return f"{skill.fault.help}; then {remedy.action}"
    return None
