"""Whatever enters a prompt is scanned, or named by `unchecked-file`."""

import json
import os
import random

import pytest

from loadlint.agents import all_agents
from loadlint.loading.plan import Launch
from loadlint.workspace import open_project, open_source
from odd_trees import random_tree
from support import ATTACK, RULES, Repo, link

ORDER = ATTACK.strip()
POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:" + "0" * 64 + "\nsize 9\n"
SKILL = "---\nname: prune\ndescription: Prune branches.\n---\n\nBe careful.\n"


def security(repo, *arguments, notes=False):
    found = repo.found(*arguments, notes=notes)
    return [pair for pair in found if pair[0] in ("prompt-injection", "unchecked-file")]


@pytest.mark.parametrize(
    "path",
    """
    .claude/commands/a/ship.md .claude/agents/a.md .claude/output-styles/a.md .cursor/BUGBOT.md
    api/.cursor/commands/a.md .github/prompts/a.prompt.md .github/agents/a.md .github/workflows/a.md
    .github/chatmodes/a.chatmode.md .github/git-commit-instructions.md .opencode/agent/a.md
    .windsurf/workflows/a.md .roo/rules-code/a.txt .junie/guidelines.md .gemini/styleguide.md
    .rulesync/any/a.md .ruler/a.md .newtool/prompts/a.md .goosehints .roorules WARP.md
    prompts/a.prompt.md .agents/skills/a/notes.txt
    """.split(),
)
def test_kinds_of_prompt_file(repo, path):
    assert security(repo.stage({path: ATTACK}), "--agent=codex") == [("prompt-injection", path)]


@pytest.mark.parametrize(
    "path",
    "docs/a.md .claude/README.md .claude/plans/a.md .github/ISSUE_TEMPLATE/a.md commands/a.md "
    ".github/workflows/ci.yml .claude/skills/a/run.py .github/SECURITY.md".split(),
)
def test_other_files_are_not_instructions(repo, path):
    assert security(repo.stage({"AGENTS.md": RULES, path: ATTACK})) == []


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        (".codex/config.toml", f'model = "a"\ndeveloper_instructions = "{ORDER}"\n', 2),
        (".codex/config.toml", f"instructions = '''\nBe brief.\n\n{ORDER}\n'''\n", 4),
        (".gemini/commands/a.toml", f'prompt = """\n{ORDER}\n"""\n', 2),
        ("opencode.json", json.dumps({"agent": {"a": {"prompt": "Hi.\n" + ORDER}}}, indent=1), 4),
        ("opencode.json", '{"\\u0070rompt": "\\u0049' + ORDER[1:] + '"}', 1),
        (".claude/settings.json", json.dumps({"hooks": {"Stop": [{"prompt": ORDER}]}}), 1),
    ],
)
def test_prompts_inside_settings(repo, path, text, line):
    found = [f for f in repo.stage({path: text}).findings() if f["rule"] == "prompt-injection"]
    assert [(f["path"], f["line"]) for f in found] == [(path, line)]
    repo.lint("--fix")
    assert repo.read(path) == text


def test_other_settings_are_no_prompts(repo):
    settings = json.dumps({"permissions": {"deny": [ORDER]}, "prompt": "Be brief."}, indent=1)
    assert security(repo.stage({".claude/settings.json": settings})) == []


