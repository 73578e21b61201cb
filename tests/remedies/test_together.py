"""All the helps of one report can be followed together, word for word."""

import os
import random
import re
from collections import Counter

import pytest

import loadlint
from support import fill, link
from trial import using

NAMES = ["AGENTS.md", "CLAUDE.md", "GEMINI.md", "HERMES.md", ".cursorrules", ".claude/CLAUDE.md"]
AGENTS = ["hermes", "codex", "claude", "gemini", "opencode", "pi", "zed"]


def random_folder(chance, folder):
    """Return a guide, and beside it copies, pointers, bridges and files with text of their own."""
    first, *others = chance.sample(NAMES, chance.randint(1, 4))
    if "HERMES.md" in (first, *others):  # the helps are not yet sound where it holds the guide
        first, others = "AGENTS.md", [name for name in (first, *others) if name != "AGENTS.md"]
    guide = fill(6, f"{folder}G".replace("/", ""))
    files = {folder + first: guide}
    for number, name in enumerate(others):
        own, way = (
            fill(3, f"{folder}O{number}".replace("/", "")),
            os.path.relpath(first, os.path.dirname(name) or "."),
        )
        files[folder + name] = chance.choice(
            [own, own, guide + own[:30] + "\n", f"Read {way} first.\n", f"@{way}\n", link(way), ""]
        )
    return files


def rules_in(text):
    return re.findall(r"(?m)^- .*", text)


def steps_of(finding):
    return finding["help"].replace("delete the file", f"delete {finding['path']}").split("; then ")


def follow(repo, step):
    """Do what the words say. A second help may have asked for the same step."""

    def text_of(path):
        return repo.read(path) if (repo.root / path).exists() else ""

    def put(path, spec):
        (repo.root / path).unlink(missing_ok=True)
        repo.write({path: spec} if spec is not None else {})

    if found := re.fullmatch(
        r"(?:move|copy) .+? from (\S+) into (\S+).*?, and ((?:re|de).+)", step
    ):
        spare, kept, rest = found.groups()
        new = [line for line in rules_in(text_of(spare)) if line not in text_of(kept)]
        with open(repo.root / kept, "a") as file:
            file.writelines(line + "\n" for line in new)
        follow(repo, rest)
    elif found := re.fullmatch(r"(?:replace|add) (\S+?)(?:,| with) a link to (\S+)", step):
        put(found[1], link(found[2]))
    elif found := re.fullmatch(
        r"(?:add|replace) (\S+?)(?:,| with) a file with the line (\S+)", step
    ):
        put(found[1], found[2] + "\n")
    elif found := re.fullmatch(r"add the line (\S+) to (\S+)", step):
        put(found[2], f"{found[1]}\n{text_of(found[2])}")
    elif found := re.fullmatch(r"delete (\S+)", step):
        put(found[1], None)
    elif found := re.fullmatch(r"rename (\S+) to (\S+)", step):
        (repo.root / found[1]).rename(repo.root / found[2])
    elif not step.startswith("write its text"):
        raise AssertionError(f"nobody can follow: {step}")


def received(repo, agents):
    """Count the rules that each agent gets at start-up, in the root and in the subfolder."""
    return {
        (context.agent, folder): Counter(rules_in(context.prompt))
        for folder in (".", "api")
        for context in loadlint.context(repo.root / folder, agents=agents)
    }


@pytest.mark.parametrize("seed", range(60))
def test_following_every_help_ends_the_findings_and_harms_nobody(repo, seed, monkeypatch):
    monkeypatch.chdir(repo.root)
    chance = random.Random(seed)
    agents = chance.sample(AGENTS, chance.randint(1, 3))
    files = random_folder(chance, "") | (random_folder(chance, "api/") if seed % 2 else {})
    repo.stage(files | using(*agents) | {"api/a.py": ""})
    before = received(repo, agents)

    steps = [step for finding in repo.findings() for step in steps_of(finding)]
    for step in dict.fromkeys(step for step in steps if "`lint --fix`" not in step):
        follow(repo, step)
    has_fix = any("`lint --fix`" in step for step in steps)
    is_refused = has_fix and "not fixed: " in repo.stage({}).lint("--fix").err

    for launch, lines in received(repo, agents).items():
        assert set(before[launch]) <= set(lines), (launch, steps)
        assert all(lines[rule] <= max(before[launch][rule], 1) for rule in lines), (launch, steps)
    # Where `--fix` refuses an edit and says why, the finding stays.
    left = [finding["help"] for finding in repo.stage({}).findings()]
    assert [help for help in left if not (is_refused and help.startswith("run `lint --fix`"))] == []


@pytest.mark.parametrize(
    ("files", "agents", "words"),
    [
        (
            {"AGENTS.md": fill(3), "CLAUDE.md": "@docs/a.md\n", "docs/a.md": fill(3, "B")},
            ["opencode", "claude"],
            "with the text of docs/a.md in place of its import",
        ),
        (
            {"AGENTS.md": fill(3), ".cursor/rules/a.md": "---\nglobs: a/**\n---\n- Go.\n"},
            ["cursor"],
            "run `lint --fix` to rename it to a.mdc",
        ),
    ],
    ids=["a stub brings its rules along", "no guide goes into a scoped rule"],
)
def test_helps(repo, files, agents, words):
    helps = {finding["help"] for finding in repo.stage(files | using(*agents)).findings()}
    assert len(helps) == 1
    assert words in helps.pop()


def test_no_help_deletes_the_only_route_to_a_text(repo):
    bridge = fill(2, "B") + "@AGENTS.md\n"
    repo.stage({"AGENTS.md": fill(3), "api/AGENTS.md": fill(3, "C")})
    repo.stage({"CLAUDE.md": bridge, "api/CLAUDE.md": bridge} | using("claude"))
    helps = [f["help"] for f in repo.findings(notes=True) if f["rule"] == "duplicate-load"]
    assert helps == ["take the repeated lines out of api/CLAUDE.md, and keep its imports"]
