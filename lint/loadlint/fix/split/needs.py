"""Find the limits that are exceeded, and how much text must move to meet each."""

from collections.abc import Iterator
from typing import NamedTuple

from loadlint.checker.finding import Finding
from loadlint.fix.preview import Preview
from loadlint.fix.split.helps import CUT, OVER_BUDGET, calls_for_split
from loadlint.fix.split.solve import Need
from loadlint.loading.plan import Overflow
from loadlint.losses.budget import overspends
from loadlint.losses.cut import cuts


class PassedLimit(NamedTuple):
    need: Need
    finding: Finding


def excesses(preview: Preview) -> Iterator[PassedLimit]:
    """Yield each limit that a launch exceeds, unless the config accepts the finding."""
    project = preview.project
    reported = {
        (finding.rule, agent, finding.path if finding.rule == CUT else ""): finding
        for finding in preview.findings
        if calls_for_split(project, finding)
        for agent in finding.agents
    }
    for agent in project.agents:
        for cut in cuts(project.runs_of(agent)):
            if finding := reported.get((CUT, agent.name, cut.file.real)):
                overflows = dict.fromkeys(overflow for _, overflow in cut.others)
                yield from (_passed(overflow, finding) for overflow in overflows)
    for overspend in overspends(project):
        if finding := reported.get((OVER_BUDGET, overspend.run.agent.name, "")):
            yield _passed(overspend.overflow, finding)


def _passed(overflow: Overflow, finding: Finding) -> PassedLimit:
    files = tuple(file.real for file, _ in overflow.shares)
    return PassedLimit(Need(files, overflow.unit, overflow.excess), finding)
