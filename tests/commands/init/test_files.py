"""`lint init` adds to the team's files, or says what to add, and harms none."""

import tomllib

import pytest
from ruamel.yaml import YAML

from support import RULES, link, refusal

HOOKS = ".pre-commit-config.yaml"
URL = "https://example.invalid/loadlint.git"
REMOTE = ("--hook-url", URL, "--hook-rev", "1.10")
MERGES = {
    "default_install_hook_types": ["pre-commit", "pre-merge-commit"],
    "default_stages": ["pre-commit"],
}
ENTRY = {"repo": URL, "rev": "1.10", "hooks": [{"id": "loadlint"}]}
META = "repos:\n- repo: meta\n  hooks:\n  - id: identity\n"
EXISTING = """\
# Our hooks, café.
repos:
-   repo: meta   # aligned by hand
    hooks:
    -   id: identity

# About the next key.
fail_fast:   true
"""


def keeps(old, new):
    remaining = iter(new)
    return all(character in remaining for character in old)


def by_hand(done):
    """Return the lines that `init` asks for first."""
    assert done.code == 0
    return done.out.split("Add this by hand:\n\n")[1].split("\n\n")[0]


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_existing_hooks_keep_every_byte(repo, mark, ending):
    repo.write({HOOKS: mark + EXISTING.replace("\n", ending)}).lint("init", *REMOTE)
    added = f"-   repo: {URL}\n    rev: '1.10'\n    hooks:\n    -   id: loadlint\n"
    expected = EXISTING.replace("identity\n", "identity\n" + added)
    assert repo.read(HOOKS) == mark + expected.replace("\n", ending)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# only a comment",
        "---\n",
        "# Ask first.\n---\nci:\n    autofix_prs: false\nrepos: []  # none yet\nfail_fast: true\n",
        "repos:\n",
        "repos: ~",
        "  fail_fast: true\n",
        META + "...\n",
        META + "    name: |\n      é\n      # text\n",
        META + "\n# - repo: off\n\n\n",
        META.replace("\n", "\r\n", 2),
        META.replace("- repo", "-\n  repo"),
        META.replace("repos:", "repos: &all"),
        "default_install_hook_types: [commit-msg,]\n" + META,
        "default_install_hook_types:\n  - pre-commit  # why\n" + META,
        "default_install_hook_types: [\n  pre-commit,\n  pre-push\n]\n" + META,
        "x: &h [{id: identity}]\nrepos:\n- repo: meta\n  hooks: *h\n",
        '{"repos": [{"repo": "meta", "hooks": [{"id": "identity"}]}]}',
    ],
)
def test_other_layouts_keep_their_text_and_meaning(repo, text):
    done = repo.write({HOOKS: text}).lint("init", *REMOTE)
    assert "by hand" not in done.out
    assert keeps(text.replace(" []", "").replace(" ~", ""), repo.read(HOOKS))
    old, new = (YAML(typ="safe").load(each) or {} for each in (text, repo.read(HOOKS)))
    assert new.pop("repos") == [*(old.pop("repos", None) or ()), ENTRY]
    assert new == (old if "identity" in text else old | MERGES)
    assert repo.run("pre-commit", "validate-config", HOOKS).code == 0


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        "",
        '# Café\nfail_fast=true\n\n[[repos]]\nrepo  = "builtin"\nhooks = []  # none yet',
        'default_install_hook_types = [\n  "pre-commit",\n]\nrepos = [{repo="meta", hooks=[]}]\n',
    ],
)
def test_prek_toml_comes_before_the_yaml(repo, text, ending):
    text = text.replace("\n", ending)
    done = repo.write({"prek.toml": text, HOOKS: META}).lint("init", *REMOTE)
    assert "  prek install\n" in done.out
    assert keeps(text, repo.read("prek.toml"))
    assert not text or "\n" not in repo.read("prek.toml").replace(ending, "")
    settings = tomllib.loads(repo.read("prek.toml"))
    assert settings["repos"][-1] == ENTRY
    assert (MERGES.items() <= settings.items()) == ("default_install" not in text)
    assert repo.read(HOOKS) == META


