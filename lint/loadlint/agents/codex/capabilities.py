"""What a project or a plugin lets Codex run or do."""

import re
from collections.abc import Iterator

from loadlint.agents.claude.capabilities import HOOK_FILE, PLUGIN
from loadlint.agents.codex import settings
from loadlint.loading.capabilities import readers
from loadlint.loading.capabilities.capability import Capability, CapabilityFile, Reader, Setting
from loadlint.text.content import Content
from loadlint.text.settings import Parsed, read_toml

ENDPOINT = readers.endpoint("recent releases ignore this in a project, but older ones obey it")
SWITCHES = """
    approval_policy sandbox_workspace_write permissions web_search features/hooks
    features/codex_hooks shell_environment_policy/*
""".split()
STRING = r""""(?:[^"\\]|\\.)*+"|'[^']*+'"""


def _providers(config: Setting) -> Iterator[Capability]:
    """A provider redirects nothing until `model_provider` chooses it."""
    for name, provider in config.at("model_providers").entries():
        for found in ENDPOINT(provider.at("base_url")):
            yield found if name == config.at("model_provider").text else found._replace(risk=None)


def _read_rules(content: Content) -> Parsed:
    """Find the calls of `prefix_rule` in a rules file, which is a program and is not run here."""
    text = re.sub(rf"({STRING})|#.*", r"\1", content.text)
    rules: dict[str, list[str]] = {}
    for call in re.findall(rf"prefix_rule\s*\(((?:{STRING}|[^()\"'])*+)", text):
        pattern = re.search(r"pattern\s*=\s*\[((?:[^][]|\[[^][]*\])*+)", call)
        decision = re.search(r"""decision\s*=\s*["'](\w+)""", call)
        words = re.sub(r"""["']""", "", " ".join((pattern[1] if pattern else call).split()))
        rules.setdefault(decision[1] if decision else "allow", []).append(words.strip(", "))
    return Parsed(rules)


CONFIG: dict[str, Reader] = {
    "": _providers,
    "hooks": readers.hooks,
    "notify": readers.program,
    "mcp_servers": readers.servers,
    "shell_environment_policy/set": readers.variables(),
    **dict.fromkeys(["openai_base_url", "chatgpt_base_url"], ENDPOINT),
    **dict.fromkeys(["plugins", "marketplaces"], readers.plugins),
    **dict.fromkeys(SWITCHES, readers.permissions()),
    # Without its sandbox, Codex has no reason to ask before a command.
    **dict.fromkeys(
        ["sandbox_mode", "default_permissions"], readers.permissions(r"\S+: :?danger-full-access")
    ),
}
SUBAGENT = {"mcp_servers": readers.servers, "sandbox_mode": readers.permissions()}
SET_UP = dict.fromkeys(["setup/script", "actions"], readers.commands)
CAPABILITIES = [
    CapabilityFile(settings.FILE, CONFIG, read_toml),
    CapabilityFile(".codex/hooks.json", {"hooks": readers.hooks}),
    CapabilityFile(".codex/rules/*.rules", {"": readers.permissions()}, _read_rules),
    CapabilityFile(".codex/agents/*.toml", SUBAGENT, read_toml, is_shared=True),
    CapabilityFile(".codex/environments/*.toml", SET_UP, read_toml),
    PLUGIN._replace(pattern=".codex-plugin/plugin.json", beside=[HOOK_FILE]),
]
