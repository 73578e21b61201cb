"""Codex's config layers, and the trust that decides which of them apply."""

import os
import posixpath
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from loadlint.loading.environment import Environment, remembered
from loadlint.loading.files import Fault, File
from loadlint.snapshot.node import Node
from loadlint.text.paths import downwards, join, locate, parent, upwards
from loadlint.text.settings import Parsed, error_span, read_toml, strings

FILE = ".codex/config.toml"
HOME_VARIABLE = "CODEX_HOME"
DEFAULT_BUDGET = 32_768
BUDGET, FALLBACKS = "project_doc_max_bytes", "project_doc_fallback_filenames"
MARKERS, BASE_FILE = "project_root_markers", "model_instructions_file"
OPTIONS = {
    "max-bytes": {
        "description": f"The value of {BUDGET} in each user's own config.",
        "type": "integer",
        "minimum": 0,
    },
    "fallback-names": {
        "description": f"The value of {FALLBACKS} in each user's own config.",
        "type": "array",
        "items": {"type": "string", "minLength": 1},
    },
    "trusted": {
        "description": f"False assumes no trust entry, so that a committed {FILE} is ignored.",
        "type": "boolean",
    },
}


class CodexSettings(NamedTuple):
    root: str = ""
    max_bytes: int = DEFAULT_BUDGET
    fallback_names: tuple[str, ...] = ()
    base_instructions: tuple[Node, ...] = ()
    untrusted: bool = False
    advice: str = ""
    assumptions: tuple[str, ...] = ()
    failure: str = ""


def _user_config(environment: Environment) -> list[Node]:
    return environment.home_files(FILE, HOME_VARIABLE)


def _user_settings(environment: Environment) -> Parsed:
    return next((read_toml(file.content) for file in _user_config(environment)), Parsed())


def layers_for(environment: Environment, folder: str) -> list[Node]:
    """Return the configs that apply to a launch. The last one wins."""
    own, root = _user_settings(environment), project_root(environment, folder, needs_head=True)
    return _user_config(environment) + [
        file
        for holder in downwards(root, folder)
        for file in environment.present(holder, [FILE])
        if file.is_file and _trust(environment, own, folder, holder, root) == "trusted"
    ]


def settings_for(environment: Environment, folder: str) -> CodexSettings:
    options = environment.options("codex")
    values = {
        BUDGET: options.get("max-bytes", DEFAULT_BUDGET),
        FALLBACKS: options.get("fallback-names"),
    }
    budget_from = "codex.max-bytes" if "max-bytes" in options else ""
    base: tuple[Node, ...] = ()
    for file in layers_for(environment, folder):
        parsed = read_toml(file.content)
        if fatal := parsed.error or next((text for _, text in _wrong_types(parsed)), None):
            return CodexSettings(failure=f"{environment.show(file.path)}: {fatal}")
        values |= parsed.table
        budget_from = environment.show(file.path) if BUDGET in parsed.table else budget_from
        if BASE_FILE in parsed.table:
            base = tuple(environment.look(path) for path in _base_file(file))
    advice = (
        f"Codex's budget of {values[BUDGET]:,} bytes comes from {budget_from}"
        if budget_from
        else f"{BUDGET} in {FILE} raises Codex's budget, "
        "but only for people who have marked the project trusted"
    )
    trust = _trust_assumption(environment)
    return CodexSettings(
        root=project_root(environment, folder),
        max_bytes=values[BUDGET],
        fallback_names=_usable_names(values[FALLBACKS]),
        base_instructions=tuple(file for file in base if file.is_file),
        untrusted=_trust(environment, _user_settings(environment), folder, folder) == "untrusted",
        advice=advice,
        assumptions=(advice, trust) if budget_from else (trust,),
    )


def _trust_assumption(environment: Environment) -> str:
    if environment.home:
        return "trust is as the user's config.toml says"
    if environment.options("codex").get("trusted", True):
        return f"the project is trusted, so {FILE} applies (codex.trusted)"
    return f"the project has no trust entry, so {FILE} is ignored (codex.trusted)"


def _usable_names(listed: object) -> tuple[str, ...]:
    names = (name.strip() for name in strings(listed))
    return tuple(name for name in names if name not in ("", ".", "..") and "/" not in name)


def _base_file(config: Node) -> list[str]:
    written = read_toml(config.content).get(BASE_FILE)
    if not isinstance(written, str):
        return []
    if os.path.isabs(config.path):
        return [posixpath.normpath(posixpath.join(parent(config.path), written))]
    return [path] if (path := locate(parent(config.path), written)) else []


