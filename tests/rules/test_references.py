"""References that a commit has made dead: what is reported, what is mended, and what is not."""

import json

import pytest

from loadlint.snapshot import history
from support import Repo, fill, link

OLD, NEW = "src/auth/guard.js", "lib/auth/guard.ts"
CODE = {OLD: fill(20), "src/app.js": "x\n"}
RENAME = {OLD: None, NEW: fill(20)}
SKILL = "---\nname: tag\ndescription: Tag it.\n---\n"


def messages(repo, *flags, notes=False):
    return [f["message"] for f in repo.findings(*flags, notes=notes) if "stale" in f["rule"]]


def head(repo):
    return repo.git("rev-parse", "HEAD")[:7]


def package(*scripts, **more):
    return json.dumps({"scripts": dict.fromkeys(scripts, "true"), **more})


@pytest.mark.parametrize("flags", [[], ["--object-format=sha256"]], ids=["pygit2", "git"])
def test_the_breaking_commit_is_told_and_later_ones_are_not(tmp_path, flags):
    repo = Repo.create(tmp_path / "shop", *flags)
    repo.commit(CODE | {"AGENTS.md": f"Checks are in `{OLD}`.\n"}).stage(RENAME)
    told = f"`{OLD}` was renamed to `{NEW}` in "
    assert messages(repo, "--since", "HEAD") == [told + "this change"]
    assert messages(repo, "--worktree", "--since", "HEAD") == [told + "this change"]
    commit = head(repo.commit({}))
    repo.commit({"a": ""}).stage({"b": ""})
    assert messages(repo) == messages(repo, "--rev", "HEAD") == [told + commit]
    assert messages(repo, "--since", "HEAD") == []
    assert messages(repo, "--since", "HEAD~2") == [told + commit]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_fix_follows_a_chain_of_renames_in_every_spelling(repo, ending):
    text = (
        "\ufeffSee `{0}:12`, **{0}** and ./{0}.\n\nRead [`{0}`]({0}#L3), 见{0}。\n\n"
        "```sh\nnode {0}\n```\n\nAll of `{1}/` is strict.\n\n[guard]: {0}\n"
    ).replace("\n", ending)
    repo.commit(CODE | {"AGENTS.md": text.format(OLD, "src/auth")})
    repo.commit({OLD: None, "lib/auth/guard.js": fill(20)})
    repo.commit({"lib/auth/guard.js": None, NEW: fill(21)}).lint("--fix")
    assert repo.read("AGENTS.md") == text.format(NEW, "lib/auth")
    assert repo.stage({}).found(notes=True) == []


def test_a_fix_counts_from_where_the_text_did(repo):
    path, text = (
        ".agents/skills/tag/SKILL.md",
        SKILL + "Run `scripts/{}.sh` on [it](../../../{}).\n",
    )
    repo.commit(
        CODE | {path: text.format("a", OLD), ".agents/skills/tag/scripts/a.sh": fill(9, "S")}
    )
    repo.git("mv", ".agents/skills/tag/scripts/a.sh", ".agents/skills/tag/scripts/b.sh")
    repo.stage(RENAME).lint("--fix")
    assert repo.read(path) == text.format("b", NEW)


def test_a_path_with_accents_is_followed_but_never_to_a_name_that_needs_quoting(repo):
    repo.commit({"docs/café.md": fill(9), "AGENTS.md": "See `docs/café.md`.\n"})
    repo.stage({"docs/café.md": None, "docs/a; b.md": fill(9)}).lint("--fix")
    assert repo.read("AGENTS.md") == "See `docs/café.md`.\n"
    repo.stage({"docs/a; b.md": None, "docs/thé.md": fill(9)}).lint("--fix")
    assert repo.read("AGENTS.md") == "See `docs/thé.md`.\n"


def test_a_path_that_leaves_the_folder_of_its_text_still_counts_from_there(repo):
    repo.commit({"web/AGENTS.md": "Run `./tools/b.sh`.\n", "web/tools/b.sh": fill(9)})
    repo.stage({"web/tools/b.sh": None, "bin/b.sh": fill(9)}).lint("--fix")
    assert repo.read("web/AGENTS.md") == "Run `../bin/b.sh`.\n"


def test_a_file_that_took_a_name_later_is_no_successor(repo):
    repo.commit(CODE | {"AGENTS.md": f"Checks are in `{OLD}`.\n"}).commit(RENAME)
    repo.commit({NEW: None, "lib/c.ts": fill(20)}).commit({NEW: "Other.\n"})
    assert "renamed to `lib/c.ts`" in messages(repo)[0]


@pytest.mark.parametrize(
    ("name", "lines", "is_followed"),
    [("nightly.yml", 20, True), ("pullChecks.yml", 22, True), ("nightly.yml", 22, False)],
)
def test_a_fix_leaves_a_file_that_changed_as_it_took_a_wholly_new_name(
    repo, name, lines, is_followed
):
    text = "Pull requests run `ci/jobs/{0}`.\n\nRead [it](ci/jobs/{0}).\n"
    repo.commit({"ci/jobs/pull.yml": fill(20), "AGENTS.md": text.format("pull.yml")})
    repo.commit({"ci/jobs/pull.yml": None, f"ci/jobs/{name}": fill(lines)})
    assert [f"renamed to `ci/jobs/{name}`" in each for each in messages(repo)] == [True, True]
    repo.lint("--fix")
    assert repo.read("AGENTS.md") == text.format(name if is_followed else "pull.yml")


