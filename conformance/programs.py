"""Install each real agent, and capture the prompt that it sends for a case."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from conformance import mock_model
from conformance.cases import Case

TIMEOUT = 240


class Trial(NamedTuple):
    program: Path
    case: Case
    root: Path
    home: Path
    cache: Path  # where a program may unpack itself, once for all cases

    @property
    def reads(self) -> list[str]:
        return [str(self.root / path) for path in self.case.get("touch", [])]

    def run(self, *args: str, **variables: str) -> subprocess.CompletedProcess[bytes]:
        """Run the program with nothing of the caller's environment but PATH."""
        base = {"PATH": os.environ["PATH"], "HOME": str(self.home), "TMPDIR": str(self.cache)}
        return subprocess.run(
            [str(self.program), *args],
            cwd=self.root / self.case.get("cwd", "."),
            env=base | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=TIMEOUT,
            check=False,
        )


class Program(NamedTuple):
    package: str
    executable: str  # a glob below the install folder
    recordings: str
    capture: Callable[[Trial], str]  # returns "" when the agent refuses to start

    def install(self, folder: Path) -> Path:
        if not any(folder.glob(self.executable)):
            if "==" in self.package:
                subprocess.run([sys.executable, "-m", "venv", folder], check=True)
                command = [folder / "bin/pip", "install", "--quiet", self.package]
            else:
                quiet = ["--ignore-scripts", "--no-audit", "--no-fund"]
                command = ["npm", "install", "--prefix", folder, *quiet, self.package]
            subprocess.run(command, check=True)
        return min(folder.glob(self.executable), key=lambda path: len(str(path)))


def _last(prompts: list[str], trial: Trial) -> str:
    if prompts and len(prompts) != len(trial.reads) + 1:
        raise RuntimeError(f"{len(prompts)} turns for {len(trial.reads)} reads")
    return prompts[-1] if prompts else ""


def _codex(trial: Trial) -> str:
    off = "analytics.enabled feedback.enabled check_for_update_on_startup skills.bundled.enabled"
    off += " features.plugins features.apps features.shell_snapshot"
    flags = [part for key in off.split() for part in ("-c", f"{key}=false")]
    done = trial.run(*flags, "debug", "prompt-input", "hi")
    return "" if done.returncode else "\n".join(mock_model.strings(json.loads(done.stdout)))


def _claude(trial: Trial) -> str:
    off = ("DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC")
    with mock_model.serve(mock_model.ANTHROPIC, trial.reads) as (url, prompts):
        variables = dict.fromkeys(off, "1") | {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "dummy",
        }
        trial.run("-p", "hello", "--tools", "Read", "--allowedTools", "Read", **variables)
    return _last(prompts, trial)


def _gemini(trial: Trial) -> str:
    path, trust = trial.home / ".gemini/settings.json", trial.home / ".gemini/trustedFolders.json"
    path.parent.mkdir(exist_ok=True)
    settings = json.loads(path.read_text()) if path.exists() else {}
    settings.setdefault("security", {})["auth"] = {"selectedType": "gemini-api-key"}
    settings["privacy"] = {"usageStatisticsEnabled": False}
    settings["general"] = {"enableAutoUpdate": False, "enableAutoUpdateNotification": False}
    path.write_text(json.dumps(settings))
    flags = ["--skip-trust"] if trust.exists() else []
    if not flags:
        trust.write_text(json.dumps({str(trial.root): "TRUST_FOLDER"}))
    quiet = {"GEMINI_TELEMETRY_ENABLED": "false", "GEMINI_CLI_NO_RELAUNCH": "true"}
    with mock_model.serve(mock_model.GOOGLE, trial.reads) as (url, prompts):
        variables = quiet | {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "dummy"}
        trial.run("-p", "hello", "-m", "gemini-2.5-pro", *flags, **variables)
    return _last(prompts, trial)


def _copilot(trial: Trial) -> str:
    with mock_model.serve(mock_model.chat_completions("view", "path"), trial.reads) as (
        url,
        prompts,
    ):
        trial.run(
            *("-p", "hello", "--allow-all-tools"),
            XDG_CACHE_HOME=str(trial.cache),
            COPILOT_OFFLINE="true",
            COPILOT_AUTO_UPDATE="false",
            COPILOT_PROVIDER_BASE_URL=f"{url}/v1",
            COPILOT_PROVIDER_API_KEY="dummy",
            COPILOT_MODEL="gpt-4.1",
        )
    return _last(prompts, trial)


def _opencode(trial: Trial) -> str:
    off = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "AUTOCOMPACT")
    with mock_model.serve(mock_model.chat_completions("read", "filePath"), trial.reads) as (
        url,
        prompts,
    ):
        options = {"baseURL": f"{url}/v1", "apiKey": "dummy"}
        provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"mock": {}}}
        config = {
            "provider": {"mock": provider},
            "enabled_providers": ["mock"],
            "model": "mock/mock",
        }
        variables = {f"OPENCODE_DISABLE_{name}": "1" for name in off}
        variables["OPENCODE_CONFIG_CONTENT"] = json.dumps(
            config | {"share": "disabled", "snapshot": False}
        )
        trial.run("run", "--title", "case", "hi", **variables)
    return prompts[-1] if prompts else ""  # a refused read ends the session early


def _hermes(trial: Trial) -> str:
    done = trial.run("-I", str(Path(__file__).with_name("hermes_prompt.py")), *trial.reads)
    if done.returncode:
        raise RuntimeError(done.stderr.decode(errors="replace")[-500:])
    return str(json.loads(done.stdout))


PROGRAMS = {
    "hermes": Program("hermes-agent==0.19.0", "bin/python", "hermes-0.19", _hermes),
    "codex": Program("@openai/codex@0.177.3", "node_modules/.bin/codex", "codex", _codex),
    "claude": Program(
        "@anthropic-ai/claude-code@2.1.358",
        "node_modules/@anthropic-ai/claude-code-*/claude",
        "claude",
        _claude,
    ),
    "gemini": Program("@google/gemini-cli@0.72.0", "node_modules/.bin/gemini", "gemini", _gemini),
    "copilot": Program("@github/copilot@1.0.102", "node_modules/.bin/copilot", "copilot", _copilot),
    "opencode": Program(
        "opencode-ai@1.19.5", "node_modules/opencode-*/bin/opencode", "opencode", _opencode
    ),
}
