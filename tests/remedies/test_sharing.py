"""`--fix` brings each rule to every agent: once, and in its own scope."""
# ruff: noqa: E501

import json
import random

import pytest

import loadlint
from support import RULES, fill, link
from trial import using

FILES = ["web/a.tsx", "web/deep/b.tsx", "web/c.ts", "api/a.py", "api/deep/b.py", "setup.py"]
GLOBS = ["web/**/*.tsx", "**/*.py", "*.py", "api/**", "api/*", "web/*.{ts,tsx}", "api", "**/*"]
# For each agent: the path of a rule, and its front matter with a scope and without.
FORMS = {
    "claude": (".claude/rules/{}.md", 'paths: ["{}"]', "description: A rule"),
    "cursor": (".cursor/rules/{}.mdc", "globs: {}", "alwaysApply: true"),
    "copilot": (".github/instructions/{}.instructions.md", 'applyTo: "{}"', 'applyTo: "**"'),
    "windsurf": (".windsurf/rules/{}.md", "trigger: glob\nglobs: {}", "trigger: always_on"),
    "kiro": (".kiro/steering/{}.md", 'inclusion: fileMatch\nfileMatchPattern: "{}"', "inclusion: always"),
}  # fmt: skip
FOUR = ["codex", "claude", "copilot", "cursor"]


def rule(agent, name, glob=None, body=None):
    path, scoped, always = FORMS[agent]
    matter = scoped.format(glob) if glob else always
    return {
        path.format(
            name
        ): f"---\n{matter}\n---\n{body or f'# {name}' + chr(10) * 2 + fill(2, name)}"
    }


def project(repo, agents, files):
    guides = {"AGENTS.md": RULES, "CLAUDE.md": link("AGENTS.md")}
    return repo.commit(using(*agents) | guides | dict.fromkeys(FILES, "x\n") | files)


def fix(repo):
    done = repo.lint("--fix")
    repo.stage({})
    return done.err


def arrivals(repo, agents, words):
    """Count some words in each agent's prompt: at start-up, and after a read of each file."""
    return {
        (context.agent, file): [context.prompt.count(each) for each in words]
        for file in [None, *FILES]
        for context in loadlint.context(
            repo.root, agents=agents, touch=[repo.root / file] if file else []
        )
    }


@pytest.mark.parametrize("seed", range(30))
def test_sharing_loses_doubles_and_widens_nothing(repo, seed):
    chance = random.Random(seed)
    owners = chance.sample(list(FORMS), chance.randint(2, 4))
    agents = [*owners, "codex"]
    sources = {f"R{number}x": chance.choice(owners) for number in range(3)}
    files = {}
    for name, owner in sources.items():
        files |= rule(owner, name, chance.choice([None, None, *GLOBS]))
    words = [f"{name}00001" for name in sources]
    before = arrivals(project(repo, agents, files), agents, words)
    fix(repo)
    after = arrivals(repo, agents, words)
    for (agent, file), counts in after.items():
        for at, owner in enumerate(sources.values()):
            assert counts[at] in (before[agent, file][at], before[owner, file][at]), (agent, file)
            assert counts[at] >= before[agent, file][at]
    repo.commit({})
    fix(repo)
    assert not repo.git("status", "--porcelain")


def test_a_scoped_rule_becomes_one_file_that_every_agent_finds(repo):
    said = fix(project(repo, FOUR, rule("cursor", "pages", "web/**/*.tsx")))
    assert said.index("Claude Code gains") < said.index("fixed: share")
    assert (
        repo.root / ".cursor/rules/pages.mdc"
    ).readlink().as_posix() == "../../.claude/rules/pages.md"
    assert not (repo.root / ".github").exists()
    signpost = "- Before you work on `web/**/*.tsx`, read `.claude/rules/pages.md`.\n"
    assert repo.read("AGENTS.md") == f"{RULES}\n## Rules for some files\n\n{signpost}"
    assert repo.found() == []


def test_a_glob_is_respelled_for_another_dialect(repo):
    fix(project(repo, ["claude", "cursor"], rule("claude", "python", "*.py")))
    assert '\nglobs: "**/*.py"\n' in repo.read(".cursor/rules/python.mdc")


