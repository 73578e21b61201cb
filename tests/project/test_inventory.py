"""Which files count as instructions, and where they are found."""

import pytest

from loadlint.workspace import open_project, open_source
from support import RULES


@pytest.mark.parametrize(
    ("path", "is_data"),
    [
        ("api/AGENTS.md", False),
        ("agents.md", False),
        ("docs/agents.md", True),
        ("docs/Claude.md", True),
        (".claude/rules/agents.md", False),
        ("tests/fixtures/AGENTS.md", False),
        ("tests/fixtures/one/AGENTS.md", True),
        ("web/templates/AGENTS.md", True),
        (".claude/rules/templates/a.md", False),
        ("testdata/.claude/rules/a.md", True),
        ("tests/e2e/AGENTS.md", False),
        ("tests/cli/cases/init/AGENTS.md", True),
        ("test/mock-shop/AGENTS.md", True),
        ("docs/ui/AGENTS.md", False),
        ("docs/zh-CN/AGENTS.md", True),
        ("skills/prune/SKILL.md", False),
        ("skills/prune/examples/AGENTS.md", True),
    ],
)
def test_pages_and_samples_are_data(repo, path, is_data):
    with open_source(repo.stage({path: RULES, "skills/prune/SKILL.md": RULES}).root) as source:
        assert open_project(source, [], None).inventory.skips(path) == is_data


@pytest.mark.parametrize("name", [".claude", "handbook"], ids=["known", "unknown"])
def test_every_folder_that_holds_a_name_is_found(repo, name):
    folders = [name, f"api/{name}", f"web/app/{name}", f"docs/{name}-old", f"lib/my{name}"]
    with open_source(repo.stage({f"{each}/a.md": RULES for each in folders}).root) as source:
        inventory = open_project(source, [], None).inventory
        assert inventory.folders_holding(name) == ["", "api", "web/app"]
