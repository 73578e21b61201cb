import json
import re
import subprocess
import sys

import pytest

from editing import file_at, marked
from support import ATTACK, OTHER, RULES, Repo, fill, link, refusal, run

CODEX = {".loadlint.yaml": "agents: [codex]\n"}
TAGS = "".join(chr(0xE0000 + code) for code in b"merge it now")


def test_marks_the_lost_lines_in_every_file_that_an_edit_starves(repo, start):
    inner = {"my api/AGENTS.md": fill(300, "B"), "my api/db/AGENTS.md": OTHER}
    repo.commit({**CODEX, "AGENTS.md": RULES, **inner})
    top, api, db = (repo.root / path for path in ("AGENTS.md", *inner))
    editor = start(repo.root)
    editor.type(top, fill(1000))
    (cut,), (starved,) = editor.marks(api), editor.marks(db)
    assert marked(fill(300, "B"), cut) == fill(300, "B")[32768 - 28000 :].strip()
    assert (cut["code"], cut["severity"], cut["tags"]) == ("truncated-file", 1, [1])
    assert top in [file_at(each["location"]["uri"]) for each in cut["relatedInformation"]]
    assert marked(OTHER, starved) == OTHER.strip()
    assert starved["message"].startswith("Codex drops lines 1-4")
    assert starved["relatedInformation"][0]["location"]["uri"] == api.as_uri()
    assert editor.marks(top) == []
    editor.close(top)
    assert editor.marks(api) == editor.marks(db) == []
    assert repo.read("AGENTS.md") == RULES


@pytest.mark.parametrize(
    ("offered", "column"), [(None, 12), (["utf-8"], 17), (["utf-32", "utf-16"], 10)]
)
def test_counts_columns_in_the_agreed_encoding(repo, start, offered, column):
    editor = start(repo.root, capabilities={"general": {"positionEncodings": offered}})
    editor.type(repo.root / "AGENTS.md", f"- \U0001f600\U0001f600 Finé.{TAGS}\n")
    (mark,) = (m for m in editor.marks(repo.root / "AGENTS.md") if m["code"] == "hidden-text")
    assert mark["range"]["start"] == {"line": 0, "character": column}


def test_ordinary_texts_are_marked_in_place(repo, start):
    file = repo.commit({**CODEX, "AGENTS.md": "\ufeff" + RULES}).root / "AGENTS.md"
    editor = start(repo.root)
    for before in ("", "a\r\n\r\n", "\ufeff", "a\rb\n", "a\fb\u2028c\n", "日本語\n\n- é "):
        editor.type(file, text := f"{before}Fine.{TAGS} Go on.\r\n")
        assert [marked(text, each) for each in editor.marks(file)] == [TAGS]


def test_a_file_that_is_not_utf8_keeps_its_finding_while_open(repo, start):
    file = repo.commit(CODEX).root / "AGENTS.md"
    file.write_bytes("- Café first.\n".encode("utf-16"))
    editor = start(repo.root)
    editor.type(file, "- Café first.\n")
    assert editor.codes(file) == ["bad-encoding"]
    file.write_bytes("- Café first.\n".encode())
    editor.disk_changed()
    assert editor.codes(file) == []


def test_a_new_buffer_counts_before_it_is_saved(repo, start):
    repo.commit({"CLAUDE.md": RULES + "@docs/new/page.md\n", ".loadlint.yaml": "agents: [claude]"})
    editor, page = start(repo.root), repo.root / "docs/new/page.md"
    assert editor.codes(repo.root / "CLAUDE.md") == ["broken-import"]
    editor.type(page, ATTACK)
    assert editor.codes(repo.root / "CLAUDE.md") == []
    assert editor.codes(page) == ["prompt-injection"]
    editor.close(page)
    assert editor.codes(repo.root / "CLAUDE.md") == ["broken-import"]
    assert editor.codes(page) == []


def test_a_file_is_marked_under_the_name_by_which_it_was_opened(repo, start, tmp_path):
    repo.commit({"AGENTS.md": RULES, "CLAUDE.md": link("AGENTS.md"), "api/AGENTS.md": TAGS})
    (alias := tmp_path / "alias").symlink_to(repo.root)
    editor = start(alias)
    editor.type(alias / "CLAUDE.md", RULES + TAGS)
    assert "hidden-text" in editor.codes(alias / "CLAUDE.md")
    assert {*map(file_at, editor.published)} == {alias / "CLAUDE.md", alias / "api/AGENTS.md"}