def test_new_keys_take_the_quotes_that_the_rule_has(repo):
    path = ".github/instructions/a.instructions.md"
    fix(project(repo, list(FORMS), {path: "---\napplyTo: 'web/**/*.tsx'\n---\n" + fill(2, "a")}))
    assert "\npaths:\n  - 'web/**/*.tsx'\n" in repo.read(path)
    assert '"' not in repo.read(path)
    assert repo.found() == []


def test_no_fix_is_promised_for_rules_that_name_one_another(repo):
    files = rule("cursor", "a", body="- Water at dawn, as .cursor/rules/b.mdc says.\n")
    files |= rule("cursor", "b", body="- Label each bin, as .cursor/rules/a.mdc says.\n")
    (finding,) = project(repo, FOUR, files).findings()
    assert "--fix" not in finding["help"]
    assert ".cursor/rules/b.mdc mentions it" in finding["related"][0]["message"]


def test_equal_rules_of_two_agents_become_one(repo):
    files = rule("cursor", "pages", "web/**") | rule("copilot", "pages", "web/**")
    fix(project(repo, FOUR, files))
    assert all((repo.root / path).is_symlink() for path in files)
    counts = arrivals(repo, FOUR[1:], ["pages00001"])
    assert [counts[agent, "web/c.ts"] for agent in FOUR[1:]] == [[1]] * 3


def test_a_moved_rule_gets_a_section_and_keeps_its_links_and_line_endings(repo):
    files = rule("cursor", "10-house-style", body="- Follow [the set-up](../../setup.py).\n")
    fix(project(repo, FOUR, files | {"AGENTS.md": RULES.replace("\n", "\r\n")}))
    added = "\n## House style\n\n- Follow [the set-up](setup.py).\n"
    assert repo.read("AGENTS.md") == (RULES + added).replace("\n", "\r\n")


@pytest.mark.parametrize(
    ("files", "why"),
    [
        (rule("cursor", "a", "api/*"), "no glob of Claude Code matches the same files as `api/*`"),
        (rule("cursor", "a", "**/*"), "its glob matches every file"),
        (rule("cursor", "a", "web/**", "- Copy @web/a.json and the rest.\n"), "differ on what `@web/a.json`"),
        (rule("cursor", "a") | {"NOTES.md": "See .cursor/rules/a.mdc\n"}, "NOTES.md mentions"),
        (rule("cursor", "a", "web/**") | {"sync.js": "copy(join('.cursor', 'rules'))"}, "sync.js names .cursor/rules"),
        (rule("cursor", "a", body=fill(1200)), "no room left"),
        (rule("cursor", "a", body="- In Cursor, use the composer.\n"), "speaks of Cursor"),
    ],
)  # fmt: skip
def test_a_rule_is_left_alone_with_the_reason(repo, files, why):
    done = project(repo, FOUR, files).lint("--fix")
    assert why in done.out + done.err
    assert not repo.git("status", "--porcelain")


def test_without_links_a_scoped_rule_is_left_alone(repo):
    project(repo, FOUR, rule("cursor", "a", "web/**")).git("config", "core.symlinks", "false")
    assert "none can be made here" in repo.lint("--fix").out
    assert not (repo.root / ".claude").exists()


def test_generated_rules_are_reported_at_their_source(repo):
    source = {".rulesync/rules/a.md": "# a\n\n" + fill(2, "a")}
    project(repo, FOUR, rule("cursor", "a", "web/**") | source).lint("--fix")
    assert repo.found() == [("unshared-rule", ".rulesync/rules/a.md")]
    assert not repo.git("status", "--porcelain")


@pytest.mark.parametrize(
    ("ours", "theirs", "both"),
    [
        ("- Water at dawn.\n", "- Label each bin.\n", "- Water at dawn.\n- Label each bin.\n"),
        ("- Water at dawn.\n", "- Water at dusk.\n", None),
        ("", "- Follow ~/.claude/notes.\n", None),
        ("", "- Claude must sign its commits.\n", None),
    ],
)
def test_copies_are_joined_only_if_each_side_gained_lines(repo, ours, theirs, both):
    files = {"AGENTS.md": fill(9) + ours, "CLAUDE.md": "# CLAUDE.md\n\n" + fill(9) + theirs}
    fix(repo.commit(files | using("codex", "claude")))
    assert repo.read("AGENTS.md") == fill(9) + (both or ours)
    assert (repo.root / "CLAUDE.md").is_symlink() == bool(both)


