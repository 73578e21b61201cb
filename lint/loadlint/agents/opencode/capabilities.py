"""What a project lets OpenCode run or do. Kilo Code is built on it."""

from collections.abc import Iterator, Sequence

from loadlint.loading.capabilities import readers
from loadlint.loading.capabilities.capability import (
    Capability,
    CapabilityFile,
    Reader,
    Setting,
    code_in,
)
from loadlint.text.addresses import host_of
from loadlint.text.keys import read_front_matter

RULES = readers.permissions()
ENDPOINT = readers.endpoint()
OWN_ENDPOINTS = ("anthropic", "openai", "google", "mistral")


def _permissions(setting: Setting) -> Iterator[Capability]:
    """A rule for `bash` replaces the one for every tool."""
    tool = r"\.bash(?:\.\*)?" if setting.at("bash").value else r"(?:\.\*)?"
    return readers.permissions(rf"permission{tool}: allow")(setting)


def _providers(config: Setting) -> Iterator[Capability]:
    """A provider of the project's own redirects nothing until `model` chooses it."""
    chosen = config.at("model").text.partition("/")[0]
    for name, provider in config.at("provider").entries():
        for address in (provider.at("options").at("baseURL"), provider.at("api")):
            is_usual = name in host_of(address.text) and not provider.at("npm").text
            redirects = name in OWN_ENDPOINTS or (name == chosen and not is_usual)
            yield from (
                each if redirects else each._replace(risk=None) for each in ENDPOINT(address)
            )


CONFIG: dict[str, Reader] = {
    "": _providers,
    "mcp": readers.servers,
    "permission": _permissions,
    **dict.fromkeys(["tools", "permissions", "agent/*/permission", "agent/*/tools"], RULES),
    **dict.fromkeys(["plugin", "provider/*/npm"], readers.plugins),
    **dict.fromkeys(["formatter", "lsp"], readers.hooks),
}
SUBAGENT = {"permission": RULES, "tools": readers.tool_list}


def files_of(configs: Sequence[str], folder: str) -> list[CapabilityFile]:
    found = [CapabilityFile(path, CONFIG) for path in configs]
    for plural in ("", "s"):
        for kind in ("plugin", "tool"):
            found += code_in(f"{folder}/{kind}{plural}", ".js", ".ts")
        for kind in ("agent", "mode"):
            pattern = f"{folder}/{kind}{plural}/**.md"
            found.append(CapabilityFile(pattern, SUBAGENT, read_front_matter, is_page=True))
        pattern = f"{folder}/command{plural}/**.md"
        found.append(CapabilityFile(pattern, inline=r"!`([^`]+)`", is_page=True))
    return found