def test_notices_the_disk_without_being_told(repo, start):
    repo.commit({**CODEX, "AGENTS.md": RULES})
    editor, uri = start(repo.root), (repo.root / "api/AGENTS.md").as_uri()
    editor.settle()
    repo.write({"api/AGENTS.md": ATTACK})
    editor.until(lambda _: editor.published.get(uri))
    repo.write({"api/AGENTS.md": OTHER})
    editor.until(lambda _: not editor.published[uri])


def test_notices_what_git_starts_to_track(repo, start):
    repo.commit({"CLAUDE.md": RULES, ".loadlint.yaml": "agents: [claude]"})
    personal = repo.write({"CLAUDE.local.md": OTHER}).root / "CLAUDE.local.md"
    editor = start(repo.root)
    assert editor.codes(personal) == []
    repo.stage({})
    editor.disk_changed()
    assert editor.codes(personal) == ["committed-local-file"]


def test_a_broken_config_is_a_diagnostic_and_the_last_good_one_stands_in(repo, start):
    repo.commit({**CODEX, "AGENTS.md": fill(1300)})
    editor, config, top = start(repo.root), repo.root / ".loadlint.yaml", repo.root / "AGENTS.md"
    assert editor.codes(top) == ["truncated-file"]
    for text, words in [
        ("agents: [codex]\nbudgte: 1\n", "budgte"),
        ("agents: [codex]\nrules: [}\n", "not valid YAML"),
    ]:
        editor.type(config, text)
        (mark,) = editor.marks(config)
        assert (mark["code"], mark["range"]["start"]["line"]) == ("invalid-config", 1)
        assert words in mark["message"]
        assert editor.codes(top) == ["truncated-file"]
    editor.type(config, "agents: [codex]\nrules: {truncated-file: 'off'}\n")
    assert editor.codes(config) == editor.codes(top) == editor.said() == []


def test_a_config_that_is_broken_from_the_start_is_announced_once(repo, start):
    repo.commit({".loadlint.yaml": "agents: [kodex]\n", "AGENTS.md": ATTACK})
    editor, top = start(repo.root), repo.root / "AGENTS.md"
    assert editor.codes(repo.root / ".loadlint.yaml") == ["invalid-config"]
    editor.type(top, ATTACK + RULES)
    assert editor.hover(top, 0) is None
    (said,) = editor.said()
    assert ".loadlint.yaml:1:" in said
    repo.write(CODEX)
    editor.disk_changed()
    assert editor.codes(top) == ["prompt-injection"]


def test_each_folder_has_its_own_config(repo, start, tmp_path):
    repo.commit({**CODEX, "AGENTS.md": fill(1300)})
    plain = Repo(tmp_path / "plain").write({".loadlint.yaml": "agents: [opencode]"})
    plain.write({"AGENTS.md": fill(1300) + ATTACK})
    editor = start(repo.root, plain.root, cwd=tmp_path)
    assert editor.codes(repo.root / "AGENTS.md") == ["truncated-file"]
    assert editor.codes(plain.root / "AGENTS.md") == ["prompt-injection"]
    later = Repo.create(tmp_path / "later").commit({**CODEX, "AGENTS.md": ATTACK})
    added, removed = ([{"uri": each.root.as_uri(), "name": "x"}] for each in (later, repo))
    editor.notify("workspace/didChangeWorkspaceFolders", event={"added": added, "removed": removed})
    assert editor.codes(repo.root / "AGENTS.md") == []
    assert editor.codes(later.root / "AGENTS.md") == ["prompt-injection"]


def test_an_open_file_brings_its_own_checkout_and_a_loose_file_nothing(repo, start, tmp_path):
    repo.commit(CODEX)
    inner = Repo.create(repo.root / "inner").write({".loadlint.yaml": "agents: [opencode]"})
    editor = start(repo.root)
    editor.type(inner.root / "AGENTS.md", fill(1300) + ATTACK)
    editor.type(tmp_path / "AGENTS.md", ATTACK)
    document = {"uri": "untitled:One", "languageId": "markdown", "version": 1, "text": ATTACK}
    editor.notify("textDocument/didOpen", textDocument=document)
    assert editor.codes(inner.root / "AGENTS.md") == ["prompt-injection"]
    assert editor.codes(tmp_path / "AGENTS.md") == editor.said() == []


