"""What `lint verify` says of an agent that agrees, differs or cannot run."""

import json
import sys
import tomllib

import pytest

from conformance.cases import build, context_arguments
from conformance.replay import replay
from loadlint.verify.cases import content, observe
from loadlint.verify.sandbox import Program
from support import OTHER, RULES, fill, lint, refusal


def printed_case(done):
    (line,) = [line for line in done.out.splitlines() if line.startswith("{")]
    return json.loads(line)


def test_an_agent_that_agrees(repo, any_machine):
    any_machine.install()
    done = repo.write({"CLAUDE.md": RULES, "api/CLAUDE.md": OTHER}).lint("verify")
    assert done.code == 0
    assert "Claude Code 9.8.7 agrees: 6 lines from 2 files" in done.out
    assert "not on PATH: Hermes, Codex, Gemini CLI" in done.out
    assert done.err == "running Claude Code...\n"
    assert ("no namespaces" in done.out) != (any_machine.bin / "unshare").exists()


@pytest.mark.parametrize("text", ["\ufeff" + RULES, RULES.replace("\n", "\r\n"), "- قاعده\n\n\n"])
def test_ordinary_files_agree(repo, machine, text):
    machine.install()
    assert repo.write({"CLAUDE.md": text}).lint("verify").code == 0


def test_an_escaped_line_has_arrived(repo, machine):
    machine.install(escapes=True)
    text = '- Write "a < b && c".\n- Write &amp; and &lt; in HTML.\n- می\u200cروم\n'
    assert repo.write({"CLAUDE.md": text}).lint("verify").code == 0


@pytest.mark.parametrize("joins", [False, True])
@pytest.mark.parametrize("last", ["- Run the unit tests", "each commit.", "You are"])
def test_a_lost_line_does_not_pass_for_a_part_of_another(repo, machine, last, joins):
    machine.install(drops=last, joins=joins)
    done = repo.write({"CLAUDE.md": f"{RULES}{last}\n"}).lint("verify")
    assert done.code == 1
    assert "CLAUDE.md:5: 1 line predicted, but not sent" in done.out


@pytest.mark.parametrize("text", [RULES, "- One line.\n", RULES + "Ask @CLAUDE\n", RULES + "@md\n"])
def test_a_line_that_is_joined_to_the_agents_framing_has_arrived(repo, machine, text):
    machine.install(joins=True)
    assert repo.write({"CLAUDE.md": text}).lint("verify").code == 0


def test_a_cut_names_the_lines_and_both_versions(repo, machine):
    machine.install(cap=28 * 40)
    done = repo.write({"CLAUDE.md": fill(50)}).lint("verify")
    assert done.code == 1
    assert "Claude Code 9.8.7 differs from the model of 2." in done.out
    assert "CLAUDE.md:41-50: 10 lines predicted, but not sent" in done.out
    assert "41 | - A00041 keep modules small" in done.out
    case = printed_case(done)
    assert len(content(case["files"]["CLAUDE.md"])) == 28 * 50
    whole_lines = content(case["files"]["CLAUDE.md"])[: 28 * 40].count(b"\n")
    assert case["observed"] == [{"path": "CLAUDE.md", "lines": [[1, whole_lines]]}]


def test_a_newly_read_file_gives_a_case_without_the_users_text(repo, machine, tmp_path):
    machine.install(names=["CLAUDE.md", "GEMINI.md"])
    private = "---\ndescription: Zanzibar\n---\nAsk zanzibar@example.invalid <!-- Zanzibar -->\n"
    done = repo.write({"CLAUDE.md": RULES, "GEMINI.md": private + OTHER}).lint("verify")
    assert "GEMINI.md:2-8: 5 lines sent, but not predicted" in done.out
    case = printed_case(done)
    for word in ("anzibar", "example", "cents", "migration"):
        assert word not in json.dumps(case)
    root, home = build(case, tmp_path / "replay")
    predicted = observe(case, lint(root, *context_arguments(case, root, home)).out)
    assert [each["path"] for each in predicted] == ["CLAUDE.md"]
    assert [each["path"] for each in case["observed"]] == ["CLAUDE.md", "GEMINI.md"]


def test_a_file_sent_twice(repo, machine):
    machine.install(names=["CLAUDE.md", "CLAUDE.md"])
    done = repo.write({"CLAUDE.md": RULES}).lint("verify")
    assert "CLAUDE.md:1-4: 3 lines sent more often than predicted" in done.out
    assert printed_case(done)["repeated"] == ["CLAUDE.md"]


def test_the_printed_case_replays(repo, machine):
    program = Program("claude", str(machine.install(cap=500)), str(machine.bin), 60)
    case = printed_case(repo.write({"CLAUDE.md": fill(50)}).lint("verify"))
    assert replay(program, case) == case
    machine.install()
    assert replay(program, case) is None


