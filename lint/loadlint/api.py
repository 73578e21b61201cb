"""`check` and `context`, and the wiring that the commands share with them."""

import os
from collections.abc import Sequence
from functools import cache, partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

import loadlint_rules
from loadlint import checking
from loadlint import config as configs
from loadlint.agents import all_agents
from loadlint.checking import Report
from loadlint.config import Config
from loadlint.engine import Rule
from loadlint.model import FailOn, LoadlintError, Node
from loadlint.plan import Launch
from loadlint.project import Project
from loadlint.snapshot.base import Snapshot
from loadlint.snapshot.disk import read_file
from loadlint.snapshot.home import Home
from loadlint.snapshot.source import Source
from loadlint.world import World

if TYPE_CHECKING:
    from loadlint.views.context import Context

__all__ = ["LoadlintError", "check", "context"]

PathLike = str | os.PathLike[str]


def check(
    path: PathLike = ".",
    *,
    agents: Sequence[str] = (),
    config: PathLike | None = None,
    worktree: bool = False,
    rev: str | None = None,
    since: str | None = None,
) -> Report:
    """Lint the project that holds `path`, and keep the findings that touch `path`.

    Reads the staged tree unless told otherwise. Raises `LoadlintError` if it cannot run.
    """
    source = Source(os.fspath(path), "worktree" if worktree else None, rev)
    return check_source(source, [os.fspath(path)], agents, config, since=since)


def context(
    folder: PathLike = ".",
    *,
    agents: Sequence[str] = (),
    config: PathLike | None = None,
    touch: Sequence[PathLike] = (),
    home: PathLike | None = None,
) -> "list[Context]":
    """Return what each agent loads from the work tree when it is launched in `folder`."""
    source = Source(os.fspath(folder), "worktree", keep_shell_project=True)
    project = open_project(source, agents, config, Home(os.fspath(home)) if home else None)
    return contexts(source, project, os.fspath(folder), [os.fspath(path) for path in touch])


@cache
def all_rules() -> tuple[Rule, ...]:
    """Every module of the rules package is a rule, named after it and documented beside it."""
    folder = loadlint_rules.__path__[0]
    found = []
    for name in sorted(name[:-3] for name in os.listdir(folder) if name.endswith(".py")):
        if not name.startswith("_"):
            module = import_module(f"loadlint_rules.{name}")
            security = getattr(module, "SECURITY", False)
            rule = Rule(
                name.replace("_", "-"),
                module.SUMMARY,
                module.SEVERITY,
                module.check,
                partial(_page, os.path.join(folder, f"{name}.md")),
                security,
                security or getattr(module, "GUARDED", False),
            )
            found.append(rule)
    return tuple(found)


def _page(path: str) -> str:
    with open(path, encoding="utf-8") as file:
        return file.read()


def config_schema() -> dict[str, Any]:
    rules = all_rules()
    return configs.schema(
        [rule.id for rule in rules],
        [rule.id for rule in rules if rule.security],
        {agent.name: agent.options for agent in all_agents()},
    )


def _parse_config(file: Node) -> Config:
    if file.kind == "missing":
        return Config()
    if not file.is_file:
        raise LoadlintError(f"{file.path} is not a file inside the project")
    return configs.parse(file, config_schema())


def _read_config(source: Source, given: PathLike | None, tree: Snapshot) -> Config:
    """Read the config for the checked tree, or for its base."""
    if given is None:
        return _parse_config(tree.look(configs.FILE_NAME))
    try:
        path = source.project_path(os.fspath(given), must_exist=False)
    except LoadlintError:
        path = os.path.abspath(given)
    else:
        # A config that the repository tracks belongs to the tree, so a change may have edited it.
        if source.tree.look(path).kind != "missing":
            return _parse_config(tree.look(path))
    if not os.path.isfile(given):
        raise LoadlintError(f"no such config file: {os.fspath(given)}")
    return _parse_config(Node(path, "file", path, read_file(os.path.realpath(given))))


def open_project(
    source: Source, agents: Sequence[str], config: PathLike | None, home: Home | None = None
) -> Project:
    known = [agent.name for agent in all_agents()]
    for name in agents:
        if name not in known:
            from loadlint.validation import suggest

            raise LoadlintError(f"unknown agent `{name}`; {suggest(name, known)}")
    return Project(World(source.tree, _read_config(source, config, source.tree), home), agents)


def check_source(
    source: Source,
    paths: Sequence[str],
    agents: Sequence[str],
    config: PathLike | None,
    *,
    since: str | None = None,
    guard: bool = False,
    fail_on: FailOn | None = None,
) -> Report:
    wanted = [source.project_path(path) for path in paths]
    project = open_project(source, agents, config)
    read_config = partial(_read_config, source, config)
    base = checking.open_base(source, since, read_config) if since else None
    report = checking.check(
        project, all_rules(), base=base, guard=guard, fail_on=fail_on, paths=wanted
    )
    return report._replace(source=source.title)


def contexts(
    source: Source, project: Project, folder: str, touch: Sequence[str]
) -> "list[Context]":
    from loadlint.views.context import describe_all

    return describe_all(project, launch_for(source, folder, touch))


def launch_for(source: Source, folder: str, touch: Sequence[str]) -> Launch:
    place = source.tree.look(source.project_path(folder))
    if place.kind != "folder":
        raise LoadlintError(f"{folder} is not a folder in {source.title}")
    reads = (source.project_path(path) for path in touch)
    return Launch(
        place.real, tuple(p + "/" if source.tree.look(p).kind == "folder" else p for p in reads)
    )