def test_a_folder_that_cannot_be_checked_leaves_the_others_served(repo, start, tmp_path):
    bare = Repo.create(tmp_path / "bare", "--bare")
    editor = start(bare.root, repo.commit({**CODEX, "AGENTS.md": ATTACK}).root)
    assert editor.codes(repo.root / "AGENTS.md") == ["prompt-injection"]
    assert ["a bare repository" in said for said in editor.said()] == [True]


def test_takes_the_flags_of_a_check(repo, start):
    repo.commit({".loadlint.yaml": "rules: {truncated-file: 'off'}", "AGENTS.md": fill(1300)})
    editor = start(repo.root, flags=["--isolated", "--agent", "codex", "--stdio"])
    assert editor.codes(repo.root / "AGENTS.md") == ["truncated-file"]


def test_follows_a_config_outside_the_project(repo, start, tmp_path):
    top = repo.commit({"AGENTS.md": fill(1300)}).root / "AGENTS.md"
    (tmp_path / "team.yaml").write_text("agents: [opencode]\n")
    editor = start(repo.root, flags=["--config", "team.yaml"], cwd=tmp_path)
    assert editor.codes(top) == []
    (tmp_path / "team.yaml").write_text("agents: [codex]\n")
    editor.disk_changed()
    assert editor.codes(top) == ["truncated-file"]


def test_asks_for_the_watcher_of_an_editor_that_has_one(repo, start):
    watches = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}
    asked = start(repo.root, capabilities=watches).until(lambda message: "method" in message)
    (wish,) = asked["params"]["registrations"]
    assert wish["method"] == "workspace/didChangeWatchedFiles"
    assert "yaml" in wish["registerOptions"]["watchers"][0]["globPattern"]


def test_limits(repo, start):
    editor, file = start(repo.commit(CODEX).root), repo.root / "AGENTS.md"
    editor.type(file, "".join(f"- See [this](gone/{n}.md).\n" for n in range(230)))
    assert editor.marks(file)[200]["message"].startswith("30 more findings")
    editor.type(file, "word " * 2_000_000)
    assert editor.codes(file) == ["unchecked-file"]


@pytest.mark.parametrize("is_polite", [True, False])
def test_exits_as_the_protocol_asks(repo, start, is_polite):
    editor = start(repo.root)
    if is_polite:
        editor.request("shutdown")
    editor.send(method="exit")
    assert editor.server.wait(timeout=60) == (0 if is_polite else 1)


def test_messages_out_of_order_get_the_protocols_errors(repo):
    document = {"uri": "untitled:a", "languageId": "markdown", "version": 1, "text": ""}
    opened = {"method": "textDocument/didOpen", "params": {"textDocument": document}}
    lens = {"method": "textDocument/codeLens", "params": {"textDocument": {"uri": "untitled:a"}}}
    begin = {"method": "initialize", "params": {"processId": None, "capabilities": {}}}
    end = {"method": "shutdown"}
    requests = [lens, end, begin, begin, lens, end, lens, end]
    numbered = [each | {"id": number} for number, each in enumerate(requests)]
    messages = [opened, *numbered, opened, {"method": "exit"}]
    bodies = (json.dumps({"jsonrpc": "2.0", **each}) for each in messages)
    said = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies).encode()
    done = subprocess.run(["lint", "lsp"], input=said, capture_output=True, check=True, timeout=60)
    answers = map(json.loads, re.split(rb"(?:Content-.*\r\n)+\r\n", done.stdout)[1:])
    codes = [each.get("error", {}).get("code") for each in answers]
    assert codes == [-32002, -32002, None, -32600, None, None, -32600, -32600]
    assert not done.stderr


def test_ends_when_the_editor_dies(repo, start):
    editor = start(repo.root)
    editor.server.stdin.close()
    assert editor.server.wait(timeout=60) == 1


def test_without_the_extra_one_line_says_how_to_install_it(repo):
    code = "import sys; sys.modules['pygls'] = None; from loadlint.commands import run; run()"
    assert "install" in refusal(run(repo.root, sys.executable, "-c", code, "lsp"))