def test_a_join_does_not_bring_back_a_line_that_was_removed(repo):
    old = fill(9) + "- Water at dawn.\n"
    repo.commit({"AGENTS.md": old, "CLAUDE.md": old} | using("codex", "claude"))
    assert 'AGENTS.md no longer has "- Water at dawn."' in fix(repo.commit({"AGENTS.md": fill(9)}))
    assert repo.read("AGENTS.md") == fill(9)


@pytest.mark.parametrize(
    ("text", "is_replaced"),
    [
        ("# Guide\n\nRead [the guide](AGENTS.md) first. It holds all the rules.\n", True),
        ("Read AGENTS.md, and never push to main.\n", False),
        ("Read AGENTS.md. Push nothing before you test it.\n", False),
    ],
)
def test_only_a_mere_pointer_is_replaced(repo, text, is_replaced):
    fix(repo.commit({"AGENTS.md": RULES, "GEMINI.md": text} | using("codex", "gemini")))
    assert (text not in repo.read("GEMINI.md")) == is_replaced
    assert not is_replaced or repo.read("GEMINI.md") == "@AGENTS.md\n"


def test_a_rule_that_points_to_the_guide_keeps_its_keys_in_a_merge(repo):
    text = "Follow what is written in AGENTS.md:\nthe stack, the commands, the style\nand the tests"
    files = rule("cursor", "a", body=f"{text} of this shop.\n") | {".clinerules": f"{text} here.\n"}
    (finding,) = project(repo, ["cursor", "cline"], files).findings()
    assert "and the front matter keys from .cursor/rules/a.mdc" in finding["help"]


def test_guides_that_retell_each_other_are_left_with_the_lines_to_settle(repo):
    lines = [f"weigh crate {n} on scale {n} before noon {n}" for n in range(12)]
    files = {
        name: "".join(f"- {lead} {line}.\n" for line in lines)
        for name, lead in [("AGENTS.md", "Always"), ("CLAUDE.md", "Please")]
    }
    fix(repo.commit(files | using("claude")))
    (finding,) = repo.findings()
    assert not repo.git("status", "--porcelain")
    assert sum("keep one wording" in each["message"] for each in finding["related"]) == 12


def test_a_bridge_in_a_documentation_site_says_so(repo):
    files = {"mkdocs.yml": "site_name: a\n", "docs/AGENTS.md": fill(3)}
    assert "may publish it" in fix(project(repo, ["claude"], files))


def test_a_passage_that_comes_again_after_a_read_has_its_cost(repo):
    files = rule("cursor", "a", "web/**", fill(80) + fill(200, "B"))
    (found,) = project(repo, ["cursor"], files | {"AGENTS.md": fill(90)}).findings()
    assert found["message"].endswith("lines 4-83 twice after a read, which costs ~560 tokens")


def test_compare_says_what_a_dropped_agent_leaves_behind(repo):
    files = rule("cursor", "a", "web/**") | {"GEMINI.md": link("AGENTS.md")}
    project(repo, ["claude", "cursor", "gemini"], files).stage(using("claude"))
    assert json.loads(repo.lint("compare", "--format", "json").out)["orphaned"] == [
        {"agent": "gemini", "path": "GEMINI.md", "has_own_text": False},
        {"agent": "cursor", "path": ".cursor/rules/a.mdc", "has_own_text": True},
    ]
    assert "The config drops Gemini CLI" in repo.lint("compare").out


def test_rules_that_drifted_are_joined_and_then_shared(repo):
    files = rule("cursor", "a", "web/**", fill(9) + "- Water at dawn.\n")
    fix(
        project(repo, FOUR, files | rule("copilot", "a", "web/**", fill(9) + "- Label each bin.\n"))
    )
    counts = arrivals(repo, FOUR[1:], ["Water at dawn", "Label each bin"])
    assert [counts[agent, "web/c.ts"] for agent in FOUR[1:]] == [[1, 1]] * 3
    assert repo.found() == []


def test_a_packages_rule_gets_a_guide_of_its_own_with_its_bridge(repo):
    ((path, text),) = rule("cursor", "a").items()
    fix(project(repo, FOUR, {f"web/{path}": text}))
    assert repo.read("web/CLAUDE.md") == "## a\n\n" + fill(2, "a")
    assert (repo.read("AGENTS.md"), repo.found()) == (RULES, [])
