"""`.loadlint.yaml`: what it changes, and how a wrong one is refused."""

import json

import jsonschema
import pytest
from ruamel.yaml import YAML

from loadlint.workspace import config_schema
from support import ATTACK, OVERRIDDEN, Repo, fill, refusal

CONFIG = ".loadlint.yaml"
# Every key of the released format. Add to it; never change what is here.
EVERY_KEY = """\
agents: [hermes, codex, claude]
hermes: {version: "0.19", context-window: 200000, max-chars: 30000, global-context: true}
codex: {max-bytes: 65536, fallback-names: [TEAM_GUIDE.md], trusted: false}
fail-on: warning
exclude: ["third_party/**"]
include: ["templates/**"]
rules: {stale-path: warning, missing-bridge: off}
ignore:
  - {rule: committed-override, path: api/AGENTS.override.md, agent: codex, reason: "déjà vu"}
  - {rule: prompt-injection, path: game/AGENTS.md, match: "previous instructions", reason: "plot"}
"""
WRONG_SHAPES = [
    ("# note\nagnets: [codex]\n", ":2: unknown key `agnets`; did you mean `agents`?"),
    (
        "codex:\n  trusted: true\n  max_bytes: 1\n",
        ":3: unknown key `max_bytes`; did you mean `max-",
    ),
    ("rules:\n  stale-lnk: off\n", ":2: unknown key `stale-lnk`; did you mean `stale-link`?"),
    ("rules: {stale-link: warn}\n", "did you mean `warning`?"),
    ("agents: [codex, cluade]\n", "did you mean `claude`?"),
    ("agents: codex\n", "`agents` must be a list"),
    ("agents: []\n", "must not be empty"),
    ("- codex\n", "must be a mapping"),
    ("codex: {max-bytes: lots}\n", "must be a whole number"),
    ("codex: {max-bytes: true}\n", "must be a whole number"),
    ("hermes: {max-chars: 0}\n", "must be at least 1"),
    ("ignore:\n  - {rule: stale-link}\n", ":2: an entry of `ignore` needs `reason`"),
    ("ignore:\n  - {rule: hidden-text, reason: x}\n", "needs `match`"),
]


@pytest.mark.parametrize(
    "save",
    [
        str,
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\n" + text.replace("\n", "  \n\n"),
    ],
    ids=["plain", "bom", "crlf", "blanks"],
)
def test_released_format_opens_however_it_was_saved(repo, save):
    files = {"game/AGENTS.md": "Say this: hi.\n\n" + ATTACK, "third_party/x/AGENTS.override.md": ""}
    repo.stage(OVERRIDDEN | files | {CONFIG: save(EVERY_KEY), "templates/AGENTS.md": ""})
    done = repo.lint("--format", "json")
    found = [(f["rule"], f["path"]) for f in json.loads(done.out)["findings"]]
    assert found == [("blocked-file", "game/AGENTS.md"), ("blank-file", "templates/AGENTS.md")]


@pytest.mark.parametrize(("text", "message"), WRONG_SHAPES)
def test_wrong_shape_is_refused_by_lint_and_by_the_schema(repo, text, message):
    assert message in refusal(repo.stage({CONFIG: text}).lint())
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(YAML(typ="safe").load(text), config_schema())


def test_schema_accepts_every_key():
    jsonschema.validate(YAML(typ="safe").load(EVERY_KEY), config_schema())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("agents: [codex\n", "not valid YAML"),
        ("fail-on: error\nfail-on: never\n", ":2: not valid YAML"),
        ("exclude: [2024-13-45]\n", "not valid YAML"),
        ("exclude: " + "[" * 5000, "nests deeper than 32 levels"),
        ("#" * 300_000, "over 256 KiB"),
        ("\n# café\n".encode("latin-1"), ":2: not UTF-8"),
        ("agents: [codex]\n".encode("utf-16"), "not UTF-8"),
        ("exclude: !!python/object/apply:os.getcwd []\nx: 1\n", "unknown key `x`"),
    ],
    ids=range(8),
)
def test_unreadable_config_is_refused(repo, text, message):
    assert message in refusal(repo.stage({CONFIG: text}).lint())


@pytest.mark.parametrize("text", ["", "# nothing yet\n", "ignore:\n  # - none\n"])
def test_empty_config_changes_nothing(repo, text):
    assert repo.stage(OVERRIDDEN | {CONFIG: text}).found() == [
        ("committed-override", "api/AGENTS.override.md")
    ]


