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

    size, remaining = Planner(project, rules, is_draft=True).draft()
    left = {(finding.path, finding.message): path for finding, path in remaining}
    named = project.chosen if project.chosen != project.config.agents else None
    command = " --agent ".join(["lint split", *(named or ())])

    def improved(finding: Finding) -> Finding:
        path = left.get((finding.path, finding.message), "")
        if path is None or not calls_for_split(project, finding):
            return finding
        help = for_many = f"run `{command}` to move {count(size, 'byte')} to linked pages"
        if path:
            help, for_many = (
                f"add headings to {x}, and then run `{command}`" for x in (path, "these files")
            )
        problem = finding.problem._replace(help=help, group=Group.sharing(for_many))
        return finding._replace(help=help, problem=problem)

    return list(map(improved, findings))
