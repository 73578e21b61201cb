import pytest

from editing import CAPABLE
from support import OTHER, RULES, fill, link

CODEX = {".loadlint.yaml": "agents: [codex]\n"}
LONG = "# Shop\n\n" + "".join(f"## Part {tag}\n\n{fill(300, tag)}\n" for tag in "ABCD")
STRAY = "- First.\n- Keep \U0001f600 it\u200b small.\n- Last."


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_split_ends_a_cut_in_an_unsaved_buffer(repo, start, ending):
    file = repo.commit({**CODEX, "AGENTS.md": RULES}).root / "AGENTS.md"
    editor = start(repo.root, capabilities=CAPABLE)
    version = editor.type(file, text := LONG.replace("\n", ending))
    assert editor.actions(file, 0, 5) == editor.actions(file, only=["refactor"]) == []
    (action,) = editor.actions(file)
    assert action["edit"]["documentChanges"][-1]["textDocument"]["version"] == version
    editor.accept(action["edit"])
    assert editor.marks(file) == []
    kept = "".join(editor.texts.values()).splitlines(keepends=True)
    assert len(editor.texts) == 2
    assert {line for line in text.splitlines(keepends=True) if line[0] == "-"} <= set(kept)
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize("capabilities", [{}, CAPABLE])
@pytest.mark.parametrize("bom", ["", "\ufeff"])
def test_a_fix_changes_only_its_lines(repo, start, capabilities, bom):
    file = repo.commit({**CODEX, "AGENTS.md": bom + RULES}).root / "AGENTS.md"
    editor = start(repo.root, capabilities=capabilities)
    editor.type(file, STRAY)
    (action,) = editor.actions(file)
    assert "First" not in str(action["edit"]) and "Last" not in str(action["edit"])
    editor.accept(action["edit"])
    assert editor.texts[file.as_uri()] == STRAY.replace("\u200b", "")


def test_an_automatic_request_leaves_the_proof_for_later(repo, start):
    file = repo.commit({**CODEX, "AGENTS.md": STRAY}).root / "AGENTS.md"
    editor = start(repo.root, capabilities=CAPABLE)
    (action,) = editor.actions(file, triggerKind=2)
    assert "edit" not in action
    editor.type(file, RULES + STRAY)
    editor.execute(action)
    editor.accept(editor.heard.pop()["params"]["edit"])
    assert editor.texts[file.as_uri()] == RULES + STRAY.replace("\u200b", "")
    editor.execute(action)
    assert editor.said() == ["loadlint: not fixed: the finding is gone"]


def test_the_editor_renames_a_misplaced_file(repo, start):
    file = repo.commit({**CODEX, "agents.md": RULES}).root / "agents.md"
    editor = start(repo.root, capabilities=CAPABLE)
    (action,) = editor.actions(file)
    editor.accept(action["edit"])
    assert editor.marks(file) == []
    assert repo.read("AGENTS.md") == RULES


def test_the_server_makes_a_link(repo, start):
    file = repo.commit({**CODEX, "CLAUDE.md": RULES}).root / "CLAUDE.md"
    editor = start(repo.root, capabilities=CAPABLE)
    (action,) = editor.actions(file)
    editor.execute(action)
    assert editor.marks(file) == editor.said() == []
    assert (repo.root / "AGENTS.md").is_symlink()


def test_the_server_writes_over_no_unsaved_or_unstaged_text(repo, start):
    file = repo.commit({**CODEX, "AGENTS.md": LONG}).root / "AGENTS.md"
    editor = start(repo.root)  # it cannot create a file
    editor.type(file, LONG + OTHER)
    (action,) = editor.actions(file)
    editor.execute(action)
    repo.write({"AGENTS.md": LONG + OTHER})
    editor.execute(action)
    assert [said.split(" has ")[1] for said in editor.said()] == [
        "unsaved changes",
        "unstaged changes",
    ]
    assert repo.read("AGENTS.md") == LONG + OTHER
    repo.stage({})
    editor.execute(action)
    assert repo.found("--worktree") == []


def test_an_unsafe_fix_is_shown_with_its_reason_or_not_at_all(repo, start):
    repo.commit({**CODEX, "agents.md": RULES, "README.md": "See [the rules](agents.md).\n"})
    (action,) = start(repo.root, capabilities=CAPABLE).actions(repo.root / "agents.md")
    assert action["disabled"] == {"reason": "README.md mentions agents.md, and would then be wrong"}
    assert "edit" not in action and "command" not in action
    assert start(repo.root).actions(repo.root / "agents.md") == []


def test_a_file_that_is_open_twice_with_different_text_is_not_edited(repo, start):
    repo.commit({**CODEX, "AGENTS.md": LONG, "CLAUDE.md": link("AGENTS.md")})
    editor = start(repo.root, capabilities=CAPABLE)
    editor.type(repo.root / "AGENTS.md", RULES + LONG)
    editor.type(repo.root / "CLAUDE.md", LONG)
    (action,) = editor.actions(repo.root / "AGENTS.md")
    assert "open twice" in action["disabled"]["reason"]


def test_the_edit_of_a_closed_file_is_worked_out_when_it_is_accepted(repo, start):
    file = repo.commit({**CODEX, "AGENTS.md": STRAY}).root / "AGENTS.md"
    (action,) = start(repo.root, capabilities=CAPABLE).actions(file)
    assert "edit" not in action and action["command"]
