import zlib
from collections.abc import Iterator

from loadlint.errors import Severity
from loadlint.project.inventory import DEEPEST
from loadlint.project.project import Project
from loadlint.project.skills import plugins_of
from loadlint.rule import Problem
from loadlint.text.content import SIZE_LIMIT
from loadlint_rules._scan.scan import begin_scan, scanned

SUMMARY = "loadlint could not fully check a file or folder that an agent may load"
SEVERITY = "error"
GUARDED = True
PREPARE = begin_scan

LEAVES = ("it leads out of the repository", "keep the text in the repository")
CAUSES = {
    "too-large": (f"it is over the limit of {SIZE_LIMIT >> 20} MiB", "split it or delete it"),
    "lfs": ("git holds only an LFS pointer to it", "keep instruction files out of Git LFS"),
    "unmerged": ("it has a merge conflict", "resolve the conflict and stage the file"),
    "absent": ("this partial clone lacks its content", "check the file out"),
    "denied": ("it could not be opened", "check the file's permissions"),
    "unlisted": ("it could not be listed", "check the folder's permissions, or git-ignore it"),
    "settings": (
        "these settings are too large or too deeply nested, and they can name further files",
        "keep them under 256 KiB and 100 levels",
    ),
    "crowded": (
        "it holds over 20,000 imports or links, so the files that they name were not read",
        "split it",
    ),
    "too-deep": (f"it lies below more than {DEEPEST} folders", "move it up, with any deeper ones"),
    "tangled": ("its imports lead through folder links without end", "remove the link that loops"),
    "unknown": ("it lies in a submodule", "run `lint` on the submodule too"),
    "outside": LEAVES,
    "absolute": LEAVES,
}
MAX_SEVERITIES: dict[str, Severity] = {
    "absent": "warning",
    # A change to this repository cannot put text in these places.
    **dict.fromkeys(["unknown", "outside", "absolute"], "note"),
}


def check(project: Project) -> Iterator[Problem]:
    for file, cause, is_page in project.scan_targets.gaps:
        if file.is_broken_link and project.role_of(file):
            continue  # `broken-symlink` reports it
        reason, remedy = CAUSES[cause]
        yield Problem(
            file._replace(path=file.real) if file.is_file else file,
            None,
            f"this {'folder' if file.kind == 'folder' else 'file'} was not checked: {reason}",
            remedy,
            matched=cause,
            loss=file.content.size if cause in ("too-large", "settings") else 0,
            max_severity=MAX_SEVERITIES.get(cause, "warning" if is_page else "error"),
        )
    yield from _unread_settings(project)
    for file, scan in scanned(project.loadable):
        if scan.is_partial:
            yield Problem(
                file._replace(path=file.real),
                None,
                "this file was only partly checked: it holds too much that resembles an attack",
                "take out the repeated text",
                # Any edit may lie in the part that was not checked, so it makes the finding new.
                matched=f"too-costly {zlib.crc32(file.content.data)}",
            )


def _unread_settings(project: Project) -> Iterator[Problem]:
    """Report the settings that could not be read, unless another finding says so."""
    unread = {each.file.real: each for each in project.holders if each.reading.unread}
    if not unread:
        return
    told = {gap.file.real for gap in project.scan_targets.gaps}
    told.update(file.real for _, file, _ in project.setting_faults())
    told.update(file.real for a in project.agents for file, _ in plugins_of(project, a).faults)
    for path, holder in unread.items():
        is_own = not holder.declared.is_page and not holder.declared.is_shared
        is_skipped = project.inventory.skips(path) or project.tree.keeps_out(path)
        if is_own and path not in told and not is_skipped:
            yield Problem(
                holder.file._replace(path=path),
                None,
                f"these settings were not read: {holder.reading.unread}",
                "mend the file, so that it can be read",
                matched="unparsed",
                max_severity="warning",
            )
