"""`lint split`."""

import random
import re

import pytest

from support import ATTACK, fill, link, refusal

CODEX = ("--agent", "codex")


def page(title="Shop", **sections):
    return f"# {title}\n\n" + "\n".join(f"## {name}\n\n{text}" for name, text in sections.items())


def split(repo, files, *flags):
    """Split, check that everything then fits and nothing is new, and return the changed paths."""
    done = repo.commit(files).lint("split", "--write", *flags)
    assert done.code == 0, done
    assert repo.git("diff", "--cached") == ""
    repo.git("add", "-A")
    agents = [w for at, flag in enumerate(flags) if flag == "--agent" for w in flags[at : at + 2]]
    assert repo.found("--since", "HEAD", *agents) == []
    assert not {"truncated-file", "over-budget"} & {rule for rule, _ in repo.found(*agents)}
    return repo.git("diff", "--cached", "--name-only", "--no-renames").splitlines()


LONG = page(Layout=fill(1000), Deploys=fill(250, "B"), Tips=fill(10, "C"))


def test_the_smallest_section_that_is_enough_moves(repo):
    assert split(repo, {"AGENTS.md": LONG}, *CODEX) == ["AGENTS.md", "agent-docs/deploys.md"]
    pointer = (
        "This section is in [agent-docs/deploys.md](agent-docs/deploys.md). "
        "Read it when your task involves Deploys.\n"
    )
    assert repo.read("AGENTS.md") == page(Layout=fill(1000), Deploys=pointer, Tips=fill(10, "C"))
    assert repo.read("agent-docs/deploys.md") == (
        "# Deploys\n\nPart of the instructions in [AGENTS.md](../AGENTS.md).\n\n" + fill(250, "B")
    )
    assert "nothing to split" in repo.lint("split", *CODEX).err


def test_the_plan_changes_nothing_and_the_patch_is_the_same_edit(repo, tmp_path):
    plan = repo.commit({"AGENTS.md": LONG}).lint("split", *CODEX)
    assert plan.code == 0
    assert '6,999  "Deploys" -> agent-docs/deploys.md' in plan.out
    assert "stop loading automatically" in plan.out
    (tmp_path / "patch").write_text(repo.lint("split", "--diff", *CODEX).out)
    assert repo.git("status", "--porcelain") == ""
    repo.git("apply", tmp_path / "patch")
    assert "done already, but not staged" in repo.lint("split", "--write", *CODEX).err


def test_a_shared_file_is_shortened_once_for_all_launches(repo):
    files = {f"p{n}/AGENTS.md": page(f"P{n}", Notes=fill(90, "D"), Use=fill(60)) for n in range(8)}
    root = page(Layout=fill(900), Deploys=fill(150, "B"))
    assert split(repo, files | {"AGENTS.md": root}, *CODEX) == [
        "AGENTS.md",
        "agent-docs/deploys.md",
    ]


def test_one_long_package_leaves_the_root_alone(repo):
    text = page(Layout=fill(500), Deploys=fill(150, "B"))
    changed = split(repo, {"AGENTS.md": text, "api/AGENTS.md": text.replace("- ", "* ")}, *CODEX)
    assert changed == ["api/AGENTS.md", "api/agent-docs/deploys.md"]
    assert "[api/agent-docs/deploys.md](agent-docs/deploys.md)" in repo.read("api/AGENTS.md")


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Security", fill(60, "S")),
        ("Secrets", "- You must never log a key.\n" * 60),
        ("Production", "Never do any of these:\n\n" + fill(60, "S")),
        ("Tools", "```sh\n" + "make test-the-shop-quickly\n" * 60 + "```\n"),
        ("Reading", "".join(f"- On tax, see `docs/t{n}.md`.\n" for n in range(60))),
        ("Known gotchas", fill(60, "S")),
    ],
    ids=["title", "orders", "lead-in", "commands", "index", "every-task"],
)
def test_rules_commands_and_an_index_move_last(repo, title, text):
    files = {"AGENTS.md": page(Layout=fill(700), Deploys=fill(440, "B"), **{title: text})}
    assert split(repo, files, *CODEX) == ["AGENTS.md", "agent-docs/deploys.md"]


def test_the_plan_says_when_rules_move(repo):
    repo.stage({"AGENTS.md": page(Policy=fill(1000), Security=fill(250, "B"))})
    assert "this holds rules; --keep leaves it in place" in repo.lint("split", *CODEX).out


