"""Describes a launch of each agent: every file that loads, and every candidate that does not."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from loadlint.agents import all_agents
from loadlint.loading.agent import Agent
from loadlint.loading.plan import Budget, Delivery, Launch, Plan, When, withheld
from loadlint.loading.skills.skill import Skill
from loadlint.losses.shadowed import only_points_to
from loadlint.project.inventory import Candidate
from loadlint.project.project import Project
from loadlint.project.skills import cause_of, explain, met_or_missed
from loadlint.snapshot.node import Node
from loadlint.text.paths import inside, join, parent
from loadlint.text.phrases import folder_name, line_ranges, lost_headings
from loadlint.text.tokens import tokens


class FileView(NamedTuple):
    """What becomes of one file in a launch."""

    path: str
    real_path: str
    bytes: int
    tokens: int  # a rough count of the text that arrives, or else of the whole file
    fate: str
    when: When
    by: str | None = None
    imported_by: str | None = None
    waits_for: str | None = None
    reason: str | None = None
    lost_lines: tuple[tuple[int, int], ...] = ()
    lost_headings: tuple[str, ...] = ()
    blocked_by: tuple[tuple[int, str], ...] = ()  # line and words


class SkillView(NamedTuple):
    """What becomes of one skill, command or subagent in a launch."""

    kind: str
    path: str
    real_path: str
    name: str
    listed: bool
    description_chars: int  # how many arrive
    reason: str | None  # None when it is listed whole
    cause: str | None  # the same as a clause


class Context(NamedTuple):
    """What one agent receives in one launch, as `lint context` shows it."""

    agent: str
    title: str
    version: str
    verified: bool
    folder: str
    files: tuple[FileView, ...]
    tokens: int
    budget: Budget | None
    assumptions: tuple[str, ...]
    edit: str
    failure: str | None
    plan: Plan
    skills: tuple[SkillView, ...] = ()
    skill_tokens: int = 0

    @property
    def prompt(self) -> str:
        """The instruction text that arrives, in prompt order."""
        return self.plan.prompt()


def agents_for(project: Project, launch: Launch) -> list[Agent]:
    """Return the agents in use, and the assumed ones. The user's own files show use, too."""
    agents = [a for a in all_agents() if a in project.agents or a in project.unlikely_agents]
    if project.environment.home and not project.chosen:
        return [a for a in all_agents() if a in agents or _has_home_files(project, a, launch)]
    return agents


def describe_all(project: Project, launch: Launch) -> list[Context]:
    return [describe(project, agent, launch) for agent in agents_for(project, launch)]


def _has_home_files(project: Project, agent: Agent, launch: Launch) -> bool:
    paths = [d.file.path for d in agent.load(project.environment, launch).deliveries]
    return any(map(os.path.isabs, paths)) or any(_misplaced_at_home(project, agent))


def _misplaced_at_home(project: Project, agent: Agent) -> Iterator[Node]:
    paths = agent.misplaced_at_home(project.environment) if project.environment.home else ()
    return (file for file in map(project.environment.look, paths) if file.is_file)


def describe(project: Project, agent: Agent, launch: Launch) -> Context:
    run = project.run(agent, launch)
    plan = run.plan
    ordered = sorted(plan.deliveries, key=lambda d: d.fate not in ("loaded", "cut", "blocked"))
    # A file that Hermes passes over at start-up may still come with a later read.
    arrived = {d.file.path for d in ordered if d.spans}
    shown = (d for d in ordered if d.spans or d.fate == "cut" or d.file.path not in arrived)
    files = [_view(project, delivery) for delivery in shown]
    if not plan.failure:
        seen = {path for d in plan.deliveries for path in (d.file.path, d.file.real)}
        files += _elsewhere(project, agent, launch, seen)
    skills = met_or_missed(project, run)
    return Context(
        agent=agent.name,
        title=agent.title,
        version=agent.evidence.version,
        verified=agent.evidence.verified,
        folder=launch.folder or ".",
        files=tuple(dict.fromkeys(files)),
        tokens=run.text_tokens("start-up", "on-read", "on-request"),
        budget=plan.budget,
        assumptions=tuple(plan.assumptions),
        edit=_file_to_edit(project, agent, launch.folder, plan),
        failure=plan.failure or None,
        plan=plan,
        skills=tuple(_skill_view(project, agent, skill) for skill in skills),
        skill_tokens=run.skill_list.tokens if skills else 0,
    )


