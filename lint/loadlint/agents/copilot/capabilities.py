"""What a project lets Copilot run or do: the CLI, the cloud agent, and the agent in VS Code."""

from loadlint.agents.claude.capabilities import BORROWED, PLUGIN, PLUGIN_KEYS, SERVERS
from loadlint.loading.capabilities import readers
from loadlint.loading.capabilities.capability import CapabilityFile, code_in
from loadlint.text.keys import read_front_matter

SETTINGS = {
    "hooks": readers.hooks,
    **dict.fromkeys(["disableAllHooks", "deniedUrls", "disabledMcpServers"], readers.permissions()),
    **PLUGIN_KEYS,
}
SWITCHES = """
    chat.tools.terminal.enableAutoApprove chat.tools.terminal.ignoreDefaultAutoApproveRules
    chat.tools.urls.autoApprove chat.tools.edits.autoApprove chat.tools.eligibleForAutoApproval
    chat.tools.global.autoApprove chat.agent.sandbox.enabled chat.hookFilesLocations
    chat.useCustomAgentHooks
""".split()
EDITOR = {
    "chat.tools.terminal.autoApprove": readers.permissions(
        r"\S+\./\^?\.[*+]\$?/(?:\.approve)?: true"
    ),
    "chat.permissions.default": readers.permissions(r"\S+: (?:autoApprove|autopilot)"),
    "chat.tools.autoApprove": readers.permissions(
        r"\S+: true", "only older releases obey this key"
    ),
    **dict.fromkeys(SWITCHES, readers.permissions()),
}
SUBAGENT = {"tools": readers.tool_list, "mcp-servers": readers.servers, "hooks": readers.hooks}
CAPABILITIES = [
    CapabilityFile(".github/hooks/*.json", {"hooks": readers.hooks}),
    *(CapabilityFile(f".github/copilot/settings{end}.json", SETTINGS) for end in ("", ".local")),
    readers.server_file(".github/mcp.json"),
    readers.server_file(".vscode/mcp.json", "servers"),
    CapabilityFile(".github/lsp.json", {"": readers.hooks}),
    CapabilityFile(".vscode/settings.json", EDITOR, is_shared=True),
    CapabilityFile(".github/agents/*.md", SUBAGENT, read_front_matter, is_page=True),
    CapabilityFile(".github/prompts/*.prompt.md", SUBAGENT, read_front_matter, is_page=True),
    *code_in(".github/extensions", ".mjs", ".cjs", ".js"),
    CapabilityFile(".github/workflows/copilot-setup-steps.yml", code="hook"),
    PLUGIN._replace(pattern=".github/plugin/plugin.json"),
    SERVERS,
    *BORROWED,
]