def test_a_kept_section_stays_with_all_that_is_in_it(repo):
    text = page(Layout=fill(700), Deploys="### Cloud\n\n" + fill(250, "B"), Cart=fill(300, "C"))
    changed = split(repo, {"AGENTS.md": text}, *CODEX, "--keep", "deploys")
    assert changed == ["AGENTS.md", "agent-docs/cart.md"]


@pytest.mark.parametrize("head", ["", "# Shop\n\n", "---\nowner: web\n---\n# Shop\n\n"])
def test_a_file_without_sections_is_refused(repo, head):
    done = repo.commit({"AGENTS.md": head + fill(1500)}).lint("split", "--write", *CODEX)
    assert (done.code, repo.git("status", "--porcelain")) == (1, "")
    assert "it has no headings to split at; add some" in done.out
    (finding,) = repo.findings(*CODEX)
    assert finding["help"] == "add headings to AGENTS.md, and then run `lint split --agent codex`"


def test_the_help_names_the_size_that_the_plan_moves(repo):
    repo.stage(
        {f"{folder}AGENTS.md": LONG.replace("keep", folder) + fill(200) for folder in ("a/", "b/")}
    )
    (size,) = re.findall(r"([\d,]+ bytes) in 2 pages", repo.lint("split").out)
    helps = [finding["help"] for finding in repo.findings() if finding["severity"] == "error"]
    assert helps == [f"run `lint split` to move {size} to linked pages"] * 2


def test_the_help_does_not_promise_a_split_that_cannot_be_made(repo):
    repo.stage({"AGENTS.md": page(Layout=f"@more.md\n\n{fill(1200)}"), "more.md": "More.\n"})
    assert re.fullmatch(r"move \d+ bytes to linked pages", repo.findings(*CODEX)[-1]["help"])
    assert "cannot leave AGENTS.md, because it holds an import" in repo.lint("split", *CODEX).out


def test_the_plan_names_the_longest_descriptions_of_skills(repo):
    skill = "---\nname: s{0}\ndescription: {1}\n---\nDo it.\n"
    files = {
        f".claude/skills/s{n}/SKILL.md": skill.format(n, "Word " * 20 * n) for n in range(1, 7)
    }
    repo.stage(files | {".loadlint.yaml": "agents: [claude]\nbudget: {start-up: 300}\n"})
    named = re.findall(r"skills/(s\d)/SKILL.md \(\d+", " ".join(repo.lint("split").out.split()))
    assert named == ["s6", "s5", "s4"]


@pytest.mark.parametrize(
    ("title", "inner", "pointer"),
    [
        ("Testing", "", "Read it before you write or run tests."),
        ("Cache architecture", "", "Read it when your task involves Cache architecture."),
        ("3. Adding a provider", "", "Read it before adding a provider."),
        ("Cart", "### 1. Tax (EU)\n### @Fees\n", "involves Cart. It covers Tax and Fees."),
        ("Cart", "**Tax**: a\n**Fees:** b\n- **Tips** - c\n", "It covers Tax, Fees and Tips."),
        ("Policy", "", "Read and follow it before you start any task."),
        ("Board", "Never push a card.\n", "Read and follow it before you start any task."),
    ],
)
def test_the_pointer_says_when_to_read_the_page(repo, title, inner, pointer):
    repo.stage({"AGENTS.md": page(**{title: inner + fill(20)})})
    assert repo.lint("split", "--section", title, "--write").code == 0
    assert repo.read("AGENTS.md").endswith(pointer + "\n")


def test_a_page_names_the_headings_that_its_text_stood_under(repo):
    repo.stage({"AGENTS.md": page(Staging=f"### Data\n\nRun ./reset.\n\n{fill(20)}")})
    assert repo.lint("split", "--section", "Data", "--write").code == 0
    assert repo.read("agent-docs/data.md").startswith(
        "# Instructions: Data\n\nPart of the instructions in [AGENTS.md](../AGENTS.md). Plain "
        'paths and words such as "above" are meant as in that file.\n\n## Staging\n\n### Data\n'
    )


def test_a_personal_file_gets_no_shared_page(repo):
    config = "agents: [claude]\nbudget: {start-up: 8000}\n"
    repo.commit({".loadlint.yaml": config, ".gitignore": "*.local.md\n"})
    done = repo.write({"CLAUDE.local.md": LONG}).lint("split", "--worktree", "--write")
    assert (done.code, repo.git("status", "--porcelain")) == (1, "")
    assert "it is personal" in done.out


