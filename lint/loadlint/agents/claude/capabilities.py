"""What a project, a skill or a plugin lets Claude Code run or do."""

import re
from collections.abc import Iterator

from loadlint.agents.claude import settings
from loadlint.agents.claude.front_matter import keys_of
from loadlint.agents.claude.marketplace import MARKETPLACE
from loadlint.agents.claude.plugin import MANIFEST
from loadlint.loading.capabilities import readers
from loadlint.loading.capabilities.capability import (
    Capability,
    CapabilityFile,
    Include,
    Reader,
    Setting,
    code_in,
)
from loadlint.loading.skills.skill import SKILL_FILE
from loadlint.text.content import Content
from loadlint.text.settings import Parsed

EVERY_COMMAND = r"(?:Bash|PowerShell)(?:\((?:\*+|:\*|\*:\*)\))?"
ENDPOINTS = r"ANTHROPIC_(?:\w+_)?BASE_URL"
HELPERS = """
    apiKeyHelper awsAuthRefresh awsCredentialExport gcpAuthRefresh otelHeadersHelper statusLine
    subagentStatusLine fileSuggestion
""".split()
SWITCHES = """
    permissions/* sandbox disableAllHooks disableSkillShellExecution enableAllProjectMcpServers
    enabledMcpjsonServers disabledMcpjsonServers skipDangerousModePermissionPrompt
""".split()
# The last two choices pass over code spans, in which a command is only text.
INLINE = r"```!((?s:.*?))```|(?<!\S)!`([^`]+)`|(?<!`)``[^`\n].*?``|(?<!`)`[^`\n]+`"
BYPASS = readers.permissions(
    r"\S+: bypassPermissions", "recent releases ignore this mode here, but older ones obey it"
)


def _front_matter(content: Content) -> Parsed:
    keys = keys_of(content)
    return Parsed(keys.table, keys.error or None)


def _allowed_tools(setting: Setting) -> Iterator[Capability]:
    for tool in readers.tool_list(setting):
        if re.fullmatch(EVERY_COMMAND, tool.detail):
            # Most authors write a bare `Bash` only to name the tools that the skill uses.
            caveat, is_bare = "this holds while it is in use", "(" not in tool.detail
            tool = tool._replace(risk="every-command", caveat=caveat, is_minor=is_bare)
        yield tool


SKILL = CapabilityFile(
    SKILL_FILE,
    {
        "allowed-tools": _allowed_tools,
        "disallowed-tools": readers.tool_list,
        "hooks": readers.hooks,
    },
    _front_matter,
    inline=INLINE,
    is_page=True,
)
SUBAGENT = CapabilityFile(
    ".claude/agents/**.md",
    {
        **dict.fromkeys(["tools", "disallowedTools"], readers.tool_list),
        "permissionMode": readers.permissions(),  # it gets no wider mode than the session has
        "hooks": readers.hooks,
        "mcpServers": readers.servers,
    },
    _front_matter,
    is_page=True,
)
PLUGIN_KEYS: dict[str, Reader] = dict.fromkeys(
    ["enabledPlugins", "extraKnownMarketplaces"], readers.plugins
)
SETTINGS = {
    "hooks": readers.hooks,
    "permissions/allow": readers.permissions(rf"\S+: {EVERY_COMMAND}"),
    "permissions/defaultMode": BYPASS,
    "env": readers.variables(ENDPOINTS),
    **dict.fromkeys(SWITCHES, readers.permissions()),
    **dict.fromkeys(HELPERS, readers.commands),
    **PLUGIN_KEYS,
}
SERVERS = readers.server_file(".mcp.json")


def _shipped(file: CapabilityFile, pattern: str = "") -> CapabilityFile:
    return file._replace(pattern=pattern or file.pattern, is_shipped=True)


def _pages(file: CapabilityFile) -> Reader:
    def read(setting: Setting) -> Iterator[Include]:
        for path in filter(None, (item.text for item in setting.items())):
            yield Include(_shipped(file, path if path.endswith(".md") else f"{path}/**.md"))

    return read


HOOK_FILE = CapabilityFile("hooks/hooks.json", {"": readers.hooks}, is_shipped=True)
PLUGIN_FILES = [
    HOOK_FILE,
    _shipped(HOOK_FILE, ".lsp.json"),
    _shipped(HOOK_FILE, "monitors/monitors.json"),
    _shipped(SERVERS),
    _shipped(SKILL, "commands/**.md"),
    _shipped(SUBAGENT, "agents/**.md"),
    *code_in("bin", kind="script"),  # the plugin puts these on the PATH
]
MANIFEST_KEYS = {
    **dict.fromkeys(
        ["hooks", "lspServers", "monitors", "experimental/monitors"],
        readers.inline_or_named(readers.hooks, HOOK_FILE),
    ),
    "mcpServers": readers.inline_or_named(readers.servers, _shipped(SERVERS)),
    "commands": _pages(SKILL),
    "agents": _pages(SUBAGENT),
    "dependencies": readers.plugins,
}


def _marketplace(setting: Setting) -> Iterator[Capability | Include]:
    for entry in setting.items():
        name, source = entry.at("name").text, entry.at("source")
        for plugin in readers.plugins(Setting({name: source.value}, entry.keys)):
            yield plugin._replace(commands=list(filter(None, [source.at("command").text])))
        yield from readers.plugins(Setting(entry.at("skills").value, (*entry.keys, name, "skills")))
        if source.text:
            yield from (Include(file, source.text) for file in PLUGIN_FILES)
        for key in ("hooks", "mcpServers", "lspServers", "commands", "agents"):
            for found in MANIFEST_KEYS[key](entry.at(key)):
                if isinstance(found, Include):
                    yield from [found._replace(folder=source.text)] if source.text else ()
                else:
                    yield found._replace(folder=source.text)


# Copilot and Cursor run the hooks in these files too.
BORROWED = [CapabilityFile(path, {"hooks": readers.hooks}) for path in settings.FILES]
PLUGIN = CapabilityFile(MANIFEST, MANIFEST_KEYS, beside=PLUGIN_FILES, is_shipped=True)
CAPABILITIES = [
    *(CapabilityFile(path, SETTINGS) for path in settings.FILES),
    PLUGIN,
    CapabilityFile(MARKETPLACE, {"plugins": _marketplace}, is_shipped=True),
    SERVERS,
    SKILL,
    SKILL._replace(pattern=".claude/commands/**.md"),
    SUBAGENT,
]
