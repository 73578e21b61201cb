"""Move a finding from a symbolic link to a regular file, since GitHub shows nothing on a link."""

from loadlint.checker.finding import Finding
from loadlint.snapshot.base import Snapshot
from loadlint.text.paths import join, parent, upwards


def displayable(finding: Finding, tree: Snapshot) -> Finding:
    node = tree.look(finding.path)
    if node.link is None and node.real == node.path:
        return finding
    stand_in = node.real if node.is_file else _nearest_file(tree, finding.path)
    if stand_in is None:
        return finding
    message = f"{finding.path} (a link): {finding.message}"
    return finding._replace(
        path=stand_in, line=1, column=1, end_line=1, end_column=1, message=message
    )


def _nearest_file(tree: Snapshot, path: str) -> str | None:
    for folder in upwards(parent(path)):
        names = sorted(tree.children(folder), key=lambda name: not name.endswith(".md"))
        for name in names:
            if (
                (entry := tree.entry(join(folder, name)))
                and entry.kind == "file"
                and name != ".git"
            ):
                return join(folder, name)
    return next(
        (path for path, entry in sorted(tree.everything.items()) if entry.kind == "file"), None
    )
