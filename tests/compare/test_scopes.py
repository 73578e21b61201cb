"""A scoped rule counts on each side of a change only where some file brings it."""

import json

import pytest

from support import OTHER

RULE = ".claude/rules/ts.md"


def tree(glob, *paths):
    rule = {RULE: f"---\npaths: [{glob}]\n---\n{OTHER}"} if glob else {}
    return rule | dict.fromkeys([".claude/settings.json", *paths], "{}")


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (tree(None, "src/a"), tree("src/**", "src/a"), ["gained"]),
        (tree(None), tree("src/**", "src/a"), ["gained"]),
        (tree(None, "src/a"), tree("src/**"), []),
        (tree("src/**", "src/a"), tree(None, "src/a"), ["lost"]),
        (tree("src/**", "src/a"), tree(None), ["lost"]),
        (tree("src/**"), tree(None, "src/a"), []),
        (tree("src/**"), tree("src/**", "src/a"), ["gained"]),
        (tree("src/**", "src/a"), tree("src/**"), ["lost"]),
        (tree("src/**", "src/a"), tree("src/**", "src/a", "src/b"), []),
        (tree("src/**", "src/a", "src/b"), tree("src/**", "src/a"), []),
        (tree("src/**", "src/a"), tree("lib/**", "lib/a"), []),
        (tree("src/**", "lib/a"), tree("lib/**", "lib/a"), ["gained"]),
        (tree("src/**", "src/a", "lib/a"), tree("lib/**", "src/a", "lib/a"), ["gained", "lost"]),
    ],
)
def test_a_rule_and_its_files_come_and_go(repo, before, after, expected):
    repo.commit(before).stage(dict.fromkeys(before) | after)
    done = repo.lint("compare", "--agent", "claude", "--format", "json")
    changes = json.loads(done.out)["changes"]
    assert [key for change in changes for key in ("gained", "lost") if change[key]] == expected