@pytest.mark.parametrize(("version", "code"), [("0.19.0", 0), ("0.21.9", 1)])
def test_hermes_is_compared_with_the_loader_of_its_version(repo, machine, version, code):
    machine.install(name="hermes", version=version, names=["AGENTS.md"])
    done = repo.write({"AGENTS.md": RULES, "AGENTS.override.md": OTHER}).lint("verify")
    assert done.code == code
    assert ('set hermes.version to "0.19"' in done.out) == (code == 0)


def test_the_config_becomes_the_agents_own_settings(repo, machine):
    machine.install(name="codex", dies=1)
    config = "codex: {max-bytes: 100, fallback-names: [TEAM.md, ../outside.md]}"
    repo.write({".loadlint.yaml": config, "AGENTS.md": RULES}).lint("verify")
    settings = tomllib.loads(machine.seen["home"][".codex/config.toml"])
    assert settings["project_doc_max_bytes"] == 100
    assert settings["project_doc_fallback_filenames"] == ["TEAM.md"]
    assert settings["projects"] == {machine.seen["root"]: {"trust_level": "trusted"}}


def test_a_difference_that_rests_on_the_wording_has_no_case(repo, machine):
    machine.install(refuses="cents")
    done = repo.write({"CLAUDE.md": RULES}).lint("verify")
    assert done.code == 1
    assert "no case to report" in done.out


def test_the_agents_own_words_are_no_difference(repo, machine):
    machine.install(own_words="# Shop\n# Service")
    assert repo.write({"CLAUDE.md": RULES, "GEMINI.md": OTHER}).lint("verify").code == 0


def test_the_agents_own_tags_and_fences_are_no_difference(repo, machine):
    repo.write({"CLAUDE.md": "# Shop\n\n<description>\nBe brief.\n</description>\n"})
    machine.install(own_words="<description>\nBe kind.\n</description>")
    assert repo.lint("verify").code == 0


def test_repository_text_stays_text(repo, machine):
    machine.install(names=[])
    files = {"CLAUDE.md": "a \x1b[2J ##[error] @\n", "::x/CLAUDE.md": RULES}
    done = repo.write(files).lint("verify")
    assert printed_case(done)
    assert "\x1b" not in done.out
    assert "##[" not in done.out
    assert not any(line.lstrip().startswith("::") for line in done.out.splitlines())


def test_the_launch_folder_the_source_and_the_reads(repo, machine):
    machine.install()
    repo.stage({"api/CLAUDE.md": RULES, "api/a/x.py": "private"}).write({"api/CLAUDE.md": OTHER})
    assert repo.lint("verify", "api", "--staged", "--touch", "api/a/x.py").code == 0
    assert machine.seen["files"] == {"api/CLAUDE.md": RULES, "api/a/x.py": "\n"}
    assert "outside the launch folder" in refusal(repo.lint("verify", "api/a", "--touch", "api"))


@pytest.mark.parametrize(
    ("habits", "reason"),
    [
        ({"dies": "no licence"}, "it ended early, with code 1: no licence"),
        ({"hangs": 600}, "did not finish within the time limit"),
    ],
)
def test_an_agent_that_cannot_run_is_named(repo, any_machine, habits, reason):
    any_machine.install(**habits)
    limit = 2 if "hangs" in habits else 60
    done = repo.write({"CLAUDE.md": RULES}).lint("verify", "--timeout", limit)
    assert done.code == 2
    assert "Claude Code skipped: " in done.out
    assert reason in done.out
    assert any_machine.leftovers == []


def test_one_skipped_agent_does_not_stop_the_others(repo, machine):
    machine.install()
    machine.install(name="codex", dies=3)
    (machine.bin / "gemini").write_text("#!/no/such/interpreter\n")
    (machine.bin / "gemini").chmod(0o755)
    done = repo.write({"CLAUDE.md": RULES}).lint("verify")
    assert done.code == 0
    assert "Codex skipped: it ended early, with code 3" in done.out
    assert "Gemini CLI skipped: it did not tell its version" in done.out


def test_no_agent_on_path(repo, machine):
    machine.install()
    done = repo.write({"CLAUDE.md": RULES}).lint("verify", "--agent", "codex")
    assert done == (
        2,
        "Skipped, since not on PATH: Codex\n",
        "loadlint: error: no agent could be run\n",
    )


@pytest.mark.parametrize("command", ["check", "context", "map", "--help"])
def test_no_other_command_imports_it(repo, command):
    done = repo.stage({"CLAUDE.md": RULES}).run(
        sys.executable, "-X", "importtime", "-m", "loadlint", command
    )
    assert "loadlint.commands" in done.err
    assert "loadlint.verify" not in done.err
