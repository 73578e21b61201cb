"""Finds the words in a file that look like imports, whether or not its readers expand them."""

import re

from loadlint.project.project import Project
from loadlint.snapshot.node import Node
from loadlint.text import markdown
from loadlint.text.content import Content, Span, once
from loadlint.text.paths import PROSE_ENDINGS, locate

# `@types/node` and `@alice` are not paths. A path starts with ./ or ../, or has a known ending.
PATH = re.compile(
    rf"(?i)\.\.?/|.*\.(?:{'|'.join(ending[1:] for ending in PROSE_ENDINGS)}|json|ya?ml|toml)$"
)


@once
def mentions(content: Content) -> list[tuple[str, Span]]:
    """Return each `@path` that looks like an import, whoever reads the file."""
    if "@" not in content.text:
        return []
    tokens = re.finditer(r"@(?<![^\s\ufeff]@)([\w./-]+\w)", content.text[: markdown.PARSED])
    return [(token[1], Span(*token.span())) for token in tokens if PATH.match(token[1])]


def imported_files(project: Project, file: Node, folder: str) -> list[Node]:
    """Return the files that the `@path` words in `file` name, relative to `folder`."""
    paths = (locate(folder, written) for written, _ in mentions(file.content))
    return [target for path in paths if path and (target := project.look(path)).is_file]
