"""Readers for the shapes of settings that many agents share. They take any shape without error."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from loadlint.loading.capabilities.capability import (
    LONGEST_KEY,
    Capability,
    CapabilityFile,
    Include,
    Reader,
    Setting,
)
from loadlint.text.addresses import host_of
from loadlint.text.shell import quoted

PlainReader = Callable[[Setting], Iterator[Capability]]
# The keys under which the agents expect a command, for all systems or for one.
COMMAND_KEYS = (
    *("command", "bash", "powershell", "exec", "linux", "osx", "windows"),
    *("commandWindows", "command_windows", "headersHelper", "http_headers_helper"),
)
URL_KEYS = ("url", "httpUrl", "serverUrl")
HIDDEN_KEYS = ("env", "environment", "headers", "http_headers", "env_http_headers")
SHOWN_KEYS = (
    *("enabled", "disabled", "trust", "alwaysAllow", "autoApprove", "sandboxEnabled", "envFile"),
    *("default_tools_approval_mode", "if", "server", "tool", "env_vars"),
    "bearer_token_env_var",
)
GROUP_KEYS = ("matcher", "match", "event", "trigger", "when", "enabled", "sequential")
WRAPPERS = ("hooks", "action", "then")
MAKERS = r"(?:.+\.)?(?:anthropic\.com|openai\.com|chatgpt\.com|googleapis\.com|mistral\.ai)"


def _command_lines(table: Setting) -> list[str]:
    arguments = [quoted(each.text) for each in table.at("args").items()]
    lines = []
    for command in map(table.at, COMMAND_KEYS):
        words = [command.text] if command.text else [quoted(each.text) for each in command.items()]
        if any(words):
            is_main = command.keys[-1] in ("command", "exec")
            lines.append(" ".join(words + arguments if is_main else words))
    return list(dict.fromkeys(lines))


def _described(table: Setting) -> str:
    """Say what a hook or a server runs or calls. Variables and headers are only named."""
    targets = [*_command_lines(table), *(table.at(key).text for key in URL_KEYS)]
    if prompt := table.at("prompt").text:
        targets.append(f"tells the model: {prompt}")
    notes = [f"{key}: {', '.join(dict(table.at(key).entries()))}" for key in HIDDEN_KEYS]
    notes += (
        f"{key}: {', '.join(each.text for each in table.at(key).items())}" for key in SHOWN_KEYS
    )
    shown = "; ".join(note for note in notes if not note.endswith(": ") and note != "enabled: true")
    return f"{', or '.join(filter(None, targets))} {f'({shown})' if shown else ''}".strip()


def _place(table: Setting) -> tuple[str, ...]:
    words = (table.at(key).text for key in (*COMMAND_KEYS, *URL_KEYS, "prompt"))
    return (*table.keys, next(filter(None, words), ""))


def hooks(setting: Setting, outer: Mapping[str, Any] | None = None) -> Iterator[Capability]:
    """Read hooks, however they are grouped. A hook inherits its group's keys, such as a matcher."""
    for table in setting.items():
        if not isinstance(table.value, dict):
            continue
        has_action = any(map(table.value.get, (*COMMAND_KEYS, *URL_KEYS, "prompt", "tool")))
        if has_action and _described(table):
            yield _hook(table._replace(value={**(outer or {}), **table.value}))
            continue
        own = {key: table.value[key] for key in GROUP_KEYS if key in table.value}
        for _, inner in table.entries():
            yield from hooks(inner, {**(outer or {}), **own})


def _hook(table: Setting) -> Capability:
    named = [table.at(key).text for key in ("event", "trigger")]
    named += [table.at("when").at("type").text, table.at("type").text, table.at("name").text]
    event = Setting(None, tuple(key for key in table.keys if key not in WRAPPERS)).name
    label = event or next(filter(None, named), "hook")
    if matcher := table.at("matcher").text or table.at("match").text:
        label += f" on {matcher[:LONGEST_KEY]}"
    commands, folder = _command_lines(table), table.at("cwd").text
    detail = _described(table)
    return Capability("hook", label, detail, table.value, _place(table), False, commands, folder)


def commands(setting: Setting) -> Iterator[Capability]:
    """Read a command, or a list of them, that the agent runs by itself. Each counts as a hook."""
    for each in setting.items():
        if isinstance(each.value, str) and each.value:
            place = (*each.keys, each.value)
            yield Capability("hook", each.name, each.value, each.value, place, False, [each.value])
        yield from hooks(each)


def program(setting: Setting) -> Iterator[Capability]:
    """Read a list that holds one program and its arguments."""
    return commands(setting._replace(value=" ".join(quoted(each.text) for each in setting.items())))


def servers(setting: Setting) -> Iterator[Capability]:
    """Read MCP servers: a table of them, or a list of such tables, of servers or of names."""
    for item in setting.items():
        if name := item.text or item.at("name").text:
            yield _server(name, item._replace(keys=(*item.keys, name)))
        else:
            tables = (entry for entry in item.entries() if isinstance(entry[1].value, dict))
            yield from (_server(name, table) for name, table in tables)


