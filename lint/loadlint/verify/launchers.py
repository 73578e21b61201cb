"""How to start each real agent against the mock model, and which settings it may be shown."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

# These are filled in for each run.
URL, TRUSTED, FILE = "{{url}}", "{{root}}", "{{file}}"
V1 = f"{URL}/v1"
KEY = "dummy"
WINDOW = 1_000_000  # in tokens: so large that no agent compacts its conversation

Table = Mapping[str, Any]


class Launcher(NamedTuple):
    """The arguments and settings that start one agent. A dotted key names a nested setting."""

    arguments: tuple[str, ...]
    read: tuple[str, Table] | None = None  # the tool that reads a file, and its arguments
    variables: Mapping[str, str] = {}
    home: Mapping[str, Table] = {}  # files for the throwaway home; the first holds the settings
    trust: Mapping[str, Table] = {}  # what the home also holds once the user trusts a folder
    options: Mapping[str, str] = {}  # from a key in .loadlint.yaml to the user's own setting
    # The allow-list: the only project settings that `lint verify` copies.
    keys: tuple[str, ...] = ()
    pointers: tuple[str, ...] = ()  # also copied; each names a file, relative to its own folder
    needs_namespaces: bool = False  # it looks up other hosts, whatever the proxy variables say


def _on(*names: str, prefix: str = "") -> dict[str, str]:
    return {prefix + name: "1" for name in names}


def _like_opencode(prefix: str, **variables: str) -> Launcher:
    provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": V1, "apiKey": KEY}}
    config = {
        "provider": {"mock": {**provider, "models": {"mock": {}}}},
        "enabled_providers": ["mock"],
        "model": "mock/mock",
        "share": "disabled",
        "snapshot": False,
    }
    off = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "AUTOCOMPACT")
    variables |= _on(*off, prefix=f"{prefix}_DISABLE_")
    variables["npm_config_offline"] = "true"  # it installs a package into each config folder
    return Launcher(
        ("run", "--title", "case", "hi"),
        read=("read", {"filePath": FILE}),
        variables={f"{prefix}_CONFIG_CONTENT": json.dumps(config), **variables},
        keys=("instructions",),
    )


_GEMINI_QUIET = {
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
}
_CLAUDE_PLUGINS = ("agents-md@builtin", "cc-plugin-agents-md@builtin")

LAUNCHERS = {
    "hermes": Launcher(
        ("chat", "--quiet", "--toolsets", "file", "--query", "hi"),
        read=("read_file", {"path": FILE}),
        home={".hermes/config.yaml": {
            # A window this small gives the least cap, which is the one that loadlint assumes.
            "model": {"provider": "custom", "default": "mock", "base_url": V1, "api_key": KEY,
                      "context_length": 80_000},
            "compression": {"enabled": False},
            "security": {"tirith_enabled": False, "allow_lazy_installs": False},
        }},
        options={"max-chars": "context_file_max_chars", "context-window": "model.context_length"},
    ),
    "codex": Launcher(
        ("exec", "--skip-git-repo-check", "--ephemeral", "hi"),
        variables={"MOCK_KEY": KEY},
        home={".codex/config.toml": {
            "model_provider": "mock",
            "model_providers": {"mock": {
                "name": "mock", "base_url": V1, "wire_api": "responses", "env_key": "MOCK_KEY",
            }},
            "model_context_window": WINDOW,
            "check_for_update_on_startup": False,
            "analytics": {"enabled": False},
            "feedback": {"enabled": False},
            "skills": {"bundled": {"enabled": False}},
            "features": {"plugins": False, "apps": False, "shell_snapshot": False},
        }},
        trust={".codex/config.toml": {"projects": {TRUSTED: {"trust_level": "trusted"}}}},
        options={"max-bytes": "project_doc_max_bytes",
                 "fallback-names": "project_doc_fallback_filenames"},
        keys=("project_doc_max_bytes", "project_doc_fallback_filenames"),
        pointers=("model_instructions_file",),
    ),
    "claude": Launcher(
        ("-p", "hi", "--strict-mcp-config", "--tools", "Read", "--allowedTools", "Read"),
        read=("Read", {"file_path": FILE}),
        variables={"ANTHROPIC_BASE_URL": URL, "ANTHROPIC_API_KEY": KEY}
        | _on("DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER")
        | _on("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"),
        keys=("claudeMdExcludes", *(f"enabledPlugins.{name}" for name in _CLAUDE_PLUGINS)),
    ),
    "gemini": Launcher(
        ("-p", "hi", "-m", "gemini-2.5-pro", "--skip-trust"),
        read=("read_file", {"file_path": FILE}),
        variables={"GOOGLE_GEMINI_BASE_URL": URL, "GEMINI_API_KEY": KEY,
                   "GEMINI_TELEMETRY_ENABLED": "false", "GEMINI_CLI_NO_RELAUNCH": "true"},
        home={".gemini/settings.json": {
            "security": {"auth": {"selectedType": "gemini-api-key"}}, **_GEMINI_QUIET,
        }},
        trust={".gemini/trustedFolders.json": {TRUSTED: "TRUST_FOLDER"}},
        keys=("context.fileName", "context.importFormat"),
    ),
    "copilot": Launcher(
        ("-p", "hi", "--allow-all-tools"),
        read=("view", {"path": FILE}),
        variables={"COPILOT_PROVIDER_BASE_URL": V1, "COPILOT_PROVIDER_API_KEY": KEY,
                   "COPILOT_MODEL": "gpt-4.1", "COPILOT_OFFLINE": "true",
                   "COPILOT_AUTO_UPDATE": "false",
                   "COPILOT_PROVIDER_MAX_PROMPT_TOKENS": str(WINDOW)},
    ),
    "opencode": _like_opencode("OPENCODE"),
    "cline": Launcher(
        ("say hi",),
        read=("read_files", {"files": [{"path": FILE}]}),
        variables=_on("CLINE_NO_AUTO_UPDATE"),
        needs_namespaces=True,
        home={".cline/data/settings/providers.json": {
            "version": 1,
            "lastUsedProvider": "openai-compatible",
            "providers": {"openai-compatible": {
                "settings": {"provider": "openai-compatible", "apiKey": KEY, "model": "mock",
                             "baseUrl": V1, "contextWindow": WINDOW},
                "updatedAt": "2026-01-01T00:00:00.000Z",
                "tokenSource": "manual",
            }},
        }},
    ),
    "continue": Launcher(
        ("-p", "hi"),
        read=("Read", {"filepath": FILE}),
        variables={"CONTINUE_METRICS_ENABLED": "0"},
        needs_namespaces=True,
        home={".continue/config.yaml": {
            "name": "mock", "version": "1.0.0", "schema": "v1",
            "models": [{"name": "mock", "provider": "openai", "model": "mock", "apiBase": V1,
                        "apiKey": KEY, "defaultCompletionOptions": {"contextLength": WINDOW}}],
        }},
    ),
    "kilo": _like_opencode(
        "KILO", KILO_TELEMETRY_LEVEL="off", KILO_NO_DAEMON="1",
        **_on("CODEBASE_INDEXING", "PRESENCE", "SESSION_INGEST", "FFF", prefix="KILO_DISABLE_"),
    ),
    "kimi": Launcher(
        ("-p", "hi"),
        read=("Read", {"path": FILE}),
        home={".kimi-code/config.toml": {
            "default_model": "mock",
            "telemetry": False,
            "providers": {"mock": {"type": "openai", "base_url": V1, "api_key": KEY}},
            "models": {"mock": {"provider": "mock", "model": "mock", "max_context_size": WINDOW}},
        }},
    ),
    "pi": Launcher(
        ("--provider", "mock", "--model", "mock", "-p", "hi"),
        read=("read", {"path": FILE}),
        variables=_on("PI_OFFLINE"),
        home={".pi/agent/models.json": {"providers": {"mock": {
            "baseUrl": V1, "api": "openai-completions", "apiKey": KEY,
            "models": [{"id": "mock", "contextWindow": WINDOW}],
        }}}},
        trust={".pi/agent/trust.json": {TRUSTED: True}},
    ),
    "qwen": Launcher(
        ("--auth-type", "openai", "-p", "hi"),
        read=("read_file", {"file_path": FILE}),
        variables={"OPENAI_BASE_URL": V1, "OPENAI_API_KEY": KEY, "OPENAI_MODEL": "mock"},
        home={".qwen/settings.json": {
            "model": {"generationConfig": {"contextWindowSize": WINDOW}}, **_GEMINI_QUIET,
        }},
        keys=("context.fileName",),
    ),
    "vibe": Launcher(
        ("-p", "hi"),
        read=("read_file", {"path": FILE}),
        variables={"MOCK_KEY": KEY},
        home={".vibe/config.toml": {
            "active_model": "mock",
            "enable_telemetry": False,
            "enable_update_checks": False,
            "providers": [{"name": "mock", "api_base": V1, "api_key_env_var": "MOCK_KEY"}],
            "models": [{"name": "mock", "provider": "mock", "alias": "mock",
                        "auto_compact_threshold": WINDOW}],
        }},
        trust={".vibe/trusted_folders.toml": {"trusted": [TRUSTED], "untrusted": []}},
        keys=("include_project_context",),
    ),
}  # fmt: skip
