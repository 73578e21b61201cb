"""Choose the agents for the `agents:` list of `.loadlint.yaml`, and add that list."""

import shutil
from collections.abc import Sequence

from loadlint.agents import all_agents
from loadlint.checker.finding import Finding, Report
from loadlint.checker.ignores import matching_ignores
from loadlint.checker.judging import find, rules_on
from loadlint.checker.registry import all_rules
from loadlint.commands.init.setup import ByHand, Setup
from loadlint.config.schema import Ignore
from loadlint.project.project import Project
from loadlint.text.phrases import and_list, count

CONFIG = """\
# Settings for loadlint. Every key is optional; `lint explain` lists the rules.

# Only these agents are checked.
{agents}
# rules: {{stale-path: warning}}
# exclude: ["third_party/**"]
# ignore:
#   - {{rule: shadowed-file, path: CLAUDE.md, reason: "only Claude Code needs it"}}
"""


def choose(today: Sequence[Report], given: Sequence[str]) -> dict[str, str]:
    """Return the names of the agents to list, each with the reason."""
    projects = [report.project for report in today]
    if listed := given or projects[0].chosen:
        return {agent.name: "" for agent in all_agents() if agent.name in listed}
    tuned = projects[0].config.tuning
    shown = {}
    for agent in all_agents():
        if agent.name in tuned or any(each.inventory.shows_use_of(agent) for each in projects):
            shown[agent.name] = "in the repository"
        elif any(map(shutil.which, agent.programs)):
            shown[agent.name] = "on PATH"
    # Keep an assumed agent if the list would otherwise be empty, or would hide one of its errors.
    assumed = [agent.name for agent in all_agents() if agent.assumed == "error"]
    errors = (error for report in today for error in _errors(report))
    hurt = {name for each in errors if shown.keys().isdisjoint(each.agents) for name in each.agents}
    kept = {name: "assumed, and it has an error today" for name in assumed if name in hurt}
    return shown | kept or dict.fromkeys(assumed, "assumed, since there is no sign of any agent")


def add(
    setup: Setup, path: str, chosen: dict[str, str], today: Report, then: Report, *, is_given: bool
) -> Report:
    """Plan to add the list. Return the report that will hold: `then` if it is added, or `today`."""
    names = list(chosen)
    line = f"agents: [{', '.join(names)}]\n"
    settings = setup.settings(path)
    if listed := settings.get("agents"):
        if set(listed) != set(names):
            reason = "it has another list, which this would replace"
            setup.by_hand.append(ByHand(path, reason, line))
        return today
    changes = len(setup.changes)
    if not setup.has(path):
        setup.edit(path, lambda _: CONFIG.format(agents=line), line)
    elif not is_given and _used_ignores(today.project) - _used_ignores(then.project):
        setup.by_hand.append(ByHand(path, "it has `ignore` entries for other agents", line))
    else:
        setup.add_settings(path, {"agents": names})
    groups = (
        ", ".join(name for name in names if chosen[name] == sign) + (f" ({sign})" if sign else "")
        for sign in dict.fromkeys(chosen.values())
    )
    setup.notes.append(f"Agents: {'; '.join(groups)}.")
    if others := [agent.name for agent in all_agents() if agent.name not in chosen]:
        setup.notes.append(f"Left out: {', '.join(others)}. Add any that a teammate uses.")
    for agent in today.project.agents:
        if agent.name in others and today.project.look(agent.main.pattern).is_file:
            setup.notes.append(
                f"{agent.title} would read your {agent.main.pattern}, but is not checked. "
                f"If anyone runs it, add `{agent.name}` to `agents` in {path}."
            )
    left = {(error.rule, error.path) for error in _errors(then)}
    if ended := [error for error in _errors(today) if (error.rule, error.path) not in left]:
        places = and_list(
            dict.fromkeys(
                f"{error.rule} in {error.path} ({', '.join(error.agents)})" for error in ended
            )
        )
        setup.notes.append(
            f"This list hides {count(len(ended), 'error')} that only the agents left out have: "
            f"{places}."
        )
    return then if len(setup.changes) > changes else today


def _errors(report: Report) -> list[Finding]:
    return [finding for finding in report.findings if finding.severity == "error"]


def _used_ignores(project: Project) -> set[Ignore]:
    entries = project.config.ignore
    found = find(project, rules_on(project, all_rules())) if entries else []
    return {entry for matching in matching_ignores(entries, found) for entry in matching}
