"""Finds the files that a tool writes, where an edit would last only until the tool's next run."""

import re
from functools import cache
from typing import NamedTuple

from loadlint.agents import all_agents
from loadlint.loading.environment import Environment
from loadlint.snapshot.node import Node
from loadlint.text import markdown
from loadlint.text.content import Content, line_set, once
from loadlint.text.paths import MARKDOWN_ENDINGS, below, locate, name_of, parent, upwards

# Each of these writes every guide that stands beside its source folder.
OVERWRITERS = {".rulesync", ".ruler", ".airules", ".ai-rules", ".ai-rulez"}
GENERATORS = OVERWRITERS | {".apm"}

HEAD_SIZE, HEAD_LINES = 3000, 5
CUE = r"(?i)generated|managed by|(?:not|n't) (?:edit|modify)|生成"
GENERATED = r"(?:auto(?:matically)?[- ]?|machine[- ])?generated"
# "Generated: 2026-01-31" only dates a text that people then edit.
IN_A_COMMENT = (
    rf"\b{GENERATED}\b(?!\W*\d| (?:on|at)\b)|\bmanaged by\b|\bdo(?: not|n't) (?:edit|modify)\b"
    r"|自动生成|自動生成"
)
IN_PROSE = (
    rf"^[\W_]*(?:code )?{GENERATED}(?: (?:by|from|file)\b|\s*[-–—.,]\s|\W*$)"
    rf"|\bthis (?:file|document) (?:is|was|has been) (?:{GENERATED}|managed by)\b"
    r"|^\W*do(?: not|n't) (?:edit|modify)(?: this file| (?:manually|directly|by hand)|\s*[^\w\s`])"
    r"|(?:本|此|この)(?:文件|檔案|ファイル).{0,40}(?:自动生成|自動生成)"
)
ABOUT_A_PART = r"(?i)(?<![a-z])(?:start|begin|end|block|section|toc|table of contents)(?![a-z])"


class Source(NamedTuple):
    """What a file is generated from."""

    path: str  # a folder ends with a slash. It is empty if nothing names the source

    def __str__(self) -> str:
        return self.path or "its source"

    @property
    def top(self) -> "Source":
        """The top folder, which many generated files share."""
        return Source("".join(self.path.partition("/")[:2]))


class Generators:
    """The sources of a project's generated files."""

    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self.source_of = cache(self._find_source)
        self.folders_in = cache(self._source_folders)
        self._holders = cache(self._index_lines)

    def _source_folders(self, folder: str) -> list[str]:
        found = self._environment.present(folder, sorted(GENERATORS))
        return [each.path for each in found if each.kind == "folder"]

    def _find_source(self, path: str) -> Source | None:
        """Return what to edit in place of a generated file, or None if people write the file."""
        file = self._environment.look(path)
        is_page = file.is_file and not file.real.endswith((".json", ".toml", ".yaml", ".yml"))
        if not is_page or is_source(file.real):
            return None
        banner = _banner(file.content)
        folders = [each for up in upwards(parent(file.real)) for each in self.folders_in(up)]
        for folder in folders:
            if source := self._source_in(folder, file):
                return Source(source)
        if banner and (named := self._named_in(banner, file)):
            return Source(named)
        for folder in folders:
            is_guide = below(file.real, parent(folder)) in _guide_names()
            if banner or (is_guide and name_of(folder) in OVERWRITERS):
                return Source(folder + "/")
        return Source("") if banner else None

    def _source_in(self, folder: str, file: Node) -> str | None:
        """Return the source of a file, if most of its lines stand in a generator's folder."""
        lines, holders = line_set(file.content), self._holders(folder)
        found = [holders[line] for line in lines if line in holders]
        if len(found) * 2 <= len(lines):
            return None
        return found[0] if len(set(found)) == 1 else folder + "/"

    def _index_lines(self, folder: str) -> dict[str, str]:
        files = self._environment.walk(folder)
        pages = (file for file in files if file.path.lower().endswith(MARKDOWN_ENDINGS))
        return {line: file.path for file in pages for line in line_set(file.content)}

    def _named_in(self, banner: str, file: Node) -> str | None:
        """Return the first page or folder that a banner names. A script is not the source."""
        for word in re.findall(r"[\w./-]*[\w/]", banner):
            is_folder = word.endswith("/")
            if is_folder or word.lower().endswith((*MARKDOWN_ENDINGS, ".tmpl", ".yaml", ".json")):
                for folder in upwards(parent(file.real)):
                    named = self._environment.look(locate(folder, word.strip("/")) or "")
                    if named.path and named.exists and named.real != file.real:
                        return named.path + "/" if is_folder else named.path
        return None


def is_source(path: str) -> bool:
    """Return True if the path lies in a generator's source folder."""
    return not GENERATORS.isdisjoint(path.split("/"))


@cache
def _guide_names() -> set[str]:
    files = (file for agent in all_agents() for file in agent.loader.files)
    return {file.pattern.lstrip("/") for file in files if file.role == "instructions"}


@once
def _banner(content: Content) -> str:
    """Return the words at the top of a file that call the whole file generated, if it has any."""
    if not re.search(CUE, content.text[:HEAD_SIZE]):
        return ""
    matter, start = markdown.front_matter(content), markdown.body_start(content)
    comments = re.findall(r"(?m)^#.*", matter.text[:HEAD_SIZE]) if matter else []
    # A comment counts as one line, however many it takes.
    lines = re.findall(r"<!--(?s:.*?)-->|\S.*", content.text[start : start + HEAD_SIZE])
    for line in (*comments, *lines[:HEAD_LINES]):
        is_comment = line in comments or line.startswith("<!--")
        if is_comment and re.search(ABOUT_A_PART, line):
            return ""  # what follows is one generated block, in a file that people edit
        if re.search(IN_A_COMMENT if is_comment else IN_PROSE, line, re.IGNORECASE):
            return str(line)
    return ""
