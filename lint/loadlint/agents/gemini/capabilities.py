"""What a project or an extension lets Gemini CLI run or do. Qwen Code began as a copy of it."""

from loadlint.agents.claude.capabilities import HOOK_FILE
from loadlint.loading.capabilities import readers
from loadlint.loading.capabilities.capability import CapabilityFile, Reader
from loadlint.text.keys import read_front_matter
from loadlint.text.settings import read_dotenv, read_toml

ENDPOINTS = r"GOOGLE_(?:GEMINI|VERTEX)_BASE_URL|CODE_ASSIST_ENDPOINT"
EVERY_COMMAND = r"\S+: (?:run_shell_command|ShellTool)(?:\(\*?\))?"
HELPERS = ["tools/discoveryCommand", "tools/callCommand", "mcp/serverCommand"]
SWITCHES = """
    tools/exclude tools/confirmationRequired tools/sandbox tools/sandboxAllowedPaths
    tools/sandboxNetworkAccess tools/autoAccept general/defaultApprovalMode hooksConfig mcp/allowed
    mcp/excluded mcp/autoAllowInHeadless policyPaths adminPolicyPaths security/folderTrust
    context/includeDirectories
""".split()
SETTINGS: dict[str, Reader] = {
    "hooks": readers.hooks,
    "mcpServers": readers.servers,
    **dict.fromkeys(["tools/allowed", "tools/core"], readers.permissions(EVERY_COMMAND)),
    **dict.fromkeys(HELPERS, readers.commands),
    **dict.fromkeys(SWITCHES, readers.permissions()),
}
SUBAGENT = {"tools": readers.tool_list, "mcp_servers": readers.servers}
INLINE = r"!\{((?:[^{}]|\{\{?[^{}]*+\}\}?)*+)\}"


def files_of(name: str, settings: dict[str, Reader], endpoints: str) -> list[CapabilityFile]:
    variables = {"": readers.variables(endpoints)}
    command = CapabilityFile("commands/**.toml", {}, read_toml, inline=INLINE, is_shared=True)
    return [
        CapabilityFile(f".{name}/settings.json", settings),
        CapabilityFile(f".{name}/.env", variables, read_dotenv),
        CapabilityFile(".env", variables, read_dotenv, needs_sign=True),
        command._replace(pattern=f".{name}/{command.pattern}"),
        CapabilityFile(f".{name}/agents/*.md", SUBAGENT, read_front_matter, is_page=True),
        CapabilityFile(
            f"{name}-extension.json",
            {"mcpServers": readers.servers},
            beside=[HOOK_FILE, command],
            is_shipped=True,
        ),
    ]


CAPABILITIES = files_of("gemini", SETTINGS, ENDPOINTS)