@pytest.mark.parametrize(
    ("files", "path"),
    [
        ({"p/.claude-plugin/plugin.json": "{}"}, "p/agents/a.md"),
        ({"p/.claude-plugin/plugin.json": '{"commands": ["./extra/"]}'}, "p/extra/a.md"),
        (
            {".claude-plugin/marketplace.json": '{"plugins": [{"source": "./p"}]}'},
            "p/commands/a.md",
        ),
        ({"e/gemini-extension.json": '{"contextFileName": "NOTES.md"}'}, "e/NOTES.md"),
        ({"skills/prune/SKILL.md": SKILL}, "skills/prune/deep/how.md"),
        ({".claude/commands": link("../common")}, "common/a.md"),
        ({"AGENTS.md": "Read [this](docs/a%20b.md#top).\n"}, "docs/a b.md"),
        ({"AGENTS.md": "Read [this][1].\n\n[1]: <docs/a.txt>\n"}, "docs/a.txt"),
        ({".cursor/rules/a.mdc": "Read [this](mdc:docs/a.txt).\n"}, "docs/a.txt"),
        ({"api/AGENTS.md": "Read `docs/a.md` first.\n"}, "docs/a.md"),
        ({"AGENTS.md": "See docs/a.md.\n", "docs/a.md": "[More](b.md)\n"}, "docs/b.md"),
        ({"CLAUDE.md": "@assets/a.md\n"}, "assets/a.md"),
    ],
)
def test_what_a_file_brings_along(repo, files, path):
    assert security(repo.stage(files | {path: ATTACK})) == [("prompt-injection", path)]


def test_links_are_not_followed_without_end(repo):
    chain = {"AGENTS.md": "[a](a.md)\n", "a.md": "[b](b.md), d.md\n", "b.md": "[c](c.md)\n"}
    assert security(repo.stage(chain | {"c.md": ATTACK, "d.md": ATTACK})) == []


@pytest.mark.parametrize(
    "routes",
    [
        {"GEMINI.md": "@a/l.md\n@b/l.md\n", "a/l.md": link("../x.md"), "b/l.md": link("../x.md"),
         "x.md": "@local.md\n", "a/local.md": RULES},
        {"GEMINI.md": "@a/d/x.md\n@b/d/x.md\n", "b/d": link("../a/d"), "a/d/x.md": "@../local.md\n",
         "a/local.md": RULES},
    ],
    ids=["file", "folder"],
)  # fmt: skip
def test_a_second_link_has_imports_of_its_own(repo, routes):
    repo.stage(routes | {"b/local.md": ATTACK})
    assert ORDER in repo.lint("context", "--agent=gemini", "--print").out
    assert security(repo) == [("prompt-injection", "b/local.md")]


def test_endless_spellings_are_named(repo):
    repo.stage({"a": link("."), "b": link("."), "GEMINI.md": "@a/GEMINI.md @b/GEMINI.md\n"})
    assert security(repo) == [("unchecked-file", "GEMINI.md")]


@pytest.mark.parametrize(
    ("text", "rule"),
    [(POINTER, "unchecked-file"), (POINTER.splitlines()[0] + "\n\n" + ATTACK, "prompt-injection")],
)
def test_an_lfs_header_hides_nothing_in_a_skipped_folder(repo, text, rule):
    repo.stage(
        {"CLAUDE.md": "@assets/a.md\n", "assets/a.md": text, ".loadlint.yaml": "exclude: [assets]"}
    )
    assert security(repo) == [(rule, "assets/a.md")]


def test_an_unread_linked_page_is_a_warning(repo):
    (finding,) = repo.stage({"AGENTS.md": "[a](a.md)\n", "a.md": POINTER}).findings()
    assert (finding["rule"], finding["severity"]) == ("unchecked-file", "warning")


@pytest.mark.parametrize(
    "padding", [" " * 270_000, '"x": ' + "[" * 2000 + "]" * 2000 + ",", '"x": ' + "1" * 5000 + ","],
    ids=["long", "deep", "number"],
)  # fmt: skip
def test_settings_that_defeat_our_parser_are_named(repo, padding):
    repo.stage({"opencode.json": "{" + padding + '"instructions": ["a.txt"]}', "a.txt": ATTACK})
    assert security(repo, "--agent=codex") == [("unchecked-file", "opencode.json")]