def test_a_folder_that_was_divided_has_no_successor(repo):
    repo.commit({f"src/u/{n}.js": fill(9, n) for n in "abc"} | {"AGENTS.md": "See `src/u/`.\n"})
    repo.write({f"src/u/{n}.js": None for n in "abc"})
    repo.stage({f"src/{top}/{n}.js": fill(9, n) for top, n in ("xa", "xb", "yc")})
    assert messages(repo) == ["`src/u/` was removed in this change"]


def test_a_module_that_became_a_package_leads_to_the_package(repo):
    repo.commit(CODE | {"AGENTS.md": f"Checks are in `{OLD}`.\n"})
    repo.stage({OLD: None, "src/auth/guard/a.js": fill(15), "src/auth/guard/b.js": "b\n"})
    assert "renamed to `src/auth/guard/`" in messages(repo)[0]


@pytest.mark.parametrize("text", [f"`{OLD}`", f"[a]({OLD})", f"@{OLD}"])
@pytest.mark.parametrize("body", ["", "a\n"], ids=["empty", "other"])
def test_no_help_points_at_a_namesake(repo, text, body):
    repo.commit({OLD: body, "CLAUDE.md": f"Checks are in {text}\n", "AGENTS.md": link("CLAUDE.md")})
    done = repo.stage({OLD: None, "web/guard.js": body and "b\n"}).lint("--verbose")
    assert "web/guard.js" not in done.out
    assert OLD in done.out


def test_an_import_is_led_to_its_new_path(repo):
    repo.commit({"CLAUDE.md": "@docs/a.md\n", "docs/a.md": fill(9)}).git("mv", "docs/a.md", "b.md")
    (finding,) = repo.findings("--agent", "claude")
    assert finding["help"] == "write @b.md, its new path"


@pytest.mark.parametrize(
    "text",
    [
        "We removed `{}`.",
        "Removed:\n\n- `a/b.js`\n- `{}`",
        "## Legacy\n\n### Auth\n\nIt is in `{}`.",
        "These files were deleted in spring.\nOne of them is `{}`.",
        "`{}` does not exist.",
        "Do not use `{}`.",
        "Name it well, e.g. `{}`.",
        "Kind | Example\n\n| Kind | Example |\n|-|-|\n| Guard | `{}` |",
        "The build writes `{}`.",
        "`{}` is generated by the build.",
        "If `{}` exists, read it.",
        "```js\nimport './{}'\n```",
        "```sh\ncat a > {}\n```",
        "In the upstream repo, see `{}`.",
        "```sh\ngit show v1 -- {}\n```",
        "<!-- from {} -->\nBe brief.",
        "See https://example.org/{0}, ~/{0} and $HOME/{0}.",
    ],
)
def test_text_that_is_right_is_left_alone(repo, text):
    repo.commit(CODE | {"AGENTS.md": f"# Shop\n\n{text.format(OLD)}\n"}).stage(RENAME)
    assert messages(repo, notes=True) == []


@pytest.mark.parametrize(
    "text",
    [
        "Do not edit `{}` by hand.",
        "See `{}` for an example.",
        "Never delete `{}`.",
        "Deleted users are filtered in `{}`.",
        "For examples, see:\n\n- `{}`",
        "- We removed the cart.\n- Checks are in `{}`.",
        "Like `old/a.js`, it calls `{}`.",
    ],
)
def test_text_that_is_wrong_is_not_excused(repo, text):
    repo.commit(CODE | {"AGENTS.md": f"# Shop\n\n{text.format(OLD)}\n"}).stage(RENAME)
    assert len(messages(repo)) == 1


def test_a_path_that_became_ignored_or_was_never_tracked_is_no_warning(repo):
    repo.commit(CODE | {"AGENTS.md": f"See `{OLD}` and `src/other.js`.\n"})
    repo.stage({OLD: None, ".gitignore": "auth/\n"})
    assert messages(repo) == []
    assert messages(repo, notes=True) == ["`src/other.js` is not in the repository"]


def test_a_path_that_works_from_a_folder_that_the_text_names_is_left_alone(repo):
    repo.commit({"a/b.go": fill(9), "AGENTS.md": "Run `cd api && go run a/b.go`.\n"})
    assert messages(repo.stage({"a/b.go": None, "api/a/b.go": fill(9)})) == []


WEB = "apps/web/package.json"


