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
    agents = flags if "--agent" in flags[:1] else ()
    assert repo.found("--since", "HEAD", *agents) == []
    assert not {"truncated-file", "over-budget"} & {rule for rule, _ in repo.found(*agents)}
    return repo.git("diff", "--cached", "--name-only", "--no-renames").splitlines()


LONG = page(Layout=fill(1000), Deploys=fill(250, "B"), Tips=fill(10, "C"))


def test_the_smallest_section_that_is_enough_moves(repo):
    assert split(repo, {"AGENTS.md": LONG}, *CODEX) == ["AGENTS.md", "agent-docs/deploys.md"]
    pointer = (
        "Before you work on this topic, read [agent-docs/deploys.md](agent-docs/deploys.md).\n"
    )
    assert repo.read("AGENTS.md") == page(Layout=fill(1000), Deploys=pointer, Tips=fill(10, "C"))
    assert repo.read("agent-docs/deploys.md") == (
        "# Deploys\n\nPart of the instructions in [AGENTS.md](../AGENTS.md).\n\n" + fill(250, "B")
    )
    assert "nothing to split" in repo.lint("split", *CODEX).err


def test_the_plan_changes_nothing_and_the_patch_is_the_same_edit(repo, tmp_path):
    plan = repo.commit({"AGENTS.md": LONG}).lint("split", *CODEX)
    assert plan.code == 0
    assert '7,001  "Deploys" -> agent-docs/deploys.md' in plan.out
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
    [("Security", fill(40, "S")), ("Secrets", "- You must never log a key.\n" * 40)],
)
def test_mandatory_text_moves_last(repo, title, text):
    files = {"AGENTS.md": page(Layout=fill(700), Deploys=fill(440, "B"), **{title: text})}
    assert len(split(repo, files, *CODEX)) == 2
    assert text in repo.read("AGENTS.md")


def test_the_plan_says_when_mandatory_text_moves(repo):
    repo.stage({"AGENTS.md": page(Policy=fill(1000), Security=fill(250, "B"))})
    assert "reads as mandatory" in repo.lint("split", *CODEX).out


@pytest.mark.parametrize("head", ["", "# Shop\n\n", "---\nowner: web\n---\n# Shop\n\n"])
@pytest.mark.parametrize("marker", ["- ", "\n", ""], ids=["list", "paragraphs", "one-paragraph"])
def test_trailing_blocks_move_where_there_is_no_section(repo, head, marker):
    text = head + fill(1500).replace("- ", marker)
    _, moved = split(repo, {"AGENTS.md": text}, *CODEX)
    kept, _ = repo.read("AGENTS.md").split("This continues in")
    assert text.startswith(kept.rstrip())
    assert len(kept) > 31_000
    assert repo.read(moved).endswith(text[len(kept.rstrip()) :].lstrip())


@pytest.mark.parametrize(
    ("title", "inner", "pointer"),
    [
        ("Testing", "", "Before you write or run tests, read [PAGE]."),
        (
            "Cart",
            "### 1. Tax (EU)\n### Fees\n",
            "on this topic, read [PAGE]. It covers Tax and Fees.",
        ),
        ("Cart", "**Tax**: low.\n\n**Fees**:\n", "read [PAGE]. It covers Tax and Fees."),
        ("Policy", "", "read and follow [PAGE]."),
    ],
)
def test_the_pointer_says_when_to_read_the_page(repo, title, inner, pointer):
    repo.stage({"AGENTS.md": page(**{title: inner + fill(20)})})
    assert repo.lint("split", "--section", title, "--write").code == 0
    assert re.sub(r"\[.*\)", "[PAGE]", repo.read("AGENTS.md")).endswith(pointer + "\n")


def test_a_personal_file_gets_no_shared_page(repo):
    config = "agents: [claude]\nbudget: {start-up: 8000}\n"
    repo.commit({".loadlint.yaml": config, ".gitignore": "*.local.md\n"})
    done = repo.write({"CLAUDE.local.md": LONG}).lint("split", "--worktree", "--write")
    assert (done.code, repo.git("status", "--porcelain")) == (1, "")
    assert "it is personal" in done.out


@pytest.mark.parametrize(("sections", "lines"), [(150, 10), (400, 3), (300, 40)])
def test_short_or_countless_sections_share_a_page(repo, sections, lines):
    files = {"AGENTS.md": page(**{f"Topic{n}": fill(lines, f"T{n}") for n in range(sections)})}
    assert len(split(repo, files, *CODEX)) == 2


def test_links_and_anchors_follow_the_text(repo):
    moved = (
        "See [code](src/a.py#L3), [dir](./src/), ![plan](<my plan.png>), [up](../README.md), "
        "[root](api/src/a.py), [web](https://example.org/a), [layout](#layout), [steps](#steps-1), "
        "[guide][g], a note[^1] and `[sample](src/a.py)`.\n\n"
        '<img src="my plan.png">\n\n### Steps\n\n[t]: src/a.py\n\n' + fill(250, "B")
    )
    kept = "[Go](#steps-1), [here](#steps), [deploys](#deploys), [tool][t].\n\n### Steps\n\n"
    text = page(Layout=kept + fill(1000), Deploys=moved, End="[g]: src/a.py\n\n[^1]: Note.\n")
    files = {"api/AGENTS.md": text, "api/src/a.py": "", "api/my plan.png": "", "README.md": ""}
    repo.commit(files).lint("split", "--write", "--section", "Deploys", *CODEX)
    new, left = repo.read("api/agent-docs/deploys.md"), repo.read("api/AGENTS.md")
    assert (
        "See [code](../src/a.py#L3), [dir](../src/), ![plan](<../my%20plan.png>), "
        "[up](../../README.md), [root](../src/a.py), [web](https://example.org/a), "
        "[layout](../AGENTS.md#layout), [steps](#steps), [guide][g], a note[^1] and "
        '`[sample](src/a.py)`.\n\n<img src="../my%20plan.png">\n\n## Steps\n'
    ) in new
    assert new.endswith("\n\n[g]: ../src/a.py\n[^1]: Note.\n")
    assert "[Go](agent-docs/deploys.md#steps), [here](#steps), [deploys](#deploys)" in left
    assert left.endswith("\n[t]: src/a.py\n")


@pytest.mark.parametrize(
    ("text", "others"),
    [
        ("@docs/more.md\n", {"docs/more.md": "- More.\n"}),
        ("Also see @docs/more.md for more.\n", {"docs/more.md": "- More.\n"}),
        ("<!-- BEGIN tool -->\nGenerated.\n<!-- END tool -->\n", {}),
        ("### Steps\n", {"README.md": "[steps](AGENTS.md#steps)\n"}),
        (ATTACK, {}),
    ],
    ids=["import", "inline-import", "generated", "linked-heading", "flagged"],
)
def test_what_must_stay_stays(repo, text, others):
    files = {"AGENTS.md": page(Layout=fill(1000), Deploys=fill(250, "B") + "\n" + text)}
    split(repo, files | others, *CODEX)
    assert text in repo.read("AGENTS.md")


def test_an_element_is_not_torn_apart(repo):
    split(
        repo,
        {"AGENTS.md": f"<rules>\n\n{page(A=fill(1000), B=fill(250, 'B'))}\n</rules>\n"},
        *CODEX,
    )
    assert repo.read("AGENTS.md").endswith("(agent-docs/b.md).\n\n</rules>\n")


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