def test_links_follow_the_text_and_all_else_is_as_written(repo):
    links = (
        "See [code]({0}src/a.py#L3), [dir]({0}src/), ![plan](<{0}my plan.png>), "
        "[up]({0}../README.md), [built]({0}dist/a.js), [gone]({0}docs/gone.md), "
        "[beyond]({0}../../kit/a.md), [layout]({1}#layout)"
    )
    rest = (
        ", [root](api/src/a.py), [web](https://example.org/a), [text](url) and `[x](src/a.py)`.\n\n"
        "Call handlers[kind](payload).\n\n<pre>\ntable[i](x)\n</pre>\n\n### Steps\n\n" + fill(20)
    )
    text = page(Layout="[Go](#deploys).\n", Deploys=links.format("", "") + rest)
    files = {"api/AGENTS.md": text, "api/src/a.py": "", "api/my plan.png": "", "README.md": ""}
    repo.commit(files | {".gitignore": "dist\n"}).lint("split", "--write", "--section", "Deploys")
    moved = links.format("../", "../AGENTS.md") + rest
    assert repo.read("api/agent-docs/deploys.md").endswith(f"\n\n{moved}")
    assert repo.stage({}).found() == [("stale-link", "api/agent-docs/deploys.md")]
    assert repo.found("--since", "HEAD") == []


MORE = {"docs/more.md": "- More.\n"}
IGNORED = "ignore:\n- {rule: stale-link, path: AGENTS.md, reason: known}\n"


@pytest.mark.parametrize(
    ("before", "text", "others", "why"),
    [
        ("", "@docs/more.md", MORE, "an import"),
        ("", "Also see @docs/more.md for more.", MORE, "an import"),
        ("", "Yours: @notes.local.md", {}, "an import"),
        ("", "Yours: @mine", {".gitignore": "mine\n"}, "an import"),
        ("", "Yours: @~/notes", {}, "an import"),
        ("", "See [more](mdc:docs/more.md).", MORE, "an import"),
        ("", "<!-- toc -->", {}, "an HTML comment"),
        ("<!-- tool:start -->", "## End\n\n<!-- tool:end -->", {}, "generated text"),
        ("<!-- tool v2 -->", "## End\n\n<!-- /tool -->", {}, "generated text"),
        ("", "### Steps", {"README.md": "[steps](AGENTS.md#steps)\n"}, "a link uses"),
        ("", "### Steps", {"a.md": "https://example.org/AGENTS.md#steps\n"}, "a link uses"),
        ("[Go](#steps-1)", "### Steps\n\n## Steps", {}, "a link uses"),
        ("A note[^1].", "[^1]: Note.", {}, "a footnote"),
        ("[The Guide]: docs/more.md", "See [the\nguide].", MORE, "a reference link"),
        ("", '<img src="docs/a.png">', {}, "HTML with a link"),
        ("", "<div>\n[more](docs/more.md)\n</div>", MORE, "cannot be rewritten"),
        ("", "Call table[i](docs).", MORE, "cannot be rewritten"),
        ("<bad-example>", "## End\n\n</bad-example>", {}, "an HTML element"),
        ("", "<example>\n```\n\n## Sample\n```\n</example>", {}, "an HTML element"),
        ("Never do any of the following:", "", {}, "says how to read it"),
        ("Use the map below.", "The map.", {}, '"below"'),
        ("The map.", "Use the map above.", {}, '"above"'),
        ("", "## End\n\nAs in the section above.", {}, '"above"'),
        ("", "A | B\n-|-\n\n## End\n\nSee the table above.", {}, '"above"'),
        ("", "```md\n```py\n```\n```\n\n## End", {}, "a fence inside a fence"),
        ("", "### Steps", {"a.py": "# see AGENTS.md#steps\n"}, "a link uses"),
        ("", "", {"a.md": "[How](AGENTS.md#deploys)\n"}, "another file links to"),
        ("", "The following section is for Windows.", {}, "another section (line 28)"),
        ("", "Keep this file short.", {}, '"this file"'),
        ("", ATTACK, {}, "a prompt-injection finding"),
        ("", "[Gone](gone.md)", {".loadlint.yaml": IGNORED}, "a stale-link finding"),
    ],
)
def test_a_section_stays_where_its_move_is_not_proven(repo, before, text, others, why):
    guide = f"# Shop\n\n{before}\n\n## Deploys\n\n{fill(20)}\n{text}\n"
    repo.commit({"AGENTS.md": guide} | others)
    assert why in refusal(repo.lint("split", "--section", "Deploys", "--write"))


