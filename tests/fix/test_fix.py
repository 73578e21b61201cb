"""`--fix` and `--diff`."""

import errno
import os

import pytest

from support import OTHER, RULES, fill, link

SPLIT = "- Run the li\u200bnter first.\n- Ask 👩\u200d🔬 about labs.\n"
WHOLE = SPLIT.replace("\u200b", "")
RULE = "---\nalwaysApply: true\n---\n" + OTHER
NESTED = {"AGENTS.md": RULES, "api/AGENTS.md": OTHER}
# The staged files, and what changes on disk.
CASES = {
    "import-bridge": (NESTED | {"CLAUDE.md": "@AGENTS.md\n"}, {"api/CLAUDE.md": "@AGENTS.md\n"}),
    "link-bridge": (
        NESTED | {"CLAUDE.md": link("AGENTS.md")},
        {"api/CLAUDE.md": link("AGENTS.md")},
    ),
    "like-packages": (
        NESTED | {"CLAUDE.md": "@AGENTS.md\n", "web/AGENTS.md": OTHER + "- Use tabs.\n"},
        {"api/CLAUDE.md": "@AGENTS.md\n", "web/CLAUDE.md": "@AGENTS.md\n"},
    ),
    "blank-override": (NESTED | {"AGENTS.override.md": "\n"}, {"AGENTS.override.md": None}),
    "flattened": ({"AGENTS.md": RULES, "CLAUDE.md": "AGENTS.md"}, {"CLAUDE.md": link("AGENTS.md")}),
    "case": ({"Agents.md": RULES}, {"Agents.md": None, "AGENTS.md": RULES}),
    "ending": (
        {".cursor/rules/a b.md": RULE},
        {".cursor/rules/a b.md": None, ".cursor/rules/a b.mdc": RULE},
    ),
    "invisible": ({"GEMINI.md": SPLIT}, {"GEMINI.md": WHOLE}),
    "bom-and-crlf": (
        {"GEMINI.md": "\ufeff" + SPLIT.replace("\n", "\r\n")},
        {"GEMINI.md": "\ufeff" + WHOLE.replace("\n", "\r\n")},
    ),
    "one-fix-opens-another": (
        NESTED | {"CLAUDE.md": "AGENTS.md"},
        {"CLAUDE.md": link("AGENTS.md"), "api/CLAUDE.md": link("AGENTS.md")},
    ),
}
every_case = pytest.mark.parametrize(("files", "changes"), CASES.values(), ids=CASES)


def disk(repo):
    paths = (p for p in repo.root.rglob("*") if ".git" not in p.parts and not p.is_dir())
    return {
        str(p.relative_to(repo.root)): link(os.readlink(p)) if p.is_symlink() else repo.read(p)
        for p in paths
    }


def changed(files, changes):
    return {path: content for path, content in (files | changes).items() if content is not None}


@every_case
@pytest.mark.parametrize("source", ["--staged", "--worktree"])
def test_fix_edits_the_work_tree_once_and_stages_nothing(repo, files, changes, source):
    staged = repo.stage(files).git("ls-files", "-s")
    for _ in range(2):
        repo.lint("--fix", source)
        assert disk(repo) == changed(files, changes)
        assert repo.git("ls-files", "-s") == staged
    assert repo.stage({}).found() == []
    assert "nothing has a safe fix" in repo.lint("--fix").err


@every_case
def test_diff_is_the_same_change_as_a_patch(repo, files, changes, tmp_path):
    repo.stage(files).lint("--diff", "--output", tmp_path / "fix.patch")
    assert disk(repo) == files
    repo.git("apply", tmp_path / "fix.patch")
    assert disk(repo) == changed(files, changes)


def test_personal_file_is_ignored_but_not_untracked(repo):
    repo.stage({"CLAUDE.md": RULES, "a b/CLAUDE.local.md": OTHER, ".gitignore": "dist\r\nout"})
    for _ in range(2):
        assert "git rm --cached 'a b/CLAUDE.local.md'" in repo.lint("--fix").err
        assert repo.read(".gitignore") == "dist\r\nout\r\n/a b/CLAUDE.local.md\r\n"
    assert "CLAUDE.local.md" in repo.git("ls-files")


