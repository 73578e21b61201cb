"""JSON, SARIF, GitHub and GitLab output, and that repository text stays text in each."""

import json
import re
from urllib.parse import unquote_to_bytes

import pytest
from markdown_it import MarkdownIt

from loadlint.report.findings import github, sarif
from support import ATTACK, OTHER, RULES, fill, link, refusal

NASTY = "\x1b[2J\u202e##[error]x{0}[a](1)<img src=x>|`*b*`@team #1 www.example.invalid"
NASTY_FILES = {
    f"::warning::{NASTY}\n::error::forged,a=b%0A\udcff/AGENTS.md": "",
    "::add-mask::x/AGENTS.md": f"# {NASTY}\n\n::error::forged {NASTY} {ATTACK}",
    "::add-mask::x/AGENTS.override.md": f"\r::error::forged {NASTY}\n",
    "CLAUDE.md": link(f"\n::error::forged {NASTY}"),
}
OWN_COMMAND = r"::(error|warning|notice) file=[^:,]+(,\w+=[^:,]+)+::"


def sarif_run(repo, *flags):
    (run,) = json.loads(repo.lint("--format", "sarif", *flags).out)["runs"]
    return run


def place(location):
    physical = location["physicalLocation"]
    return physical["artifactLocation"]["uri"], physical["region"]["startLine"]