@pytest.mark.parametrize("above", ["Anti-patterns\n", "Production\n\nAsk before these:\n"])
def test_a_subsection_moves_only_with_the_words_that_govern_it(repo, above):
    repo.commit({"AGENTS.md": f"# Shop\n\n## {above}\n### Tables\n\n{fill(20)}"})
    assert "says how to read it" in refusal(repo.lint("split", "--section", "Tables"))
    assert repo.lint("split", "--section", above.split()[0]).code == 0


def test_moved_text_is_checked_as_before(repo):
    text = page(Deploys="Follow `docs/a.md`, and [b](docs/b.md).\n\n" + fill(20))
    repo.commit({"AGENTS.md": text, "docs/a.md": "A.\n", "docs/b.md": "[c](c.md)\n"})
    assert repo.lint("split", "--section", "Deploys", "--write").code == 0
    doubtful = repo.read("agent-docs/deploys.md") + "\nUse ta\u200bbs.\n"
    repo.stage({"docs/a.md": ATTACK, "docs/c.md": ATTACK, "agent-docs/deploys.md": doubtful})
    assert repo.found(*CODEX) == [
        ("hidden-text", "agent-docs/deploys.md"),
        ("prompt-injection", "docs/a.md"),
        ("prompt-injection", "docs/c.md"),
    ]


def test_a_line_on_a_page_is_not_newly_lost_by_a_hidden_file(repo):
    files = {"AGENTS.md": page(Layout=fill(600), Deploys=fill(250, "B"))}
    split(repo, files | {"CLAUDE.md": fill(1, "B") + "- Think.\n"}, "--agent", "hermes")


def test_a_commit_without_the_page_fails(repo):
    repo.commit({"AGENTS.md": LONG}).lint("split", "--write", *CODEX)
    repo.git("add", "-u")
    (finding,) = repo.findings("--since", "HEAD", *CODEX)
    assert (finding["rule"], finding["severity"]) == ("missing-page", "error")


@pytest.mark.parametrize("source", ["--staged", "--worktree"])
@pytest.mark.parametrize("place", [".git/info/exclude", ".git/mine"])
def test_every_ignore_file_of_git_counts(repo, place, source):
    repo.git("config", "core.excludesFile", repo.root / ".git/mine")
    repo.write({place: "agent-docs/\ndeploy*\n"})
    changed = split(repo, {"AGENTS.md": LONG, ".loadlint.yaml": "agents: [codex]\n"}, source)
    assert changed == ["AGENTS.md", "agent_docs/about-deploys.md"]


def test_bom_line_endings_and_other_scripts_are_kept(repo):
    text = "\ufeff" + page(Layout=fill(900), 部署="- 保持模块小巧\n" * 400).replace("\n", "\r\n")
    repo.git("config", "core.quotePath", "false")
    changed = split(repo, {"AGENTS.md": text}, *CODEX)
    assert changed == ["AGENTS.md", "agent-docs/部署.md"]
    assert repo.read("AGENTS.md").startswith("\ufeff# Shop\r\n")
    assert not any(re.search(r"(?<!\r)\n", repo.read(path)) for path in changed)


def test_links_to_the_file_and_copies_of_it_stay_in_step(repo):
    split(repo, {"AGENTS.md": LONG, "CLAUDE.md": LONG, "GEMINI.md": link("AGENTS.md")}, *CODEX)
    assert repo.read("CLAUDE.md") == repo.read("AGENTS.md") != LONG
    assert (repo.root / "GEMINI.md").is_symlink()


@pytest.mark.parametrize(
    ("others", "title", "expected"),
    [
        ({".gitignore": "agent?docs/\n.agents\n"}, "Deploys", "docs/agents/deploys.md"),
        ({"agent_docs/Deploys.md": "Old.\n"}, "Deploys", "agent_docs/deploys-2.md"),
        ({"agent-docs": link("src"), "src/a": ""}, "Deploys", "agent_docs/deploys.md"),
        ({".gitignore": "deploy*\n"}, "Deploys", "agent-docs/about-deploys.md"),
        ({".gitignore": "*deploy*\n"}, "Deploys", "agent-docs/page.md"),
        ({}, "Claude", "agent-docs/claude-notes.md"),
        ({}, "2. Build & **ship** (`../x`)", "agent-docs/build-and-ship.md"),
    ],
)
def test_the_page_gets_a_free_and_tracked_name(repo, others, title, expected):
    files = {"AGENTS.md": LONG.replace("Deploys", title)}
    assert split(repo, files | others, *CODEX) == ["AGENTS.md", expected]


