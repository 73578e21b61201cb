"""Opens a project: its tree, its config and its rules."""

import os
from collections.abc import Sequence, Set
from functools import cache, partial
from typing import TYPE_CHECKING, Any, Literal

from loadlint.agents import all_agents
from loadlint.checker.finding import Report
from loadlint.checker.registry import all_rules
from loadlint.checker.run import check
from loadlint.checker.since import Base, open_bases
from loadlint.config.reading import parse
from loadlint.config.schema import FILE_NAME, OTHER_NAME, Config, schema
from loadlint.config.validation import suggest
from loadlint.errors import FailOn, LoadlintError
from loadlint.fix.split.helps import with_split_helps
from loadlint.loading.environment import Environment
from loadlint.loading.plan import Launch
from loadlint.project.named_paths import unread_paths
from loadlint.project.project import Project
from loadlint.snapshot.base import Snapshot
from loadlint.snapshot.disk import read_file
from loadlint.snapshot.eager_paths import EagerPaths
from loadlint.snapshot.home import Home
from loadlint.snapshot.node import Node
from loadlint.snapshot.source import Source, SourceKind

if TYPE_CHECKING:
    from loadlint.compare.review import Review

PathLike = str | os.PathLike[str]
# A path to a config file, None for the project's own config, or False for no config.
ConfigChoice = PathLike | Literal[False] | None


@cache
def _eager_paths() -> EagerPaths:
    return EagerPaths(pattern for agent in all_agents() for pattern in agent.patterns)


def open_source(
    path: PathLike = ".",
    kind: SourceKind | None = None,
    revision: str | None = None,
    *,
    keep_shell_project: bool = False,
) -> Source:
    """Open a project's tree. Use it in a `with` statement, which ends its git processes."""
    return Source(
        _eager_paths(), os.fspath(path), kind, revision, keep_shell_project=keep_shell_project
    )


def project_folder(path: str) -> str:
    """Return the top of the project that holds a path. The path may be staged but not on disk."""
    source = open_source(path)
    return source.folder if source.in_git or os.path.lexists(path) else os.path.abspath(path)


def config_schema() -> dict[str, Any]:
    rules = all_rules()
    return schema(
        [rule.id for rule in rules],
        [rule.id for rule in rules if rule.security],
        {agent.name: agent.settings.options for agent in all_agents()},
    )


def _parse_config(file: Node) -> Config:
    if file.kind == "missing":
        return Config()
    if not file.is_file:
        raise LoadlintError(f"{file.path} is not a file inside the project")
    return parse(file, config_schema())


def _read_config(source: Source, given: ConfigChoice, tree: Snapshot) -> Config:
    """Read the config for the checked tree, or for its base."""
    if given is False:
        return Config()
    if given is None:
        usual = tree.look(FILE_NAME)
        return _parse_config(tree.look(OTHER_NAME) if usual.kind == "missing" else usual)
    try:
        path = source.project_path(os.fspath(given), must_exist=False)
    except LoadlintError:
        path = os.path.abspath(given)
    else:
        # A config that the repository tracks belongs to the tree, so a change may have edited it.
        if source.tree.look(path).kind not in ("missing", "unknown"):
            return _parse_config(tree.look(path))
    if not os.path.isfile(given):
        raise LoadlintError(f"no such config file: {os.fspath(given)}")
    return _parse_config(Node(path, "file", path, read_file(os.path.realpath(given))))


def open_project(
    source: Source, agents: Sequence[str], config: ConfigChoice, home: Home | None = None
) -> Project:
    known = [agent.name for agent in all_agents()]
    for name in agents:
        if name not in known:
            raise LoadlintError(f"unknown agent `{name}`; {suggest(name, known)}")
    settings = _read_config(source, config, source.tree)
    return Project(Environment(source.tree, settings, home), agents)


def check_source(
    source: Source,
    paths: Sequence[str],
    agents: Sequence[str],
    config: ConfigChoice,
    *,
    since: str | None = None,
    guard: bool = False,
    fail_on: FailOn | None = None,
    only_new: bool = False,
    with_notes: bool = True,
    unused_everywhere: Set[int] | None = None,
) -> Report:
    wanted = [source.project_path(path) for path in paths]
    project = open_project(source, agents, config)
    project.unused_everywhere = unused_everywhere
    unread = list(unread_paths(project, wanted, source.title))
    read_nothing = bool(wanted) and len(unread) == len(set(wanted))
    if read_nothing and (closed := [each for each in unread if each.may_hold_text]):
        raise LoadlintError(f"{closed[0].path} was not read: {closed[0].why}")
    bases = open_bases(source, since, partial(_read_config, source, config)) if since else []
    report = check(
        project,
        all_rules(),
        bases=bases,
        guard=guard,
        fail_on=fail_on,
        paths=wanted,
        only_new=only_new,
        with_notes=with_notes,
    )
    report = report._replace(findings=with_split_helps(project, report.rules, report.findings))
    read_nothing = read_nothing or not (project.candidates or project.scan_targets.files)
    return report._replace(source=source.title, unread=unread, read_nothing=read_nothing)


def review_source(
    source: Source, since: str, agents: Sequence[str], config: ConfigChoice
) -> tuple[Project, "Review"]:
    """Return the project, and what it changes for the agents since its merge base with `since`."""
    from loadlint.compare.orphans import dropped_agents, orphans
    from loadlint.compare.review import review

    base = _first_base(source, since, config)
    after = open_project(source, agents, config)
    # The config says what to assume about the agents, so the new one applies to both trees.
    found = review(after.with_tree(base.tree) if base.differs else after, after)
    if base.differs and after.config.agents:
        dropped = dropped_agents(Project(Environment(base.tree, base.config)), after)
        found = found._replace(dropped=dropped, orphans=list(orphans(after, dropped)))
    return after, found


def config_at(source: Source, revision: str, config: ConfigChoice) -> Config:
    return _first_base(source, revision, config).config


def _first_base(source: Source, revision: str, config: ConfigChoice) -> Base:
    return open_bases(source, revision, partial(_read_config, source, config))[0]


def launch_for(source: Source, folder: PathLike, touch: Sequence[PathLike]) -> Launch:
    place = source.tree.look(source.project_path(os.fspath(folder)))
    if place.kind != "folder":
        raise LoadlintError(f"{folder} is not a folder in {source.title}")
    paths = (source.project_path(os.fspath(path), must_exist=False) for path in touch)
    reads = map(source.tree.look, paths)
    return Launch(place.real, tuple(f"{r.path}/" if r.kind == "folder" else r.path for r in reads))