@pytest.fixture
def summary(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    return tmp_path / "summary"


def test_json_keys(repo):
    repo.stage({"AGENTS.md": RULES, ".cursorrules": OTHER, ".loadlint.yaml": "agents: [hermes]"})
    report = json.loads(repo.lint("--format", "json").out)
    (finding,) = report.pop("findings")
    assert report == {"version": 1}
    assert "AGENTS.md" in finding.pop("message")
    assert "delete .cursorrules" in finding.pop("help")
    assert finding == {
        "rule": "shadowed-file",
        "severity": "error",
        "path": ".cursorrules",
        "line": 1,
        "column": 1,
        "end_line": 4,
        "end_column": 23,
        "agents": ["hermes"],
        "related": [{"path": "AGENTS.md", "line": 1, "message": "this file is loaded instead"}],
        "new": True,
    }


@pytest.mark.parametrize("kind", ["text", "concise", "json", "sarif", "github", "gitlab"])
def test_every_format_has_the_same_exit_code_and_can_go_to_a_file(repo, kind, tmp_path):
    assert repo.stage({"AGENTS.md": RULES}).lint("--format", kind).code == 0
    shown = repo.stage({"AGENTS.md": ATTACK}).lint("--format", kind)
    assert repo.lint("--format", kind, "--output", tmp_path / "out") == (1, "", "")
    assert (shown.code, shown.out) == (1, (tmp_path / "out").read_text())


def test_one_run_writes_several_reports(repo, tmp_path):
    repo.stage({"AGENTS.md": ATTACK})
    kinds = ("sarif", "gitlab", "text")
    done = repo.lint("--format=github", *(f"--also={kind}={tmp_path / kind}" for kind in kinds))
    assert done == repo.lint("--format=github")
    for kind in kinds:
        assert (tmp_path / kind).read_text() == repo.lint("--format", kind).out
    for wrong in ("sarif", "sarif=", "xml=out"):
        assert "FORMAT=FILE" in refusal(repo.lint("--also", wrong))


def test_sarif_has_what_code_scanning_needs(repo):
    repo.stage({"AGENTS.md": fill(600), "a b/AGENTS.md": fill(600, "B"), "c/AGENTS.md": ""})
    run = sarif_run(repo, "--agent=codex")
    rules = run["tool"]["driver"]["rules"]
    for rule in rules:
        assert 0 < len(rule["fullDescription"]["text"]) <= 1024
        assert "## The fix" in rule["help"]["markdown"]
    security = [rule["id"] for rule in rules if "security" in rule["properties"]["tags"]]
    assert security == ["hidden-text", "prompt-injection"]
    assert [result["level"] for result in run["results"]] == ["error", "warning"]
    cut = run["results"][0]
    assert rules[cut["ruleIndex"]]["id"] == cut["ruleId"] == "truncated-file"
    assert place(cut["locations"][0]) == ("a%20b/AGENTS.md", 571)
    assert list(map(place, cut["relatedLocations"])) == [("AGENTS.md", 1)]


@pytest.mark.parametrize("level", ["error", "warning", "note"])
def test_sarif_ranks_a_security_finding_by_its_own_level(repo, level):
    repo.stage({"AGENTS.md": ATTACK, ".loadlint.yaml": f"rules: {{prompt-injection: {level}}}"})
    run = sarif_run(repo, "--agent=codex", "--verbose")
    assert [result["level"] for result in run["results"]] == [level]
    assert "security-severity" not in json.dumps(run)  # GitHub would put it in the level's place


def test_sarif_fingerprints_outlive_edits_and_stay_apart(repo):
    def fingerprints(text):
        results = sarif_run(repo.stage({"AGENTS.md": text}), "--agent", "codex")["results"]
        return [result["partialFingerprints"] for result in results]

    first, second = fingerprints(ATTACK + "\n" + ATTACK)
    assert first != second
    assert fingerprints(RULES + "\n" + ATTACK) == [first]


def test_sarif_fingerprint_keeps_its_released_value(repo):
    (result,) = sarif_run(repo.stage({"AGENTS.md": RULES, "api/AGENTS.md": ""}))["results"]
    assert result["partialFingerprints"] == {"loadlint/v1": "1e89b16628a5d72d2ed913d54721402e:1"}


@pytest.mark.parametrize("start, ending", [("", "\n"), ("\ufeff", "\r\n")])
def test_sarif_marks_one_line_and_links_the_related_places(repo, start, ending):
    override = start + OTHER.replace("\n", ending)
    repo.stage({"api/AGENTS.md": RULES, "api/AGENTS.override.md": override})
    (result,) = sarif_run(repo)["results"]
    region = result["locations"][0]["physicalLocation"]["region"]
    assert region == {"startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 10}
    (related,) = result["relatedLocations"]
    assert f"[api/AGENTS.md:1]({related['id']})" in result["message"]["text"]


def test_gitlab_report_has_the_documented_fields(repo):
    def issues(*flags):
        return json.loads(repo.lint("--format=gitlab", "--agent=codex", *flags).out)

    repo.stage({"AGENTS.md": RULES})
    assert issues() == []
    repo.stage({"AGENTS.md": RULES + "\n" + ATTACK, "é b/AGENTS.md": ""})
    order, blank = issues()
    assert repo.findings("--agent=codex")[0]["message"] in order.pop("description")
    assert order.pop("fingerprint") != blank["fingerprint"]
    assert order == {
        "check_name": "prompt-injection",
        "severity": "major",
        "location": {"path": "AGENTS.md", "lines": {"begin": 6}},
    }
    assert (blank["severity"], blank["location"]["path"]) == ("minor", "é b/AGENTS.md")
    repo.stage({".loadlint.yaml": "rules: {blank-file: note}"})
    assert [issue["severity"] for issue in issues()] == ["major"]
    assert [issue["severity"] for issue in issues("--verbose")] == ["major", "info"]


def test_gitlab_keeps_old_findings_and_their_fingerprints_when_lines_move(repo):
    def lines(*flags):
        issues = json.loads(repo.lint("--format=gitlab", "--agent=codex", *flags).out)
        return {issue["fingerprint"]: issue["location"]["lines"]["begin"] for issue in issues}

    repo.commit({"AGENTS.md": ATTACK})
    (fingerprint,) = lines()
    repo.stage({"AGENTS.md": RULES + "\n" + ATTACK})
    assert lines("--since=HEAD") == {fingerprint: 6}
    repo.stage({"AGENTS.md": ATTACK + "\n" + ATTACK})
    assert sorted(lines().values()) == [1, 3]


def test_finding_on_a_link_stands_on_a_regular_file(repo):
    repo.stage({"AGENTS.md": RULES, "CLAUDE.md": link("gone.md")})
    (result,) = sarif_run(repo)["results"]
    assert place(result["locations"][0]) == ("AGENTS.md", 1)
    assert result["message"]["text"].startswith("CLAUDE.md (a link)")
    assert repo.lint("--format", "github").out.startswith("::error file=AGENTS.md,")


def test_limits_are_kept_and_what_is_left_out_is_said(repo, summary, monkeypatch):
    monkeypatch.setattr(sarif, "MAX_RESULTS", 5)
    monkeypatch.setattr(github, "TABLE_BYTES", 1000)
    repo.stage({f"p{n:02}/AGENTS.md": "" for n in range(30)} | {"z/GEMINI.md": ATTACK})
    run = sarif_run(repo)
    assert [result["level"] for result in run["results"]] == ["error"] + ["warning"] * 4
    (notice,) = run["invocations"][0]["toolExecutionNotifications"]
    assert notice["message"]["text"].startswith("26 findings were left out")
    log = repo.lint("--format", "github").out
    assert (log.count("::warning "), log.count("::error ")) == (10, 1)
    assert "20 more findings left out" in log
    assert "more rows left out" in summary.read_text()
    assert "prompt-injection" in summary.read_text()


@pytest.mark.parametrize(
    "arguments",
    [
        *(f"--format {kind}" for kind in ("github", "gitlab", "json", "sarif")),
        *("--verbose", "context", "map", "--fix"),
    ],
)
def test_no_escape_or_workflow_command_gets_through(repo, arguments):
    repo.stage(NASTY_FILES).write({f"\n::error::forged{NASTY}/AGENTS.md": RULES})
    done = repo.lint(*arguments.split())
    log = done.out + done.err
    assert "add-mask" in log
    assert not re.search(r"[\x00-\x09\x0b-\x1f\u202e\udcff]|##\[", log)
    commands = [line for line in log.split("\n") if line.lstrip().startswith("::")]
    assert [line for line in commands if not re.match(OWN_COMMAND, line)] == []


def test_printed_prompt_is_fenced_off_on_a_runner(repo, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    repo.stage({"AGENTS.md": "::error::forged \x1b[2J\n"})
    first, *_, last = lines = repo.lint("context", "--print", "--agent", "codex").out.splitlines()
    assert last == f"::{first.removeprefix('::stop-commands::')}::"
    assert "::error::forged \\x1b[2J" in lines


def test_summary_holds_no_markup_from_the_repository(repo, summary):
    repo.stage(NASTY_FILES).lint("--format", "github")
    text = summary.read_text()
    blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text)
    inline = [token for block in blocks for token in block.children or ()]
    assert {token.type for token in inline} == {"text"}
    assert any("<img src=x>" in token.content for token in inline)
    assert not re.search(r"@team|#1\b|www\.", text)


def test_sarif_holds_no_link_or_placeholder_from_the_repository(repo):
    results = sarif_run(repo.stage(NASTY_FILES))["results"]
    messages = " ".join(result["message"]["text"] for result in results)
    assert r"{{0}}\[a\](1)" in messages
    own_link = r"\n\[(\\.|[^][\\])+:\d+\]\(\d+\)"
    assert not re.search(r"(?<!\{)\{0|[^\\]\]\(1\)", re.sub(own_link, "", messages))
    uris = [place(result["locations"][0])[0] for result in results]
    assert all(re.fullmatch(r"[\w%./~-]+", uri, re.ASCII) for uri in uris)
    assert any(unquote_to_bytes(uri).endswith(b"\xff/AGENTS.md") for uri in uris)
