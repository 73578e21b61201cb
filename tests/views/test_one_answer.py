"""One question has one answer, whichever command is asked."""

import json
import re

import pytest

from loadlint.checker.registry import all_rules
from skill_files import many
from support import RULES, ask, changes, fill, link
from trial import files_in, sections

# In the examples of the other rules, the text arrives all the same.
LOSSES = """blank-override blocked-file committed-override misplaced-file missing-bridge
    shadowed-file unreached-agent""".split()


@pytest.mark.parametrize("rule", [r for r in all_rules() if r.id in LOSSES], ids=lambda r: r.id)
def test_why_gives_the_help_of_the_finding(rule, repo):
    repo.stage(files_in(sections(rule)["Flagged"].split("Reported:")[0]))
    finding, *_ = (each for each in repo.findings() if each["rule"] == rule.id)
    path = finding["related"][0]["path"] if "override" in rule.id else finding["path"]
    folder = "." if rule.id == "misplaced-file" else path.rpartition("/")[0] or "."
    done = repo.lint("why", path, "--from", folder, "--format", "json")
    (answer,) = (a for a in json.loads(done.out)["agents"] if a["agent"] == finding["agents"][0])
    assert (answer["arrives"], answer["help"]) == (False, finding["help"])


def test_every_command_counts_the_same_tokens(repo):
    def document(*command):
        return json.loads(repo.lint(*command, "--agent", "claude", "--format", "json").out)

    repo.commit({}).stage({"CLAUDE.md": RULES, ".loadlint.yaml": "budget: {any-folder: 1}\n"})
    repo.stage(many(".claude/skills", 5))
    (context,) = document("context")["agents"]
    tokens = context["tokens"] + context["skill_tokens"]
    assert context["skill_tokens"] > 0
    assert document("map")["agents"][0]["heaviest"]["tokens"] == tokens
    assert changes(repo, agent="claude")[0]["tokens_after"] == tokens
    assert f"starts {tokens - 1} tokens over" in repo.findings("--agent", "claude")[0]["message"]


def test_the_heaviest_launch_may_be_a_folder_with_only_skills(repo):
    repo.stage({"CLAUDE.md": RULES} | many("api/.claude/skills", 5))
    (claude,) = json.loads(repo.lint("map", "--agent", "claude", "--format", "json").out)["agents"]
    assert claude["heaviest"]["folder"] == "api"


def test_every_command_gives_one_cut_the_same_lines(repo):
    repo.stage({"AGENTS.md": fill(1200) + "\n\n"})
    texts = [repo.lint(*command, "--agent", "codex").out for command in ([], ["context"])]
    answer = ask(repo, "codex", "AGENTS.md")
    assert answer["help"] == repo.findings("--agent", "codex")[0]["help"]
    texts.append(answer["reason"])
    assert {re.search(r"lines [\d-]+", text)[0] for text in texts} == {"lines 1171-1200"}


def test_a_launch_is_never_told_that_it_needs_itself(repo):
    repo.stage({"CLAUDE.md": RULES, "AGENTS.md": link("CLAUDE.md")})
    shown = repo.lint("context", "--agent", "claude").out
    assert "it is a link to CLAUDE.md" in shown
    assert "needs a launch" not in shown


def test_an_old_cut_that_grows_is_not_called_new(repo):
    repo.commit({"AGENTS.md": fill(1200)}).stage({"AGENTS.md": fill(1300)})
    assert "\n1 old error that got worse in " in repo.lint("--agent=codex", "--since=HEAD").out