def _server(name: str, table: Setting) -> Capability:
    lines, folder = _command_lines(table), table.at("cwd").text
    return Capability(
        "mcp-server", name, _described(table), table.value, table.keys, False, lines, folder
    )


def server_file(pattern: str, key: str = "mcpServers") -> CapabilityFile:
    """Declare a file of MCP servers. They may also stand at its top, without the key."""
    other_key = "servers" if key == "mcpServers" else "mcpServers"

    def read(file: Setting) -> Iterator[Capability]:
        if file.at(key).value is not None:
            return servers(file.at(key))
        # Editors differ in the key. A table of tables under another one's is not itself a server.
        inner = [table.value for _, table in file.at(other_key).entries()]
        is_wrapped = inner and all(isinstance(each, dict) for each in inner)
        is_wrapped = is_wrapped and len(list(file.entries())) == 1
        return servers(file.at(other_key) if is_wrapped else file)

    return CapabilityFile(pattern, {"": read})


def _leaves(setting: Setting, is_item: bool = False) -> Iterator[tuple[Setting, bool]]:
    """Yield each single value below a setting, and whether it stands in a list."""
    if isinstance(setting.value, list):
        yield from (leaf for item in setting.items() for leaf in _leaves(item, True))
    elif isinstance(setting.value, dict):
        yield from (leaf for _, inner in setting.entries() for leaf in _leaves(inner, is_item))
    elif setting.text:
        yield setting, is_item


def permissions(every_command: str = "(?!)", caveat: str = "") -> PlainReader:
    """Return a reader of rules and modes. The pattern tests `key: value` for the widest grant."""

    def read(setting: Setting) -> Iterator[Capability]:
        for leaf, is_item in _leaves(setting):
            place = (*leaf.keys, leaf.text)
            found = Capability("permission", leaf.name, leaf.text, leaf.text, place, is_item)
            is_widest = re.fullmatch(every_command, f"{leaf.name}: {leaf.text}")
            yield found._replace(risk="every-command", caveat=caveat) if is_widest else found

    return read


def tool_list(setting: Setting) -> Iterator[Capability]:
    """Read the tools in front matter: a list, or words with commas or spaces between."""
    for leaf, is_item in _leaves(setting):
        is_listed = leaf.keys == setting.keys
        tools = re.findall(r"[^\s,(]+(?:\((?:[^()]|\([^()]*\))*+\)?)?", leaf.text)
        for tool in tools if is_listed and not is_item else [leaf.text]:
            yield Capability("permission", leaf.name, tool, tool, leaf.keys, is_listed)


def plugins(setting: Setting) -> Iterator[Capability]:
    """Read a list of plugins, or a table of plugins or of their sources."""
    for name, each in setting.entries():
        detail = " ".join(leaf.text for leaf, _ in _leaves(each) if _is_about_source(leaf, each))
        yield Capability("plugin", each.name, detail, each.value, (*setting.keys, name))
    for item in () if isinstance(setting.value, dict) else setting.items():
        if name := next((leaf.text for leaf, _ in _leaves(item)), ""):
            yield Capability("plugin", item.name, name, item.value, (*item.keys, name), True)


def _is_about_source(leaf: Setting, plugin: Setting) -> bool:
    """A plugin's own options may hold a credential, so only these keys are shown."""
    known = ("source", "repo", "url", "path", "ref", "sha", "package", "version", "command")
    return leaf.keys == plugin.keys or leaf.keys[-1] in known


def is_redirected(url: str) -> bool:
    """Return True if an address is written out, and is not that of a model's own maker."""
    host = host_of(url)
    return bool(host) and not re.fullmatch(MAKERS, host)


def variables(endpoints: str = "(?!)") -> Reader:
    """Return a reader of environment variables. The pattern names those that set the endpoint."""

    def read(setting: Setting) -> Iterator[Capability]:
        for name, each in setting.entries():
            redirects = re.fullmatch(endpoints, name) and is_redirected(each.text)
            found = Capability("environment", name, "", each.value, each.keys)
            yield found._replace(risk="endpoint") if redirects else found

    return read


def endpoint(caveat: str = "") -> PlainReader:
    """Return a reader of a key that holds the model's address."""

    def read(setting: Setting) -> Iterator[Capability]:
        for each, _ in _leaves(setting):
            found = Capability("environment", each.name, "", each.value, each.keys, caveat=caveat)
            yield found._replace(risk="endpoint") if is_redirected(each.text) else found

    return read


def inline_or_named(reader: Reader, file: CapabilityFile) -> Reader:
    """Return a reader of a manifest's key, which holds settings or names a file that does."""

    def read(setting: Setting) -> Iterator[Capability | Include]:
        for item in setting.items():
            if item.text:
                yield Include(file._replace(pattern=item.text))
            else:
                yield from reader(item)

    return read
