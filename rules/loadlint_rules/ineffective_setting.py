from collections.abc import Iterator

from loadlint.project.project import Project
from loadlint.project.skills import plugins_of
from loadlint.rule import Problem
from loadlint_rules._files import as_problem, dropped

SUMMARY = "A committed agent setting does nothing, or stops the agent"
SEVERITY = "warning"


def check(project: Project) -> Iterator[Problem]:
    yield from dropped(project, "setting")
    in_plugins = ((a, *found) for a in project.agents for found in plugins_of(project, a).faults)
    for agent, file, fault in (*project.setting_faults(), *in_plugins):
        if not project.tree.keeps_out(file.path):
            yield as_problem(agent, file, fault)