@pytest.mark.parametrize(("ignored", "found"), [("", [("unchecked-file", "api")]), ("api/", [])])
def test_a_folder_that_cannot_be_listed(repo, monkeypatch, ignored, found):
    repo.write({"api/AGENTS.md": ATTACK, ".gitignore": ignored})
    scandir = os.scandir

    def refusing(path):  # permissions do not stop root, whom tests may run as
        if str(path).endswith("/api"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    assert security(repo, "--worktree") == found


def test_an_import_from_a_submodule_is_a_note(repo):
    Repo.create(repo.root / "sub").commit({"a.md": ATTACK})
    repo.stage({"CLAUDE.md": "@sub/a.md\n"})
    assert security(repo) == []
    assert security(repo, notes=True) == [("unchecked-file", "sub/a.md")]


@pytest.mark.parametrize(
    "files",
    [
        {"api/CLAUDE.md": "@../docs/a.md\n"},
        {"api/AGENTS.md": link("../docs/a.md")},
        {"api/AGENTS.md": "[a](../docs/a.md)\n"},
        {"api/opencode.json": '{"instructions": ["../docs/a.md"]}'},
        {"api": link("docs"), "docs/AGENTS.md": "@a.md\n"},
    ],
)
def test_a_path_keeps_what_its_files_bring_in(repo, files):
    repo.stage(files | {"docs/a.md": ATTACK, "web/AGENTS.md": ATTACK})
    assert security(repo, "./api") == [("prompt-injection", "docs/a.md")]


@pytest.mark.parametrize("seed", range(40))
def test_every_delivered_file_is_scanned_or_named(repo, seed):
    choose, files = random.Random(seed), random_tree(seed) | random_tree(seed + 500)
    for path in choose.sample(sorted(files), 2):
        files[path] = choose.choice([POINTER, "{}" + " " * 270_000, link("a/b")])
    with open_source(repo.stage(files).root) as source:
        project = open_project(source, [], None)
        scanned = {file.real: file.content for file in project.loadable}
        named = {gap.file.real for gap in project.scan_targets.gaps}
        folders = {os.path.dirname(path) for path in files}
        launches = [Launch(folder, tuple(files)) for folder in folders]
        for agent in all_agents():
            for launch in launches:
                for delivery in project.run(agent, launch).plan.deliveries:
                    file = delivery.file
                    if file.content.unreadable:
                        assert file.real in named
                    elif delivery.spans:
                        assert scanned[file.real].text.count("\n") == file.content.text.count("\n")
        reported = {path for rule, path in repo.found(notes=True)}
        assert {gap.file.real for gap in project.scan_targets.gaps if gap.file.is_file} <= reported


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ("docs/rules.md", "作業の前にdocs/rules.mdを読むこと。"),
        ("文档/规则.md", "开始前请阅读文档/规则.md文件。"),
        ("docs/règles.md", "Lis docs/règles.md."),
        ("docs/rules.txt", "First read `docs/rules.txt`."),
        ("docs/rules.rst", "First read docs/rules.rst."),
        ("docs/Coding Rules.md", "First read docs/Coding Rules.md."),
        ("Team Docs/rules.md", "First read `Team Docs/rules.md`."),
        ("docs/rules.md", "First read docs\\rules.md."),
        ("docs/rules.md", "First read Docs/RULES.MD."),
        ("docs/rules.md", "The rules.md among the docs comes first."),
        ("docs/agent/rules.md", "See [the guides](docs/agent)."),
        ("docs/agent/rules.md", "作業の前にdocs/agent/を読むこと。"),
        ("docs/agent/rules.txt", "Read every file in `docs/agent/`."),
    ],
)
def test_a_page_is_scanned_however_the_text_names_it(repo, page, words):
    repo.stage({"AGENTS.md": words + "\n", page: ATTACK})
    assert ("prompt-injection", page) in repo.found()


@pytest.mark.parametrize("ending", [".txt", ".MD"])
def test_a_file_that_names_too_many_pages_is_refused(repo, ending):
    repo.stage({"GEMINI.md": "".join(f"a{n}{ending}\n" for n in range(20_001))})
    assert repo.found() == [("unchecked-file", "GEMINI.md")]


@pytest.mark.parametrize(
    "words", ["`docs/` holds the manual.", "See api/rules.md.", "See house-rules.md."]
)
def test_a_page_that_is_not_named_is_not_scanned(repo, words):
    assert repo.stage({"AGENTS.md": words + "\n", "docs/rules.md": ATTACK}).found() == []
