"""Claude Code's plugins, against what the real program listed, and the findings about them."""

import json

import pytest

from conformance.cases import build, read_cases
from loadlint.project.skills import skills_of
from loadlint.workspace import open_project, open_source
from support import RULES, SCENARIOS, ask, findings

CASES = {case["id"]: case for case in read_cases(SCENARIOS / "plugin-listings.jsonl")}
MANIFEST, MARKETPLACE = ".claude-plugin/plugin.json", ".claude-plugin/marketplace.json"
SKILL = "---\nname: tag\ndescription: Tag it.\n---\nDo it.\n"


@pytest.mark.parametrize("name", CASES)
def test_recording(name, tmp_path):
    root, _ = build(CASES[name], tmp_path)
    with open_source(root) as source:
        project = open_project(source, ["claude"], None)
        skills = skills_of(project, *project.agents)
    # The recordings hold only what plugins deliver, and each such name has a colon.
    listed = sorted([s.name, s.description] for s in skills if s.listed and ":" in s.name)
    assert listed == CASES[name]["observed"]


@pytest.mark.parametrize("name", CASES)
def test_a_plugin_that_delivers_nothing_has_a_finding(name, tmp_path):
    root, _ = build(CASES[name], tmp_path)
    is_lost = not CASES[name]["observed"] and name != "manifest-off"
    found = [f for f in findings(root) if "does not load" in f["message"]]
    assert bool(found) == is_lost


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("defaults", []),
        ("manifest-adds", []),
        ("manifest-commands-file", []),
        ("market-chosen-strict", []),
        ("in-project-skills", []),
        ("manifest-commands", ["the key `commands` replaces"]),
        ("manifest-agents-missing", ["the key `agents` replaces", "not in the repository"]),
        ("manifest-skills-file", ["a file, not a folder"]),
        ("market-sources", ["there is no folder p/gone"]),
        ("market-bare-source", ["does not start with ./"]),
        ("places", ["not inside .claude-plugin", "a folder with", "that deep", "exactly SKILL.md"]),
    ],
)
def test_what_a_plugin_loses_is_reported(name, expected, tmp_path):
    messages = [finding["message"] for finding in findings(build(CASES[name], tmp_path)[0])]
    assert len(messages) == len(expected), messages
    assert all(any(words in message for message in messages) for words in expected)


@pytest.mark.parametrize("path", [MANIFEST, MARKETPLACE])
@pytest.mark.parametrize("text", ["", "[1]", "null", '{"name": 1}', "{", "[" * 5000])
def test_a_manifest_that_does_not_parse_is_a_finding(repo, path, text):
    assert [
        found[1] for found in repo.stage({path: text, "skills/tag/SKILL.md": SKILL}).found()
    ] == [path]


@pytest.mark.parametrize("odd", [None, 1, {"a": 1}, [[], None], {"a": {"source": []}}])
def test_odd_values_in_an_entry_do_no_harm(repo, odd):
    entry = dict.fromkeys(["name", "skills", "commands", "agents"], odd) | {"source": "./"}
    repo.stage({MARKETPLACE: json.dumps({"name": "shop", "plugins": [entry, odd]})})
    assert repo.found() == []


def test_why_says_that_a_plugin_must_be_installed(repo):
    repo.stage({"AGENTS.md": RULES, MANIFEST: '{"name": "kit"}', "skills/tag/SKILL.md": SKILL})
    answer = ask(repo, "claude", "skills/tag/SKILL.md")
    assert (answer["help"], "kit:tag" in answer["reason"]) == ("install the plugin", True)


def test_a_shipped_skill_answers_only_for_paths_in_its_own_folder(repo):
    text = SKILL + "Read `docs/adr/first.md` and `references/steps/tag.md`.\n"
    gone = {"docs/adr/first.md": RULES, "skills/tag/references/steps/tag.md": "Steps.\n"}
    repo.commit({MANIFEST: '{"name": "kit"}', "skills/tag/SKILL.md": text} | gone)
    repo.git("rm", "-q", *gone)
    assert [f["message"].split("`")[1] for f in findings(repo.root)] == ["references/steps/tag.md"]
