"""Remedies that change where a file stands: they move it, link its folder or untrack it."""

import shlex

from loadlint.remedies.remedy import Fix, Remedy
from loadlint.snapshot.node import Edit, Node
from loadlint.text.paths import name_of, parent, relative


def move(file: Node, right: str, for_many: str = "") -> Remedy:
    """Move or rename a file. `--fix` only renames, as a move may change what the file covers."""
    if parent(right) != parent(file.path):
        return Remedy(f"move it to {right}", for_many)
    fix = Fix(f"rename {file.path} to {right}", (Edit(right, moved_from=file.path),))
    fix = fix._replace(merges=(file.path,)) if parent(file.path) else fix
    return Remedy(f"rename it to {name_of(right)}", "rename them", fix)


def link_skill(skill: Node, links: list[str]) -> Remedy:
    """Add links to a skill's folder, in the folders that other agents search."""
    source = parent(skill.real)
    tops = " and ".join(dict.fromkeys(parent(link) + "/" for link in links))
    edits = tuple(Edit(link, link=relative(source, parent(link))) for link in links)
    fix = Fix(f"link {' and '.join(links)} to {source}", edits)
    return Remedy(f"link its folder into {tops}", f"link their folders into {tops}", fix)


def merge_skill(copy: Node, source: Node) -> Remedy:
    folder = parent(copy.path)
    target = relative(parent(source.real), parent(folder))
    return Remedy(
        f"move the lines worth keeping into {source.real}, and replace the folder {folder} with a "
        f"link to {target}",
        f"keep each skill in {parent(parent(source.real))}/ alone, and link its folder into "
        f"{parent(folder)}/",
    )


def untrack(file: Node, shared: str) -> str:
    command = f"git rm --cached {shell_word(file.path)}"
    return f"move what the team needs into {shared}, then run `{command}` and git-ignore the file"


def shell_word(path: str) -> str:
    return shlex.quote(f"./{path}" if path.startswith("-") else path)
