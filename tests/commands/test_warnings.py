"""A config under a name that is not read is pointed out, unless the real one is there."""

import pytest

from support import RULES


@pytest.mark.parametrize(
    ("names", "unread"),
    [
        ([], []),
        ([".loadlint.toml"], [".loadlint.toml"]),
        ([".loadlint.toml", ".loadlint.yaml"], []),
        ([".loadlint.yml"], []),
        ([".loadlint.yml", ".loadlint.yaml"], [".loadlint.yml"]),
    ],
)
def test_a_config_that_is_not_read(repo, names, unread):
    done = repo.stage({"AGENTS.md": RULES} | dict.fromkeys(names, "agents: [codex]\n")).lint()
    assert [name for name in names if f"{name} is not read" in done.err] == unread
