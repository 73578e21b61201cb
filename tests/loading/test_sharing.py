"""Launches share their work, so that it grows with the text. Timings are in benchmarks/."""

import pytest

from loadlint.agents import all_agents
from loadlint.fix import preview
from loadlint.loading.environment import Environment
from loadlint.project.runs import segments_of
from loadlint.text import patterns
from loadlint.workspace import open_project, open_source
from odd_trees import random_tree
from support import RULES

SCOPED = {
    "claude": (".claude/rules/r{}.md", "paths: ['p{}/**']", "CLAUDE.md"),
    "copilot": (".github/instructions/r{}.instructions.md", "applyTo: p{}/**", "AGENTS.md"),
    "cursor": (".cursor/rules/r{}.mdc", "globs: p{}/**", "AGENTS.md"),
}


def project_of(repo, *agents):
    with open_source(repo.root, "worktree") as source:
        return open_project(source, agents, None)


@pytest.mark.parametrize("agent", SCOPED)
def test_rules_are_not_delivered_anew_for_each_package(repo, agent):
    rule, scope, name = SCOPED[agent]
    for n in range(40):
        repo.write({rule.format(n): f"---\n{scope.format(n)}\n---\nRule {n}.\n"})
        repo.write({f"p{n}/{name}": f"Package {n}.\n"})
    runs = project_of(repo, agent).runs
    assert [len(run.plan.deliveries) for run in runs] == [80] + [41] * 40
    assert sum(len(part.deliveries) for part in segments_of(runs)) <= 4 * 40


def test_pages_that_import_one_another_share_their_deliveries(repo):
    everyone = "".join(f"@./{n}.md\n" for n in range(6))
    repo.write({f"docs/{n}.md": f"Page {n}.\n{everyone}" for n in range(6)})
    repo.write({f"p{n}/GEMINI.md": "@../docs/0.md\n" for n in range(10)})
    sent = [each for run in project_of(repo, "gemini").runs for each in run.plan.deliveries]
    assert len(sent) > 3000
    assert len(set(map(id, sent))) < 200


@pytest.mark.parametrize("seed", range(15))
def test_a_shared_plan_is_the_plan_of_a_launch_alone(repo, seed):
    project = project_of(repo.write(random_tree(seed)), *(agent.name for agent in all_agents()))
    for run in project.runs:
        alone = run.agent.load(Environment(project.tree, project.config), run.launch)
        assert run.plan.deliveries == alone.deliveries


def test_a_finding_meets_only_the_ignore_entries_for_its_path(repo, monkeypatch):
    entries = (f"- {{rule: stale-link, path: 'p{n}/*', reason: old}}\n" for n in range(50))
    repo.write({f"p{n}/AGENTS.md": "[a](gone.md)\n" for n in range(50)})
    repo.stage({".loadlint.yaml": "ignore:\n" + "".join(entries)})

    tried, matcher = [], patterns.matcher
    monkeypatch.setattr(patterns, "matcher", lambda glob: tried.append(glob) or matcher(glob))
    assert repo.found() == []
    assert 50 <= len(tried) <= 5 * 50


def test_refused_fixes_do_not_each_cost_a_trial(repo, monkeypatch):
    rule = "---\nglobs: src/**\n---\nRule {}.\n"
    repo.stage(
        {"CLAUDE.md": RULES, **{f"p{n}/.claude/rules/r.mdc": rule.format(n) for n in range(30)}}
    )
    trials, build = [], preview.Preview.__init__
    monkeypatch.setattr(
        preview.Preview, "__init__", lambda *given: trials.append(1) or build(*given)
    )
    assert repo.lint("--diff").err.count("not fixed") == 30
    assert len(trials) <= 5