@pytest.mark.parametrize(
    ("command", "path", "before", "after"),
    [
        ("npm run e2e", "package.json", package("e2e"), package()),
        ("yarn e2e", "package.json", package("e2e"), package()),
        ("bun run e2e --watch", "package.json", package("e2e"), package()),
        ("npm run e2e -w apps/web", WEB, package("e2e"), package()),
        ("pnpm -F web e2e", WEB, package("e2e", name="@shop/web"), package(name="@shop/web")),
        ("yarn workspace site e2e", WEB, package("e2e", name="site"), package(name="site")),
        ("CI=1 npm run-script e2e", "package.json", package("e2e"), package()),
        ("make -j 4 CI=1 e2e", "Makefile", "a e2e: b\n\ttrue\n", "a: b\n\ttrue\n"),
        ("make -C apps e2e", "apps/Makefile", "e2e:\n", "all:\n"),
        ("just e2e", "justfile", "e2e *args:\n  true\n", None),
    ],
)
def test_a_command_whose_target_is_gone(repo, command, path, before, after):
    repo.commit({path: before, "AGENTS.md": f"```sh\n{command}\n```\n"})
    assert messages(repo, notes=True) == []
    (message,) = messages(repo.commit({path: after}))
    assert message.endswith(f"`e2e` was removed from {path} in {head(repo)}")


@pytest.mark.parametrize(
    ("command", "before", "after"),
    [
        ("make e2e", {"Makefile": "e2e:\n"}, {"Makefile": "include a.mk\n", "a.mk": "e2e:\n"}),
        ("make e2e", {"Makefile": "e2e:\n"}, {"Makefile": "e%:\n"}),
        ("bun test", {"package.json": package("test")}, {"package.json": "{}"}),
        ("pnpm true", {"package.json": package("true")}, {"package.json": "{}"}),
        ("pnpm e2e", {"package.json": package("e2e")}, {"package.json": "{}", WEB: package("e2e")}),
        (
            "pnpm vite",
            {"package.json": package("vite")},
            {"package.json": package(devDependencies={"vite": "1"})},
        ),
    ],
)
def test_a_command_that_may_still_work(repo, command, before, after):
    repo.commit(before | {"AGENTS.md": f"Run `{command}`.\n"}).commit(after)
    assert messages(repo, notes=True) == []


@pytest.mark.parametrize("after", [None, package("e2e", name="site")])
def test_a_workspace_that_is_gone(repo, after):
    repo.commit(
        {WEB: package("e2e", name="@shop/web"), "AGENTS.md": "Run `pnpm -F @shop/web e2e`.\n"}
    )
    (message,) = messages(repo.stage({WEB: after}))
    assert message.endswith(f"`@shop/web` was removed from {WEB} in this change")


@pytest.mark.parametrize("words", ["Run /tag now.", "Run `/tag v1`.", "Use the **tag** skill."])
def test_a_skill_that_is_gone(repo, words):
    repo.commit({"AGENTS.md": words + " Then /clear.\n", ".claude/skills/tag/SKILL.md": SKILL})
    (message,) = messages(repo.stage({".claude/skills/tag/SKILL.md": None}))
    assert message.endswith("is gone: .claude/skills/tag/SKILL.md was removed in this change")
    assert messages(repo.stage({"plugins/a/commands/tag.md": "Tag it.\n"})) == []


@pytest.mark.parametrize("flag", ["--depth=1", "--filter=blob:none", "--filter=tree:0"])
def test_a_clone_that_lacks_history_gives_no_error_and_fetches_nothing(repo, tmp_path, flag):
    repo.commit(CODE | {"AGENTS.md": f"Checks are in `{OLD}`.\n"}).commit(
        {OLD: None, NEW: fill(21)}
    )
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", flag, repo.root.as_uri(), tmp_path / "clone")
    clone = Repo(tmp_path / "clone")
    objects = clone.git("count-objects", "-v")
    expected = [f"`{OLD}` was moved or removed in {head(repo)}"] if "blob" in flag else []
    assert messages(clone) == expected
    assert clone.git("count-objects", "-v") == objects


def test_the_base_is_evidence_even_past_the_bound(repo, monkeypatch):
    base = head(repo.commit(CODE | {"AGENTS.md": f"Checks are in `{OLD}`.\n"}))
    repo.commit(RENAME).commit({"a": ""})
    monkeypatch.setattr(history, "MOST_COMMITS", 2)
    assert messages(repo) == []
    assert messages(repo, "--since", base) == [f"`{OLD}` was renamed to `{NEW}` after {base}"]


def test_the_commit_is_exact_between_two_samples(repo, monkeypatch):
    repo.commit(CODE | {"AGENTS.md": f"Checks are in `{OLD}`.\n"})
    for number in range(50):
        repo.git("commit", "-qm", number, "--allow-empty")
        if number == 7:
            commit = head(repo.commit({OLD: None}))
    monkeypatch.setattr(history, "EVERY_COMMIT", 16)
    assert messages(repo) == [f"`{OLD}` was removed in {commit}"]


def test_history_is_read_only_for_a_missing_mention(repo, monkeypatch):
    opened, read = [], history.History._read_header
    monkeypatch.setattr(history.History, "_read_header", lambda *a: opened.append(a) or read(*a))
    repo.commit(CODE | {"AGENTS.md": f"Checks are in `{OLD}`, and/or near it.\n"})
    assert (messages(repo), opened) == ([], [])
    assert messages(repo.stage(RENAME)) and opened
