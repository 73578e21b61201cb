"""The comparison of two projects, against a naive one."""

import random
from collections import Counter

import pytest

from loadlint.agents import all_agents
from loadlint.compare.changes import compare
from loadlint.loading.plan import Launch
from loadlint.project.arrival import arriving_lines
from loadlint.snapshot.listed import edited
from loadlint.snapshot.node import Edit
from loadlint.workspace import open_project, open_source
from support import OTHER, RULES, fill

FOLDERS = ["", "api/", "api/db/", "web/"]
NAMES = ["AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "GEMINI.md", "notes.md"]
LINES = [*fill(8).splitlines(), "@notes.md", "@AGENTS.md", "<!--", "-->", ""]


def random_files(chance, number):
    return {
        chance.choice(FOLDERS) + chance.choice(NAMES): "\n".join(chance.choices(LINES, k=4))
        for _ in range(number)
    }


def projects(source, files):
    before = open_project(source, [], None)
    edits = [Edit(path, text and text.encode()) for path, text in files.items()]
    return before, before.with_tree(edited(before.tree, edits))


def received(project, agent, folder):
    deliveries = project.run(agent, Launch(folder)).plan.deliveries
    return Counter(line for each in deliveries for line in arriving_lines(each))


def rules_in(lines):
    return {line for line in lines if line.startswith("- ")}


@pytest.mark.parametrize("seed", range(25))
def test_every_launch_agrees_with_a_naive_comparison(repo, seed):
    chance = random.Random(seed)
    repo.stage(random_files(chance, 8) | {folder + "code.py": "" for folder in FOLDERS})
    with open_source(repo.root) as source:
        before, after = projects(source, random_files(chance, 2))
        for agent in all_agents():
            changes = [c for c in compare(before, after, [agent]) if c.when == "start-up"]
            told = {folder: change.difference for change in changes for folder in change.folders}
            for folder in {each.folder for each in before.launches(agent) + after.launches(agent)}:
                was, now = received(before, agent, folder), received(after, agent, folder)
                expected = [
                    now.keys() - was.keys(),
                    was.keys() - now.keys(),
                    {line for line in now if now[line] > max(was[line], 1)},
                    {line for line in was if was[line] > max(now[line], 1)},
                ]
                found = [
                    {text for passage in passages for text in passage.texts}
                    for passages in told.get(folder, [()] * 4)
                ]
                assert list(map(rules_in, found)) == list(map(rules_in, expected))


def test_a_loss_carries_the_reason_that_the_model_recorded(repo):
    repo.stage({"AGENTS.md": RULES})
    with open_source(repo.root) as source:
        before, after = projects(source, {"AGENTS.override.md": OTHER})
        (change,) = compare(before, after, [a for a in all_agents() if a.name == "codex"])
    (lost,) = change.difference.lost
    assert (lost.file.path, lost.ranges) == ("AGENTS.md", [(1, 4)])
    assert (lost.reason.cause, lost.reason.by.path) == ("hidden", "AGENTS.override.md")
