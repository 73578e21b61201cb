"""Warnings that hold only for this checkout, such as unstaged edits, and so are not findings."""

import os
from collections.abc import Callable, Iterable, Iterator

from loadlint.agents import all_agents
from loadlint.config.schema import FILE_NAME, OTHER_NAME
from loadlint.losses.cut import cuts
from loadlint.project.project import Project
from loadlint.project.prompt_files import prompt_files
from loadlint.snapshot.base import Entry
from loadlint.snapshot.drift import has_unstaged_changes
from loadlint.snapshot.listed import ListedSnapshot, PathList
from loadlint.snapshot.source import Source
from loadlint.text.content import EMPTY
from loadlint.text.phrases import and_list

Untracked = Callable[[], Iterable[str]]
NEAR_NAMES = {".loadlint", ".loadlintrc", ".loadlint.toml", ".loadlint.json", ".loadlint.yaml.txt"}


def list_untracked(source: Source) -> Untracked | None:
    """Start the walk of the work tree, which goes on beside the check."""
    is_staged = source.kind == "staged"
    return source.repository.lister.start_listing_untracked(source.tree) if is_staged else None


def checkout_warnings(
    project: Project, source: Source, untracked: Untracked | None
) -> Iterator[str]:
    """Without `untracked`, the work tree is not looked at."""
    in_use = project.config.file.path if project.config.file else None
    for name in project.tree.children("", eager=True):
        is_passed_over = name == OTHER_NAME and in_use == FILE_NAME
        if is_passed_over or (not in_use and name in NEAR_NAMES):
            yield f"{name} is not read; the config is {FILE_NAME}"
    if source.kind != "staged":
        return
    if untracked and (drift := _drift(project, untracked())):
        yield f"the staged tree was checked, but {drift}; --worktree checks the files on disk"
    if source.repository.checkout_config.text_is_crlf:
        here = project.with_tree(source.repository.as_written_here(project.tree, with_links=True))
        for title, path in sorted(_cut_files(here) - _cut_files(project)):
            yield (
                f"{title} cuts {path} in this checkout alone, as git gives it CRLF line endings "
                "(core.autocrlf); add `*.md eol=lf` to .gitattributes"
            )


def _cut_files(project: Project) -> set[tuple[str, str]]:
    return {(cut.run.agent.title, cut.file.real) for cut in cuts(project.runs)}


def _drift(project: Project, untracked: Iterable[str]) -> str:
    tree = project.tree
    files = project.candidates + project.scan_targets.files
    paths = {FILE_NAME, OTHER_NAME, *(path for file in files for path in (file.path, file.real))}
    edited = sorted(path for path in paths if has_unstaged_changes(tree, path))
    configs = (name for name in (FILE_NAME, OTHER_NAME) if os.path.isfile(f"{tree.root}/{name}"))
    edited += (name for name in configs if not tree.entry(name))
    parts = []
    if edited:
        parts.append(f"{and_list(edited)} {'has' if len(edited) == 1 else 'have'} unstaged changes")
    if new := _instruction_files(project, untracked):
        parts.append(f"{and_list(new)} {'is' if len(new) == 1 else 'are'} untracked")
    return " and ".join(parts)


def _instruction_files(project: Project, paths: Iterable[str]) -> list[str]:
    if not (entries := dict.fromkeys(paths, Entry("file"))):
        return []
    tree = project.tree
    alone = ListedSnapshot(tree.root, lambda key: EMPTY, tree.eager_paths, PathList.of(entries))
    apart = project.with_tree(alone)
    inventory = apart.inventory
    found = {each.file.path for agent in all_agents() for each in inventory.files(agent)}
    found |= {file.path for file in inventory.skills()}
    found |= {f.path for f, is_settings in prompt_files(apart.environment) if not is_settings}
    return sorted(path for path in found if not project.inventory.skips(path))