def _skill_view(project: Project, agent: Agent, skill: Skill) -> SkillView:
    return SkillView(
        kind=skill.kind,
        path=project.environment.show(skill.file.path),
        real_path=project.environment.show(skill.file.real),
        name=skill.name,
        listed=skill.listed,
        description_chars=len(skill.description),
        reason=explain(project, agent, skill),
        cause=skill.reason and cause_of(project, skill.reason),
    )


def _elsewhere(
    project: Project, agent: Agent, launch: Launch, seen: set[str]
) -> Iterator[FileView]:
    """Yield the candidates above and below the launch folder that the plan never met."""
    inventory = project.inventory
    others = [
        each
        for each in inventory.files(agent)
        if (inside(each.folder, launch.folder) or inside(launch.folder, each.folder))
        and inventory.counts(each)
    ]
    owners = {each.file.path: each.folder for each in others}
    reads = tuple(folder + "/" for folder in sorted(set(owners.values())) if folder)
    later = Launch(launch.folder, launch.reads + reads)
    for delivery in agent.load(project.environment, later).deliveries if reads else ():
        if delivery.file.path not in seen:
            seen.add(delivery.file.path)
            host = (delivery.importer or delivery.file).path
            view = _view(project, delivery)
            trigger = view.waits_for or f"a read in {folder_name(owners.get(host, parent(host)))}"
            fate = "waiting" if view.fate == "loaded" else view.fate
            yield view._replace(fate=fate, waits_for=trigger)
    unread = [(each.file, _why_not_met(each, launch, seen)) for each in others]
    for candidate, reason, _ in inventory.misplaced_files(agent):
        if inventory.counts(candidate):
            unread.append((candidate.file, f"{agent.title} {reason}"))
    unread += [(file, "no agent reads this file") for file in _misplaced_at_home(project, agent)]
    for file, reason in unread:
        if file.path not in seen:
            seen.add(file.path)
            yield _view(project, withheld(file, "start-up", "place", reason))


def _why_not_met(candidate: Candidate, launch: Launch, seen: set[str]) -> str:
    if candidate.file.real in seen:
        return f"it is a link to {candidate.file.real}"
    if candidate.folder == launch.folder:
        return "this launch passes it over"
    return f"needs a launch in {folder_name(candidate.folder)}"


def _view(project: Project, delivery: Delivery) -> FileView:
    file, content, show = delivery.file, delivery.file.content, project.environment.show
    detail = (delivery.reason and delivery.reason.detail) or None
    is_waiting = delivery.fate == "waiting"
    return FileView(
        path=show(file.path),
        real_path=show(file.real),
        bytes=content.size,
        tokens=tokens(content, delivery.spans or (content.whole,)),
        fate="unchecked" if content.unreadable else delivery.fate,
        when=delivery.when,
        by=show(delivery.by.path) if delivery.by else None,
        imported_by=show(delivery.importer.path) if delivery.importer else None,
        waits_for=detail if is_waiting else None,
        reason=content.unreadable or (None if is_waiting else detail),
        lost_lines=tuple(line_ranges(content, delivery.lost_text)),
        lost_headings=tuple(lost_headings(content, delivery.lost_text)) if delivery.lost else (),
        blocked_by=tuple(
            (content.line_of(span.start), content.slice(span)) for _, span in delivery.triggers
        ),
    )


def _file_to_edit(project: Project, agent: Agent, folder: str, plan: Plan) -> str:
    """Name the nearest file that the agent takes at start-up, seen through links and bridges."""
    taken = [
        d
        for d in plan.deliveries
        if d.when == "start-up" and (d.spans or d.triggers) and not os.path.isabs(d.file.path)
    ]
    counted = filter(project.inventory.counts, project.inventory.files(agent))
    owners = {each.file.path: each.folder for each in counted}
    direct = [d for d in taken if not d.importer]
    if not direct:
        blank = (d.by for d in plan.deliveries if d.by and d.by.is_file and d.by.content.blank)
        return next((file.real for file in blank), join(folder, agent.main.pattern))
    best = max(direct, key=lambda d: (len(owners.get(d.file.path, "")), d.file.content.size)).file
    for delivery in taken:
        if delivery.importer == best and only_points_to(best.content, delivery.file):
            best = delivery.file
    return best.real
