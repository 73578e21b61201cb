"""The settings that change which files Claude Code loads."""

from collections.abc import Iterator
from typing import NamedTuple

from loadlint.loading.environment import Environment, remembered
from loadlint.loading.files import Fault
from loadlint.snapshot.node import Node
from loadlint.text.patterns import Globs
from loadlint.text.settings import Parsed, error_span, read_json, strings

FILES = SHARED, LOCAL = (".claude/settings.json", ".claude/settings.local.json")
PLUGIN_KEYS = ("cc-plugin-agents-md@builtin", "agents-md@builtin")
DEFAULT_MODE = "claude-md-or-agents-md"
MODES = ("claude-md", DEFAULT_MODE, "claude-md-and-agents-md", "managed-only")


class ClaudeSettings(NamedTuple):
    mode: str
    excludes: Globs

    def excluded(self, absolute: str) -> bool:
        return bool(self.excludes.globs and self.excludes.matching(absolute.lstrip("/")))


def _mode(parsed: Parsed) -> str | None:
    modes = (parsed.get("pluginConfigs", key, "options", "instructionFiles") for key in PLUGIN_KEYS)
    return next((mode for mode in modes if mode in MODES), None)


def _can_match(pattern: str) -> bool:
    return pattern.startswith(("/", "**", "{")) or pattern[1:2] == ":"


def files_for(environment: Environment, folder: str) -> tuple[Node, ...]:
    """Return the project's settings that apply to a launch. The last one wins."""
    files = environment.present(folder, FILES)
    if (root := environment.git_root(folder)) not in (None, folder):
        files += environment.present(root or "", [LOCAL])
    return tuple(files)


def user_layers(environment: Environment) -> list[Parsed]:
    return [read_json(environment.look(path).content) for path in environment.home_path(SHARED)]


def settings_for(environment: Environment, folder: str) -> ClaudeSettings:
    return _merged(environment, files_for(environment, folder))


@remembered
def _merged(environment: Environment, files: tuple[Node, ...]) -> ClaudeSettings:
    user = user_layers(environment)
    layers = user + [read_json(file.content) for file in files]
    mode = next(filter(None, map(_mode, user)), DEFAULT_MODE)
    switches = [layer.get("enabledPlugins", key) for layer in layers for key in PLUGIN_KEYS]
    if next((switch for switch in reversed(switches) if switch is not None), True) is False:
        mode = "claude-md"
    patterns = (pattern for layer in layers for pattern in strings(layer.get("claudeMdExcludes")))
    globs = tuple(pattern.lstrip("/") for pattern in patterns if _can_match(pattern))
    return ClaudeSettings(mode, _indexed(environment, globs))


@remembered
def _indexed(environment: Environment, globs: tuple[str, ...]) -> Globs:
    """Return one object for equal globs, so that launches with them share their segments."""
    return Globs(globs)


def audit(environment: Environment, file: Node) -> Iterator[Fault]:
    parsed = read_json(file.content)
    if parsed.error and not file.content.blank:
        message = f"Claude Code cannot parse these settings: {parsed.error}"
        yield Fault(error_span(file.content, parsed), message, "make the file strict JSON")
    if _mode(parsed):
        yield Fault(
            "instructionFiles",
            "Claude Code ignores instructionFiles in a project's settings",
            "each user must set it in ~/.claude/settings.json; "
            "or add a CLAUDE.md that holds @AGENTS.md",
        )
    for pattern in strings(parsed.get("claudeMdExcludes")):
        if not _can_match(pattern):
            reason = "Claude Code matches claudeMdExcludes against absolute paths"
            remedy = f"write `**/{pattern.removeprefix('./')}`"
            yield Fault(pattern, f"`{pattern}` excludes nothing: {reason}", remedy)