def test_hook_that_is_there_gains_only_the_merge_stage(repo):
    text = f"repos:\n- repo: {URL}\n  rev: v1\n  hooks: [{{id: loadlint}}]\n"
    done = repo.commit({HOOKS: text, "AGENTS.override.md": RULES}).lint("init")
    assert repo.read(HOOKS).endswith(text)
    assert YAML().load(repo.read(HOOKS).removesuffix(text)) == MERGES
    assert "fails only" not in done.out


@pytest.mark.parametrize(
    ("opening", "rest"),
    [
        (b"", b"npm test"),
        (b"#!/usr/bin/env bash\n", b"# caf\xe9: no loadlint yet\nexit 0\n"),
        (b"\xef\xbb\xbf#!/bin/sh\r\n", b"npm test\r\n"),
        (b'#!/bin/sh\n\n. "$(dirname -- "$0")/_/husky.sh"\n', b"\nnpm test\n"),
    ],
)
def test_script_gains_one_line_at_its_start(repo, opening, rest):
    script = repo.write({".husky/pre-commit": opening + rest}).root / ".husky/pre-commit"
    script.chmod(0o750)
    repo.lint("init")
    (line,) = script.read_bytes().removeprefix(opening).removesuffix(rest).splitlines(True)
    assert line.startswith(b"loadlint=")
    assert line.endswith(b"\r\n") == (b"\r\n" in rest)
    assert script.stat().st_mode & 0o777 == 0o750


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({HOOKS: link("shared.yaml"), "shared.yaml": META}, "it is a link"),
        ({HOOKS: "x: &all\n- {repo: meta, hooks: []}\nrepos: *all\n"}, "unusual"),
        ({"lefthook.yml": "pre-commit: &a\n  commands: {}\npre-push: *a\n"}, "unusual"),
        ({"lefthook.jsonc": '// Ours: all.\n{"colors": false}\n'}, "comments"),
        ({".githooks/pre-commit": "#!/usr/bin/env python3\nprint()\n"}, "not a shell script"),
        ({".githooks/pre-commit": b"\x7fELF\0"}, "not a shell script"),
        ({".git/hooks/pre-commit": "#!/bin/sh\n# husky\n"}, "another tool writes it"),
    ],
)
def test_where_it_cannot_be_sure_it_prints_the_lines(repo, files, reason):
    repo.write(files)
    before = {path: (repo.root / path).read_bytes() for path in files}
    done = repo.lint("init")
    assert reason in done.out
    assert "loadlint" in by_hand(done)
    assert {path: (repo.root / path).read_bytes() for path in files} == before


def test_printed_lines_are_the_hook(repo):
    done = repo.write({HOOKS: link("shared.yaml")}).lint("init", *REMOTE)
    assert YAML().load(by_hand(done))["repos"] == [ENTRY]


@pytest.mark.parametrize("through_link", [False, True])
def test_hooks_outside_the_repository_are_left_alone(repo, tmp_path, through_link):
    (outside := tmp_path / "hooks").mkdir()
    if through_link:
        repo.write({".githooks": link(str(outside))})
    else:
        repo.git("config", "core.hooksPath", outside)
    assert "outside this repository" in repo.lint("init", "--hook", "git").out
    assert list(outside.iterdir()) == []


@pytest.mark.parametrize(
    ("path", "content"),
    [
        (HOOKS, "repos: ["),
        (HOOKS, "- repo: meta\n"),
        (HOOKS, "repos: 3\n"),
        (HOOKS, "repos:\n- repo: meta\n  hooks: true\n"),
        (HOOKS, "default_install_hook_types: pre-push\nrepos: []\n"),
        (HOOKS, b"# \xe9\n"),
        (HOOKS, "repos: []\n".encode("utf-16")),
        (HOOKS + "/inside", ""),
        ("prek.toml", "[[repos]\n"),
        ("lefthook.yml", "pre-commit: npm test\n"),
        ("lefthook.json", "{"),
    ],
)
def test_broken_file_is_refused_before_any_write(repo, path, content):
    assert path.partition("/")[0] in refusal(repo.commit({path: content}).lint("init"))
    assert repo.git("status", "--porcelain") == ""