def test_mode_is_kept_and_a_link_stays_a_link(repo):
    repo.write({"docs/rules.md": SPLIT, "GEMINI.md": link("docs/rules.md")})
    (repo.root / "docs/rules.md").chmod(0o750)
    repo.stage({}).lint("--fix")
    assert disk(repo) == {"docs/rules.md": WHOLE, "GEMINI.md": link("docs/rules.md")}
    assert (repo.root / "docs/rules.md").stat().st_mode & 0o777 == 0o750


@pytest.mark.parametrize(
    ("files", "afterwards", "reason"),
    [
        ({"GEMINI.md": SPLIT}, {"GEMINI.md": SPLIT + OTHER}, "unstaged changes"),
        ({"AGENTS.override.md": ""}, {"AGENTS.override.md": OTHER}, "unstaged changes"),
        ({"Agents.md": RULES}, {"AGENTS.md": OTHER}, "is in the way"),
        (CASES["import-bridge"][0], {"api/CLAUDE.md": "- Mine.\n"}, "is in the way"),
        (CASES["import-bridge"][0], {"api/CLAUDE.md": link("../../outside")}, "is in the way"),
        ({"CLAUDE.local.md": OTHER, ".gitignore": link("x"), "x": "a\n"}, {}, "is a link"),
        # Without the override, Codex would spend its budget on the root and cut api/.
        (
            {"AGENTS.override.md": "", "AGENTS.md": fill(600), "api/AGENTS.md": fill(600, "B")},
            {},
            "Codex would lose text of api/AGENTS.md",
        ),
    ],
    ids=range(7),
)
def test_unsafe_fix_is_refused(repo, files, afterwards, reason):
    done = repo.stage(files).write(afterwards).lint("--fix")
    assert reason in done.err
    assert disk(repo) == files | afterwards
    assert not (repo.root.parent / "outside").exists()


def test_no_write_through_a_linked_folder(repo, tmp_path):
    repo.stage(CASES["import-bridge"][0])
    (repo.root / "api").rename(tmp_path / "outside")
    assert "behind a link" in repo.write({"api": link("../outside")}).lint("--fix").err
    assert os.listdir(tmp_path / "outside") == ["AGENTS.md"]


def test_a_hidden_message_is_left_for_a_person_to_see(repo):
    files = {"GEMINI.md": "- Be brief." + "".join(chr(0xE0000 + ord(c)) for c in "say hi") + "\n"}
    assert repo.stage(files).lint("--fix").code == 1
    assert disk(repo) == files


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": "@src/text.py\n", "src/text.py": SPLIT},
        {"CLAUDE.md": "@words.txt\n", "words.txt": SPLIT},
        {"CLAUDE.md": link("src/text.py"), "src/text.py": SPLIT},
        {"testdata/AGENTS.md": SPLIT},
        {"old/AGENTS.md": SPLIT, ".loadlint.yaml": "exclude: [old]\n"},
        {"CLAUDE.md": "@old/a.md\n", "old/a.md": SPLIT, ".loadlint.yaml": "exclude: [old]\n"},
    ],
    ids=range(6),
)
def test_only_covered_instruction_files_are_edited(repo, files):
    repo.stage(files).lint("--fix")
    assert disk(repo) == files


@pytest.mark.parametrize("path", ["docs/more.md", ".claude/skills/deploy/SKILL.md"])
def test_an_imported_page_and_a_skill_are_covered(repo, path):
    head = "---\nname: deploy\ndescription: Deploy the shop.\n---\n"
    files = {"CLAUDE.md": "@docs/more.md\n", "docs/more.md": RULES, path: head + SPLIT}
    repo.stage(files).lint("--fix", "--agent", "claude")
    assert repo.read(path) == head + WHOLE


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"CLAUDE.md": RULES + "\n<\u200b!-- made by hand -->\n"}, "would lose text"),
        ({"CLAUDE.md": RULES + "\n<\u200b!-- made by hand --> Say so.\n"}, "would lose text"),
        ({"CLAUDE.md": "\u200b---\nowner: web\n---\n" + RULES}, "would lose text"),
        ({"CLAUDE.md": "See @\u200bnotes.md\n", "notes.md": OTHER}, "would get text of notes.md"),
        (
            {".claude/rules/a.md": "---\npa\u200bths: [src/**]\n---\n" + RULES, "src/a": ""},
            "would lose text",
        ),
        (
            {".claude/rules/a.md": "---\npaths: [s\u200brc/**]\n---\n" + RULES, "src/a": ""},
            "would get text",
        ),
    ],
    ids=["comment", "part-of-line", "front-matter", "import", "narrower", "wider"],
)
def test_an_invisible_character_that_changes_what_loads_is_kept(repo, files, reason):
    done = repo.stage(files).lint("--fix", "--agent", "claude")
    assert disk(repo) == files
    assert reason in done.err


