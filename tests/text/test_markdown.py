"""The one reader of links."""

import pytest

from loadlint.text.content import Content
from loadlint.text.markdown import linked_paths


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("[a](docs/a.md#top)", "docs/a.md"),
        ("[a](docs/a.md?plain=1)", "docs/a.md"),
        ("[a](<my docs/a.md>)", "my docs/a.md"),
        ("[a](my%20docs/a.md 'title')", "my docs/a.md"),
        ("[a](docs/a(1).md)", "docs/a(1).md"),
        (r"[a](docs/a\_b.md)", "docs/a_b.md"),
        ("[a](mdc:docs/a.md)", "docs/a.md"),
        ("[a]: docs/a.md", "docs/a.md"),
        ("> - [a]: docs/a.md", "docs/a.md"),
        ("[^1]: docs/a.md has more.", "docs/a.md"),
        ("[a](#top) [b](https://example.invalid/a.md)", None),
    ],
)
def test_linked_paths(text, path):
    assert linked_paths(Content(text.encode())) == ({path} if path else set())
