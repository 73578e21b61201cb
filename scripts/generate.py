"""Rewrite the parts of the docs that come from the product itself: `make docs`."""

import contextlib
import io
import json
import os
import re
import shlex
import subprocess
import sys
import termios
from pathlib import Path

from rich.console import Console
from rich.text import Text

from loadlint.agents import all_agents
from loadlint.checker.registry import all_rules
from loadlint.text.paths import upwards
from loadlint.workspace import config_schema
from scripts.demo import inside_example

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/**/*.md"))]
PICTURE = ROOT / "docs/demo.svg"
COLUMNS = 90
# rich's own frame loads a font from the web.
FRAME = """\
<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg">
<style>
.{unique_id}-matrix {{ font-family: monospace; font-size: {char_height}px }}
{styles}
</style>
<defs>{lines}</defs>
{chrome}
<g transform="translate({terminal_x}, {terminal_y})" class="{unique_id}-matrix">{matrix}</g>
</svg>
"""


def on_terminal(command: str, *, colour: bool = False) -> str:
    """Return what a `lint` command shows in the demo's repository."""
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (50, COLUMNS))
    variables = {"PATH": os.environ["PATH"], "TERM": "xterm" if colour else "dumb"}
    arguments = [sys.executable, "-m", "loadlint", *shlex.split(command)[1:]]
    shown = b""
    with inside_example(), subprocess.Popen(arguments, stdout=theirs, env=variables):
        os.close(theirs)
        with contextlib.suppress(OSError):  # Linux ends a terminal's output with an error
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    return shown.decode().replace("\r\n", "\n")


def picture() -> str:
    console = Console(record=True, width=COLUMNS, file=io.StringIO())
    console.print(Text.from_ansi("$ lint\n" + on_terminal("lint", colour=True).rstrip()))
    return console.export_svg(title="", code_format=FRAME, unique_id="demo")


def rule_table() -> str:
    rows = (
        f"| [{rule.id}](../rules/loadlint_rules/{rule.id.replace('-', '_')}.md) "
        f"| {rule.severity or 'off'} | {rule.summary} |\n"
        for rule in all_rules()
    )
    return "| Rule | Default | Finds |\n| --- | --- | --- |\n" + "".join(rows)


def agent_table() -> str:
    rows = ["Agent | `--agent` | Version | Evidence | In use with", " | ".join(["---"] * 5)]
    for agent in all_agents():
        (page,) = ROOT.glob(f"docs/agents/{agent.name}*.md")
        recordings = ROOT.glob(f"conformance/recordings/{agent.name}*.jsonl")
        count = sum(len(file.read_bytes().splitlines()) for file in recordings)
        signs = sorted(s for s in agent.signs if not set(upwards(s)[1:]) & set(agent.signs))
        cells = (
            f"[{agent.title}](agents/{page.name})",
            f"`{agent.name}`",
            agent.evidence.version,
            f"{count} recordings" if agent.evidence.verified else "not run",
            ", ".join(f"`{sign}`" for sign in signs) + ("; else assumed" if agent.assumed else ""),
        )
        rows.append(" | ".join(cells))
    return "".join(f"| {row} |\n" for row in rows)


def texts() -> dict[Path, str]:
    found = {ROOT / "docs/loadlint.schema.json": json.dumps(config_schema(), indent=2) + "\n"}
    agents = agent_table()
    for page in PAGES:
        text = re.sub(r"(?m)^\| Rule \| Default .*\n(?:\|.*\n)*", rule_table(), page.read_text())
        text = re.sub(r"(?m)^\| Agent \| `--agent` .*\n(?:\|.*\n)*", agents, text)
        found[page] = re.sub(
            r"(?ms)^(```console\n\$ (lint[^\n]*)\n).*?^```",
            lambda block: f"{block[1]}{on_terminal(block[2])}```",
            text,
        )
    return found


if __name__ == "__main__":
    for path, text in (texts() | {PICTURE: picture()}).items():
        path.write_text(text)
