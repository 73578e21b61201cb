"""Which names compete for one place in a prompt."""

import pytest

from loadlint.agents import all_agents
from loadlint.project.readers import compete


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("AGENTS.md", "AGENTS.override.md", True),
        ("api/AGENTS.md", "api/CLAUDE.md", True),
        ("GEMINI.md", "CLAUDE.local.md", False),
        (".github/copilot-instructions.md", ".github/instructions/a.instructions.md", False),
        ("AGENTS.md", "README.md", False),
    ],
)
def test_names_compete_where_an_agent_takes_only_one(one, other, expected):
    assert compete(all_agents(), one, other) == compete(all_agents(), other, one) == expected
