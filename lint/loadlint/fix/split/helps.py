"""Give a cut or an overspent budget the help that `lint split` would live up to."""

from collections.abc import Sequence

from loadlint.checker.finding import Finding
from loadlint.checker.registry import Rule
from loadlint.project.project import Project
from loadlint.rule import Group
from loadlint.text.phrases import count

CUT, OVER_BUDGET = RULES = ("truncated-file", "over-budget")


def calls_for_split(project: Project, finding: Finding) -> bool:
    is_checked = any(agent.name in finding.agents for agent in project.agents)
    return finding.rule in RULES and finding.severity != "note" and is_checked


def with_split_helps(
    project: Project, rules: Sequence[Rule], findings: list[Finding]
) -> list[Finding]:
    """Name the size that the plan moves. The plan is only drafted, as a check must stay fast."""
    if not any(each.new and calls_for_split(project, each) for each in findings):
        return findings
    from loadlint.fix.split.planner import Planner

    size, ended, without_headings = Planner(project, rules).draft()
    named = project.chosen if project.chosen != project.config.agents else None
    command = " --agent ".join(["lint split", *(named or ())])

    def improved(finding: Finding) -> Finding:
        key = finding.rule, finding.path, finding.message
        if key in ended:
            help = for_many = f"run `{command}` to move {count(size, 'byte')} to linked pages"
        elif key in without_headings:
            help = f"add headings to {without_headings[key]}, and then run `{command}`"
            for_many = f"add headings to these files, and then run `{command}`"
        else:
            return finding
        problem = finding.problem._replace(help=help, group=Group.sharing(for_many))
        return finding._replace(help=help, problem=problem)

    return list(map(improved, findings))
