"""One repository's row in a table of several."""

from typing import NamedTuple

from loadlint.checker.finding import Report


class Summary(NamedTuple):
    agents: tuple[str, ...] = ()
    startup_tokens: int = 0  # the most that an agent gets at the root
    errors: int = 0
    warnings: int = 0


def summarise(report: Report) -> Summary:
    project, new = report.project, [each.severity for each in report.findings if each.new]
    tokens = max((project.runs_of(agent)[0].startup_tokens for agent in project.agents), default=0)
    names = tuple(agent.name for agent in project.agents)
    return Summary(names, tokens, new.count("error"), new.count("warning"))
