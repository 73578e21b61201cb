from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from loadlint.loading.agent import Agent
from loadlint.losses.copies import Copy, are_alike, copies
from loadlint.losses.skills import skill_twins
from loadlint.project.project import Project, names
from loadlint.project.readers import instructed_folder, receivers
from loadlint.remedies.guides import can_unite, join_rules, merge_copy, survivor, unite
from loadlint.remedies.places import merge_skill
from loadlint.remedies.remedy import Remedy
from loadlint.rule import Group, Problem, Related
from loadlint.snapshot.node import Node
from loadlint.text.content import Span
from loadlint.text.paths import name_of, parent
from loadlint.text.phrases import count, quote, subject, weight
from loadlint_rules._files import all_of

SUMMARY = "Two files that stand for one another for different agents no longer agree"
SEVERITY = "warning"
EXPLAINS = ["hidden", "switched-off", "place"]
MOST_LINES = 20  # of each file, as related places


class _Side(NamedTuple):
    file: Node
    own_lines: list[Span]
    receivers: list[Agent]


def check(project: Project) -> Iterator[Problem]:
    for copy in copies(project):
        own, lacking = copy.differences()
        if own or lacking:
            file, source = copy
            yield _problem(
                project,
                _Side(file, own, receivers(project, file)),
                _Side(source, lacking, receivers(project, source)),
                _remedy(project, file, source),
            )
    twins = [(Copy(one.file, other.file), one, other) for one, other in skill_twins(project)]
    # An installer that adapted one skill to its agent has reworded the others there too.
    ported = {_folders(copy) for copy, _, _ in twins if copy.is_fitted}
    for copy, twin, first in twins:
        own, lacking = copy.differences(with_description=True)
        if (own or lacking) and not (copy.is_reworded and _folders(copy) in ported):
            yield _problem(
                project,
                _Side(twin.file, own, twin.agents),
                _Side(first.file, lacking, first.agents),
                merge_skill(twin.file, first.file),
            )


def _remedy(project: Project, copy: Node, source: Node) -> Remedy:
    if can_unite(project, copy, source):
        return unite(project, copy, source)
    are_rules = project.role_of(copy) == project.role_of(source) == "rule"
    if are_rules and (remedy := join_rules(project, copy, source)):
        return remedy
    kept = survivor(project, instructed_folder(source.path))
    # Where the source is itself a copy of the folder's guide, it may not stay.
    is_copy = kept and can_unite(project, kept, source) and are_alike(kept.content, source.content)
    return merge_copy(project, copy, kept if kept and is_copy else source)


def _folders(skills: Copy) -> tuple[str, ...]:
    return tuple(parent(parent(file.path)) for file in skills)


def _problem(project: Project, copy: _Side, original: _Side, remedy: Remedy) -> Problem:
    (file, own, ours), (source, lacking, theirs) = copy, original
    losers = [agent for agent in ours if lacking and agent not in theirs]
    losers += [agent for agent in theirs if own and agent not in ours]
    lines = count(len(own) + len(lacking), "line")
    message = f"this copy differs from {source.path} in {lines}"
    if losers:
        message = f"{subject(losers, 'misses', 'miss')} text: {message}"
    are_generated = all(project.generators.source_of(each.real) for each in (file, source))
    pairs = zip_longest(_places(file, own, ours), _places(source, lacking, theirs))
    return Problem(
        file,
        all_of(file),
        message,
        remedy.help,
        names(losers or [*ours, *theirs]),
        tuple(place for pair in pairs for place in pair if place),
        matched=name_of(source.path),
        loss=weight(file.content, own) + weight(source.content, lacking),
        group=Group.sharing(remedy.help_for_many),
        max_severity="error" if losers and not are_generated else "note",
        fix=remedy.fix,
        certain=True,
    )


def _places(file: Node, lines: list[Span], agents: list[Agent]) -> list[Related]:
    who = f"only {subject(agents, 'gets', 'get')}" if agents else "no checked agent gets"
    content = file.content
    return [
        Related(file.real, content.line_of(line.start), f"{who} {quote(content.slice(line), 80)}")
        for line in lines[:MOST_LINES]
    ]
