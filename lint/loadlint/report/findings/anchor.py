"""Move a finding from a symbolic link to a regular file, since GitHub shows nothing on a link."""

from loadlint.checker.finding import Finding
from loadlint.snapshot.base import Snapshot
from loadlint.text.paths import join, parent, upwards


def displayable(finding: Finding, tree: Snapshot) -> Finding:
    node = tree.look(finding.path)
    if node.link is None and node.real == node.path:
        return finding
    target = node.real if node.is_file else _nearest_file(tree, finding.path)
    if target is None:
        return finding
    message = f"{finding.path} (a link): {finding.message}"
    return finding._replace(
        path=target, line=1, column=1, end_line=1, end_column=1, message=message
    )


def _nearest_file(tree: Snapshot, path: str) -> str | None:
    for folder in upwards(parent(path)):
        names = sorted(tree.children(folder), key=lambda name: not name.endswith(".md"))
        for name in names:
            entry = tree.entry(join(folder, name))
            if entry and entry.kind == "file" and name != ".git":
                return join(folder, name)
    return min((p for p, entry in tree.everything.items() if entry.kind == "file"), default=None)
