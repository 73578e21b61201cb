"""Which cuts are one fault, and whom the help plans for."""

import re

import pytest

from support import fill

GATE = ("--agent", "codex", "--since", "HEAD")
CHILDREN = {"a/AGENTS.md": fill(300, "B"), "b/AGENTS.md": fill(300, "C")}


def test_trimming_a_parent_so_that_the_cut_moves_down_is_not_new(repo):
    repo.commit({"AGENTS.md": fill(1300), **CHILDREN}).stage({"AGENTS.md": fill(1000)})
    assert repo.found(*GATE[:2]) == [("truncated-file", path) for path in CHILDREN]
    assert repo.found(*GATE) == []


def test_a_cut_in_a_file_that_had_none_is_new(repo):
    repo.commit({"AGENTS.md": fill(1300), **CHILDREN})
    repo.stage({"AGENTS.md": fill(1000), "c/AGENTS.md": fill(200, "D")})
    assert repo.found(*GATE) == [("truncated-file", "c/AGENTS.md")]


def test_the_help_moves_nothing_for_an_agent_that_is_only_assumed(repo):
    sections = (f"## Part {n}\n\n{fill(100, f'P{n}')}\n" for n in range(12))
    repo.stage({"AGENTS.md": "# Rules\n\n" + "".join(sections)})
    helps = {finding["agents"][0]: finding["help"] for finding in repo.findings()}
    assert helps["codex"].startswith("run `lint split --agent codex` ")
    assert "`lint split` would take" in helps["hermes"]
    assert repo.lint("split", "--agent", "codex", "--write").code == 0
    assert [finding["agents"] for finding in repo.stage({}).findings()] == [["hermes"]]
    assert len(repo.read("AGENTS.md")) > 28_000


@pytest.mark.parametrize("files", [{"AGENTS.md": fill(1000)}, {"AGENTS.md": fill(850), **CHILDREN}])
def test_the_cap_in_the_help_is_the_smallest_that_ends_every_cut(repo, files):
    (cap,) = re.findall(r"raise its cap to (\d+)", repo.stage(files).lint().out)
    config = "agents: [hermes]\nhermes:\n  max-chars: {}\n"
    assert repo.stage({".loadlint.yaml": config.format(cap)}).found() == []
    first, *_ = repo.stage({".loadlint.yaml": config.format(int(cap) - 1000)}).findings()
    assert first["help"].startswith("run `lint split`")


def test_a_cap_that_no_setting_raises_is_left_to_a_small_split(repo):
    sections = (f"## Part {n}\n\n{fill(100, f'P{n}')}\n" for n in range(12))
    repo.stage({"api/AGENTS.md": "# Rules\n\n" + "".join(sections)})
    (help,) = (f["help"] for f in repo.findings() if f["agents"] == ["hermes"])
    cap, command = re.fullmatch(
        r".*raise its cap to (\d+) .*; then run `lint (.*)` .*", help
    ).groups()
    repo.stage({".loadlint.yaml": f"hermes:\n  max-chars: {cap}\n"})
    assert command == "split --agent hermes"
    repo.lint(*command.split(), "--write")
    assert repo.stage({}).found() == []
    assert len(repo.read("api/AGENTS.md")) > 28_000


def test_the_first_line_names_a_further_file_that_the_cut_takes_from(repo):
    repo.stage({"AGENTS.md": fill(520), "a/AGENTS.md": fill(400, "B")})
    (finding,) = repo.findings("--agent", "hermes")
    assert finding["message"].endswith(" and text of a/AGENTS.md when launched in a/")


def test_the_window_in_the_help_ends_the_cut_too(repo):
    (finding,) = repo.stage({"AGENTS.md": fill(1000)}).findings()
    window = re.search(r"under ([\d,]+) tokens", finding["help"])[1].replace(",", "")
    assert repo.stage({".loadlint.yaml": f"hermes:\n  context-window: {window}\n"}).found() == []


def test_the_section_in_which_a_cut_begins_is_named(repo):
    repo.stage({"AGENTS.md": f"## Testing\n\n{fill(1200)}\n## Links\n\n- None.\n"})
    (finding,) = repo.findings("--agent", "codex")
    assert finding["message"].endswith('(the end of "Testing", "Links")')


def test_the_help_for_several_cuts_states_the_largest_excess(repo):
    repo.stage({"a/AGENTS.md": fill(1200), "b/AGENTS.md": fill(1300, "B")})
    (help,) = re.findall("help: (.*)", repo.lint("--agent", "codex").out)
    assert help.endswith(f"linked pages: {len(fill(1300)) - 32_768:,} bytes or more")
