"""Talk to the GitHub Actions runner: read its variables, and write outputs and annotations."""

import os
import sys
from typing import Literal

from loadlint.report.findings.github import workflow_command


def variable(name: str) -> str:
    return os.environ.get(name, "")


def set_output(name: str, value: object) -> None:
    with open(os.environ["GITHUB_OUTPUT"], "a", encoding="utf-8", newline="") as file:
        file.write(f"{name}={value}\n")


def annotate(level: Literal["error", "warning", "notice"], message: str) -> None:
    command = workflow_command(level, {"title": "loadlint"}, [message])
    sys.stdout.buffer.write(f"{command}\n".encode())
    sys.stdout.buffer.flush()
