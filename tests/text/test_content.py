"""Facts about a file's text."""

import pytest

from loadlint.text.content import line_ending


@pytest.mark.parametrize(
    ("text", "ending"),
    [("", "\n"), ("a\r\n", "\r\n"), ("a\r\nb\nc\n", "\n"), ("a\r\nb\r\nc\n", "\r\n")],
)
def test_a_new_line_ends_as_most_lines_do(text, ending):
    assert line_ending(text) == ending