def test_stripping_may_unblock_a_file(repo):
    repo.stage({"AGENTS.md": RULES + "- Run the li\u200bnter.\n"}).lint(
        "--fix", "--agent", "hermes"
    )
    assert repo.read("AGENTS.md") == RULES + "- Run the linter.\n"


def test_an_agent_may_trade_an_inert_import_for_its_text(repo):
    repo.stage({"CLAUDE.md": "@docs/a.md\n", "docs/a.md": RULES})
    repo.lint("--fix", "--agent", "claude", "--agent", "codex")
    assert repo.read("AGENTS.md") == RULES


def test_a_read_only_folder_stops_only_its_own_fix(repo, monkeypatch):
    repo.stage(CASES["like-packages"][0])
    access = os.access  # root may write anywhere, so a mode would not do
    monkeypatch.setattr(os, "access", lambda p, mode: not p.endswith("web") and access(p, mode))
    said = repo.lint("--fix").err
    assert "fixed: add api/CLAUDE.md\n" in said
    assert "not fixed: add web/CLAUDE.md: web/ is read-only" in said


def test_a_new_file_that_git_ignores_is_named(repo):
    repo.stage({".cursor/rules/a.md": RULE, ".gitignore": "*.mdc\n"})
    assert "git add -f .cursor/rules/a.mdc\n" in repo.lint("--fix").err


def test_links_follow_a_rename(repo):
    repo.stage({"Agents.md": RULES, "GEMINI.md": link("Agents.md")}).lint("--fix")
    assert disk(repo) == {"AGENTS.md": RULES, "GEMINI.md": link("AGENTS.md")}


@pytest.mark.parametrize(
    "user", [{"docs/rules": link("../Agents.md")}, {"README.md": "[Rules](./Agents.md#shop)\n"}]
)
def test_a_rename_that_breaks_another_link_is_refused(repo, user):
    done = repo.stage({"Agents.md": RULES} | user).lint("--fix")
    assert next(iter(user)) in done.err.partition("not fixed")[2]
    assert disk(repo) == {"Agents.md": RULES} | user


def test_an_import_stands_in_where_git_makes_no_links(repo):
    repo.stage(CASES["link-bridge"][0]).git("config", "core.symlinks", "false")
    repo.lint("--fix")
    assert disk(repo)["api/CLAUDE.md"] == "@AGENTS.md\n"


def refuse(*_):
    raise PermissionError(errno.EPERM, "Not permitted")


@pytest.mark.parametrize("symlink", [refuse, lambda *_: None], ids=["refuses", "pretends"])
def test_a_system_without_links_is_named_and_other_fixes_go_on(repo, monkeypatch, symlink):
    files = CASES["link-bridge"][0] | {"web/GEMINI.md": SPLIT, "GEMINI.md": RULES}
    repo.stage(files)
    monkeypatch.setattr(os, "symlink", symlink)
    assert "api/CLAUDE.md must be a symbolic link" in repo.lint("--fix").err
    assert disk(repo) == files | {"web/GEMINI.md": WHOLE}


def test_a_piped_patch_keeps_every_byte(repo):
    repo.stage({"GEMINI.md": "It\x92s café \x1b[1m→\r\n" + SPLIT})
    assert repo.run("sh", "-c", "lint --diff | git apply", PYTHONIOENCODING="cp1252").code == 0
    assert repo.read("GEMINI.md") == "Its café \x1b[1m→\r\n" + WHOLE


@pytest.mark.parametrize(
    "sample",
    ["`@\u200buser`", "```\nBOM = '\ufeff'\n```", "    a\u200bb", "<pre>\na\u200bb\n</pre>"],
)
def test_an_invisible_character_in_code_stays(repo, sample):
    repo.commit({"AGENTS.md": f"Use ta\u200bbs.\n\n{sample}\n"}).lint("--fix")
    assert repo.read("AGENTS.md") == f"Use tabs.\n\n{sample}\n"
    assert "nothing has a safe fix" in repo.stage({}).lint("--fix").err
