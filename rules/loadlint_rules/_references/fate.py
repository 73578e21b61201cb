"""What became of a path that is gone, as git shows it."""

import re
from collections import Counter
from typing import NamedTuple

from loadlint.project.project import Project
from loadlint.snapshot.history import Removal
from loadlint.text.paths import below, inside, name_of, parent

MOST_RENAMES = 5


class Fate(NamedTuple):
    removal: Removal
    successor: str | None  # a path in the checked tree, to which git shows a chain of renames
    words: str  # such as "was removed in 3f2a91c"
    is_same_thing: bool = False  # the successor has the old job, so `--fix` may write its path


def fate_of(project: Project, path: str) -> Fate | None:
    """Return None if git has no record of the path. Ask for many at once with `removals` first."""
    history = project.tree.history()
    if not (first := history.removals([path]).get(path)):
        return None
    removal: Removal | None = first
    current: str | None = path
    for _ in range(MOST_RENAMES):
        if not removal or not current or not (current := _renamed(project, current, removal)):
            break
        # Another file may have taken the name since.
        later = history.next_removal(current, removal)
        if not later and project.tree.holds(current):
            slash = "/" if project.look(current).kind == "folder" else ""
            words = f"was renamed to `{current}{slash}` {first.when}"
            return Fate(
                first, current, words, _keeps_its_job(project, path, current, first, removal)
            )
        removal = later or history.removals([current]).get(current)
    verb = "was removed" if history.renames(first) is not None else "was moved or removed"
    return Fate(first, None, f"{verb} {first.when}")


def _keeps_its_job(project: Project, old: str, new: str, first: Removal, last: Removal) -> bool:
    """A file that was edited as it took a wholly new name may now be for something else."""
    if _words_of_name(old) & _words_of_name(new) or project.look(new).kind == "folder":
        return True
    history = project.tree.history()
    before = history.content(first.before, old)
    after = history.content(last.after, new) if last.after else project.look(new).content
    return bool(before and after and before.data == after.data)


def _words_of_name(path: str) -> set[str]:
    stem = name_of(path).lstrip(".").partition(".")[0]
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", stem))
    return {word.lower().removesuffix("s") for word in words}


def _renamed(project: Project, path: str, removal: Removal) -> str | None:
    """Return a file's new path, or the folder that took nearly all of a folder's moved files."""
    history = project.tree.history()
    if not (renames := history.renames(removal)):
        return None
    files = list(history.files_in(removal.before, path))
    if files == [path]:
        new, package = renames.get(path), path.rpartition(".")[0]
        # Where a module became a package, git picks just one of the parts.
        is_spread = new and parent(new) == package and len(project.tree.children(package)) > 1
        return package if is_spread else new
    tails = [(renames[file], "/" + below(file, path)) for file in files if file in renames]
    folders = [new.removesuffix(tail) for new, tail in tails if new.endswith(tail)]
    if len(folders) * 2 <= len(files):
        return None
    folder = Counter(folders).most_common(1)[0][0]
    return folder if sum(not inside(new, folder) for new, _ in tails) * 10 <= len(tails) else None