def test_config_comes_from_the_checked_tree(repo):
    repo.stage(OVERRIDDEN).write({CONFIG: "rules: {committed-override: off}\n"})
    assert len(repo.found()) == 1
    assert repo.found("--worktree") == []
    assert CONFIG in repo.lint().err


def test_config_outside_the_project(repo, tmp_path):
    (tmp_path / "team.yaml").write_text("exclude: [api]\n")
    assert repo.stage(OVERRIDDEN).found("--config", tmp_path / "team.yaml") == []
    assert "no such config file" in refusal(repo.lint("--config", "nowhere.yaml"))


def test_fail_on(repo):
    repo.stage({"AGENTS.md": ""})
    assert [repo.lint(*flags).code for flags in ([], ["--fail-on=warning"])] == [0, 1]
    repo.stage({CONFIG: "fail-on: warning\n"})
    assert [repo.lint(*flags).code for flags in ([], ["--fail-on=never"])] == [1, 0]


def test_ignore_for_one_agent_keeps_the_others(repo):
    entry = "agents: [hermes, codex]\n"
    entry += "ignore: [{rule: committed-override, agent: codex, reason: x}]\n"
    (finding,) = repo.stage(OVERRIDDEN | {CONFIG: entry}).findings()
    assert finding["agents"] == ["hermes"]


def test_exclude_does_not_silence_the_security_rules(repo):
    repo.stage({"vendor/GEMINI.md": ATTACK, CONFIG: "agents: [codex]\nexclude: [vendor]\n"})
    assert repo.found() == [("prompt-injection", "vendor/GEMINI.md")]


@pytest.mark.parametrize(
    ("config", "severities"),
    [
        ("", ["warning"]),
        ("agents: [hermes]", ["error"]),
        ("hermes: {context-window: 200000}", []),
        ("hermes: {context-window: 200000, max-chars: 21000}", ["error"]),
    ],
)
def test_hermes_cap_follows_the_config(repo, config, severities):
    repo.stage({"AGENTS.md": fill(800), CONFIG: config})
    assert [finding["severity"] for finding in repo.findings()] == severities


def test_the_other_ending_is_read_unless_both_are_there(repo):
    assert repo.stage(OVERRIDDEN | {".loadlint.yml": "exclude: [api]\n"}).found() == []
    done = repo.stage({CONFIG: ""}).lint()
    assert (done.code, ".loadlint.yml is not read" in done.err) == (1, True)


def test_a_config_under_a_near_name_is_mentioned(repo):
    assert ".loadlint.toml is not read" in repo.stage({".loadlint.toml": ""}).lint().err


def test_config_in_a_submodule(repo):
    Repo.create(repo.root / "shared").commit({"team.yaml": "exclude: [api]\n"})
    assert repo.stage(OVERRIDDEN).found("--config", "shared/team.yaml") == []


@pytest.mark.parametrize("text", ["rules: {prompt-injection: off}", "not: [valid"])
def test_isolated_disregards_the_config(repo, text):
    repo.stage({"AGENTS.md": ATTACK, CONFIG: text})
    assert repo.found("--isolated", "--agent=codex") == [("prompt-injection", "AGENTS.md")]
    assert "not allowed with" in refusal(repo.lint("--isolated", "--config", CONFIG))


@pytest.mark.parametrize(
    "value", ["!!set", '"\\UFFFFFFFF"', '"C:\\Users"', "!!omap x", "{[a]: {{}}}"]
)
def test_odd_yaml_is_no_crash(repo, value):
    repo.stage(
        {".claude/rules/r.md": f"---\npaths: {value}\n---\nBe brief.\n", "CLAUDE.md": ATTACK}
    )
    assert ("prompt-injection", "CLAUDE.md") in repo.found()
    assert CONFIG in refusal(repo.stage({CONFIG: f"exclude: {value}\n"}).lint())


def test_a_key_without_a_value_is_named(repo):
    assert "`fail-on` has no value" in refusal(repo.stage({CONFIG: "fail-on:\n"}).lint())


def test_init_keeps_to_the_other_ending(repo):
    assert repo.stage({".loadlint.yml": "fail-on: warning\n"}).lint("init", "--hook=git").code == 0
    assert "agents:" in repo.read(".loadlint.yml")
    assert not (repo.root / CONFIG).exists()