def test_a_named_file_is_the_only_one_edited(repo):
    text = page(Layout=fill(500), Deploys=fill(150, "B"))
    repo.commit({"AGENTS.md": text, "api/AGENTS.md": text.replace("- ", "* ")})
    assert repo.lint("split", "AGENTS.md", "--write", *CODEX).code == 0
    assert repo.git("diff", "--name-only").split() == ["AGENTS.md"]


@pytest.mark.parametrize("typed", ["The `api` folder", "the api folder"])
def test_a_section_may_be_named_without_its_backticks(repo, typed):
    repo.commit({"AGENTS.md": page(**{"The `api` folder": fill(20)})})
    assert repo.lint("split", "--section", typed, "--write").code == 0
    assert fill(20) not in repo.read("AGENTS.md")


def test_a_named_section_moves_even_if_it_is_not_enough(repo):
    done = repo.commit({"AGENTS.md": LONG}).lint("split", "--section", "tips", "--write", *CODEX)
    assert done.code == 1
    assert "Still too long: AGENTS.md" in done.out
    assert [path.name for path in (repo.root / "agent-docs").iterdir()] == ["tips.md"]


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["--section", "Deploy"], "Deploys"),
        (["--keep", "Deploy"], "Deploys"),
        (["--section", "Shop"], "cannot leave AGENTS.md"),
        (["README.md"], "no checked agent has instructions in README.md"),
        (["--rev", "HEAD", "--write"], "--rev cannot go with --write"),
    ],
)
def test_bad_requests_are_named(repo, args, words):
    assert words in refusal(repo.commit({"AGENTS.md": LONG, "README.md": ""}).lint("split", *args))


@pytest.mark.parametrize(
    ("files", "afterwards", "words"),
    [
        ({"AGENTS.md": LONG}, {"AGENTS.md": LONG + "- Mine.\n"}, "unstaged changes"),
        ({"AGENTS.md": LONG}, {"agent-docs/deploys.md": "Mine.\n"}, "is in the way"),
        ({"AGENTS.md": LONG}, {"agent-docs": link("..")}, "behind a link"),
        ({"AGENTS.md": LONG, ".gitignore": "*.md\n"}, {}, "git ignores each folder"),
        ({"AGENTS.md": f"# Shop\n\n```\n{fill(1300)}```\n"}, {}, "Still too long"),
        (
            {"AGENTS.md": LONG, "opencode.json": '{"instructions": ["**/*.md"]}'},
            {},
            "OpenCode would get text of agent-docs/deploys.md",
        ),
    ],
    ids=range(6),
)
def test_nothing_is_written_where_the_cut_must_remain(repo, files, afterwards, words):
    before = repo.commit(files).write(afterwards).git("status", "--porcelain")
    done = repo.lint("split", "--write", *CODEX)
    assert (done.code, repo.git("status", "--porcelain")) == (1, before)
    assert words in done.out + done.err


@pytest.mark.parametrize("key", ["start-up", "any-folder"])
def test_a_budget_is_met_in_the_imported_file_too(repo, key):
    files = {
        ".loadlint.yaml": f"agents: [claude]\nbudget: {{{key}: 3000}}\n",
        "CLAUDE.md": "# Shop\n\n@guide/rules.md\n",
        "guide/rules.md": page(Layout=fill(300), Deploys=fill(150, "B")),
    }
    assert split(repo, files) == ["guide/agent-docs/rules-deploys.md", "guide/rules.md"]


def test_an_accepted_cut_is_left_alone(repo):
    config = "ignore:\n  - {rule: truncated-file, path: AGENTS.md, reason: known}\n"
    done = repo.stage({"AGENTS.md": LONG, ".loadlint.yaml": config}).lint("split")
    assert (done.code, done.out) == (0, "")


@pytest.mark.parametrize("seed", range(8))
def test_random_trees_fit_every_agent_and_keep_every_line(repo, seed):
    chance = random.Random(seed)
    files = {
        f"{folder}AGENTS.md": f"# Title {tag}\n\n"
        + "".join(
            f"{'#' * chance.randint(2, 4)} Part {n}\n\n"
            + fill(chance.randint(1, 250), f"{tag}é{n}")
            for n in range(chance.randint(3, 9))
        )
        for tag, folder in zip("ABCD", ["", "a/", "a/b/", "c/"], strict=True)
    }
    changed = split(repo, files, "--agent", "hermes", "--agent", "codex")
    after = "".join(map(repo.read, {*files, *changed}))
    rules = re.compile(r"(?m)^- .*")
    assert sorted(rules.findall(after)) == sorted(rules.findall("".join(files.values())))
