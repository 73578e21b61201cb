"""The links that an edit must not break."""

import pytest

from loadlint.fix.links import linked_anchors, symbolic_links
from loadlint.workspace import open_source
from support import link


def test_the_anchors_that_pages_lead_to_are_known_by_name(repo):
    pages = {
        "README.md": "[plain](api/AGENTS.md), [here](#top), and see CLAUDE.md#tax.\n",
        "docs/a.md": "[up](../api/AGENTS.md#Steps)\n",
        "docs/b.mdx": '<a href="/api/AGENTS.md#caf%C3%A9">\n',
    }
    with open_source(repo.stage(pages).root) as source:
        assert linked_anchors(source.tree) == {"AGENTS.md": {"steps", "café"}, "CLAUDE.md": {"tax"}}


def test_a_symbolic_link_counts_from_its_folder(repo):
    repo.stage({"a.md": "b.md", "api/b.md": link("../a.md"), "out.md": link("../a.md")})
    with open_source(repo.root) as source:
        found = [(each.path, target) for each, target in symbolic_links(source.tree)]
    assert found == [("api/b.md", "a.md")]


RULE = {".cursor/rules/web.md": "---\nalwaysApply: true\n---\n- Use tabs.\n"}


@pytest.mark.parametrize(
    ("others", "is_renamed"),
    [
        ({"README.md": "See `.cursor/rules/web.md`.\n"}, False),
        ({"notes.txt": "_web.md_\n"}, False),
        ({"README.md": "规则见web.md。\n"}, False),
        ({"tools/sync.sh": 'cat "$ROOT/.cursor/rules/web.md"\n', "web.md": ""}, False),
        ({"tools/a.ps1": "cat .cursor\\rules\\web.md\n", "web.md": ""}, False),
        ({".cursor/rules/a.mdc": "See web.md.\n", "docs/web.md": ""}, False),
        ({"a.json": '"https://example.org/blob/main/.cursor/rules/web.md"', "web.md": ""}, False),
        ({"README.md": "See `docs/web.md`, my-web.md and web.mdx.\n", "docs/web.md": ""}, True),
        ({"README.md": "See https://web.md for more.\n"}, True),
    ],
    ids=range(9),
)
@pytest.mark.parametrize("source", ["--staged", "--worktree"])
def test_a_rename_breaks_no_mention_of_the_old_path(repo, others, is_renamed, source):
    done = repo.commit(RULE | others).lint("--fix", "--agent", "cursor", source)
    assert (repo.root / ".cursor/rules/web.mdc").exists() == is_renamed
    assert (f"{next(iter(others))} mentions .cursor/rules/web.md" in done.err) != is_renamed