def project_root(environment: Environment, folder: str, *, needs_head: bool = False) -> str:
    markers = strings(_user_settings(environment).table.get(MARKERS, ".git"))
    is_usual = markers == [".git"]
    for up in upwards((environment.git_root(folder) or "") if is_usual else folder):
        for marker in markers:
            if environment.look(join(up, marker)).exists and (
                marker != ".git" or not needs_head or _is_checkout(environment, up)
            ):
                return up
    return folder


@remembered
def _is_checkout(environment: Environment, folder: str) -> bool:
    git = environment.look(join(folder, ".git"))
    # A staged tree's .git is implied and holds nothing.
    implied = git.exists and not folder and not environment.children(".git")
    return git.is_file or implied or environment.look(join(folder, ".git/HEAD")).exists


def _trust(environment: Environment, user: Parsed, launch: str, *folders: str) -> Any:
    """Return the first trust entry among the folders, else that of the launch's repository."""
    if not environment.home:
        return "trusted" if environment.options("codex").get("trusted", True) else None
    places = [*map(environment.absolute, folders), *_main_checkout(environment, launch)]
    levels = (user.get("projects", place, "trust_level") for place in places)
    return next((level for level in levels if level), None)


def _main_checkout(environment: Environment, folder: str) -> Iterator[str]:
    root = next((up for up in upwards(folder) if _is_checkout(environment, up)), None)
    if root is not None:
        pointer = environment.look(join(root, ".git")).content.text.removeprefix("gitdir:").strip()
        git_dir = posixpath.normpath(posixpath.join(environment.absolute(root), pointer))
        is_worktree = pointer and parent(git_dir).endswith("/worktrees")
        yield parent(parent(parent(git_dir))) if is_worktree else environment.absolute(root)


def _wrong_types(parsed: Parsed) -> Iterator[tuple[str, str]]:
    budget = parsed.table.get(BUDGET, 0)
    if type(budget) is not int or budget < 0:
        yield BUDGET, f"{BUDGET} must be a whole number, 0 or more, without quotes"
    for key in (FALLBACKS, MARKERS):
        if (value := parsed.table.get(key, [])) != strings(value):
            yield key, f"{key} must be a list of strings"


def named_files(environment: Environment, configs: Sequence[Node]) -> Iterator[File]:
    yield from map(File, _usable_names(environment.options("codex").get("fallback-names")))
    for file in (*_user_config(environment), *configs):
        yield from map(File, _usable_names(read_toml(file.content).get(FALLBACKS)))
    for file in configs:
        yield from (File("/" + path) for path in _base_file(file))


def audit(environment: Environment, file: Node) -> Iterator[Fault]:
    parsed = read_toml(file.content)
    stops = "Codex refuses to start in a trusted project"
    personal = "each user must set it in ~/.codex/config.toml"
    if parsed.error:
        yield Fault(error_span(file.content, parsed), f"{stops}: {parsed.error}", "mend the TOML")
    for key, wrong in _wrong_types(parsed):
        yield Fault(key, f"{stops}: {wrong}", "correct the value")
    for table, key in _nested_keys(parsed.table):
        message = f"Codex ignores {key} because it stands under [{table}]"
        yield Fault(key, message, "move the key above the first [table] header")
    if MARKERS in parsed.table:
        yield Fault(MARKERS, f"Codex ignores {MARKERS} in a project's config", personal)
    if isinstance(projects := parsed.get("projects"), dict) and any(
        parsed.get("projects", path, "trust_level") for path in projects
    ):
        yield Fault("trust_level", "Codex ignores trust that a project grants to itself", personal)
    for name in strings(parsed.get(FALLBACKS)):
        if "/" in name or "*" in name:
            message = f"Codex never finds the fallback `{name}`: it takes plain file names only"
            remedy = "list a bare name, or link to the file from AGENTS.md's place"
            yield Fault(name, message, remedy)
    for path in _base_file(file):
        if environment.look(path).kind == "missing" and not environment.tree.ignores(path):
            message = f"{BASE_FILE} names {path}, which is missing"
            yield Fault(BASE_FILE, message, "write the path from .codex/")


def _nested_keys(settings: dict[str, Any]) -> Iterator[tuple[str, str]]:
    # Profiles are left alone: a user may select one on the command line.
    pending = [(name, value) for name, value in settings.items() if name != "profiles"]
    for name, table in pending:
        if isinstance(table, dict):
            yield from ((name, key) for key in (BUDGET, FALLBACKS, BASE_FILE) if key in table)
            pending += ((f"{name}.{key}", value) for key, value in table.items())
