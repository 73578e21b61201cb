"""Following a help ends its finding, brings no other, and costs no agent any text."""

import runpy
from collections import Counter
from pathlib import Path

import pytest

from loadlint.agents import all_agents
from loadlint.checker.registry import all_rules
from loadlint.workspace import open_project, open_source
from trial import files_in, sections

SCOPE_KEYS = ("globs:", "paths:", "applyTo:")  # Copilot CLI is sent front matter too


def trials_of(rule):
    file = Path(__file__).with_name("trials") / f"{rule.id.replace('-', '_')}.py"
    return runpy.run_path(file)["TRIALS"] if file.exists() else []


def every_trial():
    for rule in all_rules():
        for number, trial in enumerate(trials_of(rule)):
            yield pytest.param(rule, trial, id=f"{rule.id}-{number}")


def checked(repo):
    """Return the checked agents, each with the launches that matter for it."""
    with open_source(repo.root) as source:
        project = open_project(source, [], None)
        return {agent.name: project.launches(agent) for agent in project.agents}


def received(repo, launches):
    """Count the lines that each launch is sent. A rule that waits for a read counts as sent."""
    counts = {}
    with open_source(repo.root) as source:
        project = open_project(source, [], None)
        for agent in all_agents():
            for launch in launches.get(agent.name, ()):
                plan = project.run(agent, launch).plan
                waiting = [rule for part in plan.segments for rule, _ in part.waiting]
                texts = (
                    d.file.content.slice(s) for d in plan.deliveries + waiting for s in d.spans
                )
                lines = (line.strip("\ufeff \r") for text in texts for line in text.split("\n"))
                counts[agent.name, launch.folder] = Counter(filter(says_something, lines))
    return counts


def most_in_one_file(repo):
    """A file that says one thing several times may arrive whole."""
    most = Counter()
    for file in repo.root.rglob("*.md"):
        if file.is_file():
            most |= Counter(file.read_text(errors="replace").splitlines())
    return most


def says_something(line):
    return any(map(str.isalpha, line)) and not line.startswith(("@", "#", *SCOPE_KEYS))


def identities(findings):
    return {(f["rule"], f["path"], agent) for f in findings for agent in f["agents"] or [""]}


@pytest.mark.parametrize("rule", all_rules(), ids=lambda rule: rule.id)
def test_every_rule_has_a_trial_on_its_own_example(rule):
    assert any(trial.files is None for trial in trials_of(rule))


@pytest.mark.parametrize(("rule", "trial"), list(every_trial()))
def test_following_the_help(rule, trial, repo):
    repo.commit(trial.files or files_in(sections(rule)["Flagged"].split("Reported:")[0]))
    findings = repo.findings(notes=True)
    tried = [f for f in findings if f["rule"] == rule.id and trial.help in f["help"]]
    assert tried, findings
    launches = checked(repo)
    before = received(repo, launches)
    written = most_in_one_file(repo)

    edits, command = (
        (trial.then, trial.and_run) if isinstance(trial.then, dict) else ({}, trial.then)
    )
    repo.stage(edits)
    if command:
        assert repo.lint(*command).code != 2
        repo.git("add", "-A")

    assert rule.id not in [rule for rule, _ in repo.found(notes=not trial.leaves_a_note)]
    assert identities(repo.findings()) <= identities(f for f in findings if f["severity"] != "note")
    still_checked = checked(repo)
    after = received(repo, {name: launches[name] for name in launches if name in still_checked})
    pages = "".join(file.read_text() for file in repo.root.rglob("*.md")) if trial.moves else ""
    for launch, lines in after.items():
        lost = [line for line in before[launch] if line not in lines and line not in pages]
        assert [line for line in lost if not any(w in line for w in trial.gives_up)] == [], launch
        usual = written | before[launch] | Counter(set(lines))
        assert [line for line in lines if lines[line] > usual[line]] == [], launch
