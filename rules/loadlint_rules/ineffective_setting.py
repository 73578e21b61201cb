from collections.abc import Iterator

from loadlint.project.project import Project
from loadlint.rule import Problem
from loadlint_rules._files import as_problem, dropped

SUMMARY = "A committed agent setting does nothing, or stops the agent"
SEVERITY = "warning"


def check(project: Project) -> Iterator[Problem]:
    yield from dropped(project, "setting")
    for agent, file, fault in project.setting_faults():
        if not project.tree.keeps_out(file.path):
            yield as_problem(agent, file, fault)
