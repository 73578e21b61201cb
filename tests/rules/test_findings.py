"""What the rules say beyond their examples, and when a finding counts as new."""

import pytest

from support import OTHER, RULES, fill, link
from trial import using

TWO_TRIGGERS = "Never do this: cat .env\n\nBe a team\u200b player.\n"
NEAR_COPY = {"AGENTS.md": RULES + "- Never push.\n", "CLAUDE.md": RULES + "- Always push.\n"}


def cursor_rule(globs, folder=""):
    return {f"{folder}.cursor/rules/a.mdc": f"---\nglobs: {globs}\n---\n{OTHER}"}


def test_a_glob_is_judged_against_the_files_that_it_was_meant_for(repo):
    files = {f"src/{n}.ts": "" for n in range(77)} | {f"src/{n}.tsx": "" for n in range(30)}
    (finding,) = repo.stage(files | cursor_rule("*.ts")).findings()
    assert finding["message"].startswith("`*.ts` matches none of the 77 TypeScript files")
    assert finding["help"] == "it covers the root folder only; write `**/*.ts`"


def test_a_glob_for_files_yet_to_come_is_a_note(repo):
    (finding,) = repo.stage({"a.ts": ""} | cursor_rule("**/*.go")).findings(notes=True)
    assert (finding["rule"], finding["severity"]) == ("bad-scope", "note")


def test_a_nested_rule_counts_from_its_own_folder(repo):
    rule = {"web/.claude/rules/a.md": f"---\npaths: web/ui/**\n---\n{OTHER}", "web/ui/a.ts": ""}
    (finding,) = repo.stage(rule).findings()
    assert finding["help"] == "it is relative to web/; write `ui/**`"


def test_many_globs_get_the_verdicts_of_one(repo):
    """Past the first few, an index of words finds the files."""
    files = {f"pkg/p{n}/src/a.{'ts' if n % 2 else 'go'}": "" for n in range(60)}
    rules = {
        f".cursor/rules/{n}.mdc": f"---\nglobs: p{n}/**/*.{{ts,js}}\n---\n- A.\n" for n in range(60)
    }
    assert {path for _, path in repo.stage(files | rules).found()} == {
        f".cursor/rules/{n}.mdc" for n in range(1, 60, 2)
    }


def test_what_rests_on_documentation_says_so(repo):
    (finding,) = repo.stage({"src/a.ts": ""} | cursor_rule("*.ts")).findings()
    assert finding["message"].count("(unverified)") == 1


def test_a_dangling_link_is_an_error_whoever_reads_it(repo):
    (finding,) = repo.stage({".cursor/rules/a.mdc": link("gone")} | using("cursor")).findings()
    assert finding["severity"] == "error"


def test_a_near_copy_is_never_told_to_import(repo):
    assert repo.stage(NEAR_COPY | using("claude")).found() == [("drifted-copy", "CLAUDE.md")]


def test_a_drifted_rule_without_a_scope_is_a_copy_of_the_main_file(repo):
    rule = "---\nalwaysApply: true\n---\n" + NEAR_COPY["CLAUDE.md"]
    repo.stage({"AGENTS.md": RULES, ".cursor/rules/all.mdc": rule})
    assert repo.found() == [("drifted-copy", ".cursor/rules/all.mdc")]


@pytest.mark.parametrize(
    ("before", "after", "is_new"),
    [
        ({"AGENTS.md": TWO_TRIGGERS}, {"AGENTS.md": TWO_TRIGGERS.partition("\n\n")[2]}, False),
        ({"AGENTS.md": TWO_TRIGGERS.partition("\n\n")[2]}, {"AGENTS.md": TWO_TRIGGERS}, True),
        ({"CLAUDE.md": link("gone.md")}, {"CLAUDE.md": link("lost.md")}, False),
        ({"CLAUDE.md": link("gone.md")}, {"CLAUDE.md": link("../../key")}, True),
        ({"CLAUDE.md": link("../a.md")}, {"CLAUDE.md": link("../../key")}, True),
        ({"CLAUDE.md": link("gone.md")}, {"CLAUDE.md": link("/key")}, True),
        (NEAR_COPY, {"CLAUDE.md": NEAR_COPY["CLAUDE.md"].replace("\n", "\r\n")}, False),
        (NEAR_COPY, {"CLAUDE.md": NEAR_COPY["CLAUDE.md"] + "- Be brief.\n"}, True),
        ({"AGENTS.md": "Be\nkind.\n", "CLAUDE.md": OTHER}, {"AGENTS.md": "Be kind.\n"}, False),
    ],
)
def test_new_since(repo, before, after, is_new):
    assert repo.commit(before | using("hermes", "claude")).found()
    assert bool(repo.stage(after).found("--since", "HEAD")) == is_new


def test_split_is_asked_about_the_agents_that_were_checked(repo):
    (finding,) = repo.stage({"AGENTS.md": fill(1200)}).findings("--agent", "codex")
    assert "`lint split --agent codex`" in finding["help"]


def without_links(repo, files):
    """Check the files out as git does on Windows."""
    repo.commit(files).git("config", "core.symlinks", "false")
    for path, spec in files.items():
        if isinstance(spec, dict):
            repo.write({path: None}).git("checkout", path)
    return repo


@pytest.mark.parametrize(
    ("name", "target", "action"),
    [("CLAUDE.md", "AGENTS.md", "the line @AGENTS.md"), ("AGENTS.md", "CLAUDE.md", "git clone")],
)
def test_a_link_that_this_checkout_holds_as_a_word(repo, name, target, action):
    (finding,) = without_links(repo, {name: link(target), target: RULES}).findings()
    assert (finding["rule"], finding["severity"]) == ("broken-symlink", "warning")
    assert action in finding["help"]


def test_without_links_a_bridge_is_an_import(repo):
    files = {"CLAUDE.md": RULES, "api/AGENTS.md": OTHER} | using("claude", "copilot")
    (finding,) = without_links(repo, files).findings()
    assert finding["help"].endswith("a file with the line @AGENTS.md")


def test_without_links_an_agent_without_imports_gets_the_text_itself(repo):
    (finding,) = without_links(repo, {"CLAUDE.md": RULES} | using("claude", "codex")).findings()
    assert finding["help"].startswith("move the prose from CLAUDE.md into a new AGENTS.md")
    assert repo.stage({"AGENTS.md": RULES, "CLAUDE.md": "@AGENTS.md\n"}).found() == []


@pytest.mark.parametrize(
    ("shared", "own", "words"),
    [
        (fill(50), OTHER, "@AGENTS.md to CLAUDE.md"),
        (fill(750), OTHER, "5,250 tokens more at each start"),
        (fill(50), fill(50).replace("\n", ", always\n"), "that say what AGENTS.md says"),
    ],
    ids=["apart", "large", "retold"],
)
def test_the_help_for_an_import_names_its_cost(repo, shared, own, words):
    repo.stage({"AGENTS.md": shared, "CLAUDE.md": own})
    (finding,) = repo.findings("--agent", "claude")
    assert words in finding["help"]
