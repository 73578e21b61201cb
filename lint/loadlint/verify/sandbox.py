"""Runs one real agent apart from the user's files and variables. `inside.py` is the child."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from loadlint.errors import LoadlintError

# When the first process of these namespaces ends, the kernel ends all the others.
NAMESPACES = ("--user", "--map-root-user", "--net", "--pid", "--fork", "--mount-proc")
ENTRY = "import sys; sys.path[:] = sys.argv[1:]; import loadlint.verify.inside as i; i.main()"


class Program(NamedTuple):
    agent: str
    path: str
    search_path: str
    seconds: float  # the time limit of each run


class Visit(NamedTuple):
    """The options for one run of an agent."""

    folder: str = "."
    reads: Sequence[str] = ()
    trusted: str | None = "."  # the folder that the user has trusted
    options: Mapping[str, Any] = {}  # the agent's keys in .loadlint.yaml
    arguments: Sequence[str] = ()  # in place of the launcher's


class ProcessResult(NamedTuple):
    prompt: str  # the text of the last request
    finished: bool  # the conversation came to its end
    status: int | None  # None for a program that had to be stopped
    output: str

    @property
    def trouble(self) -> str:
        """Say why the conversation did not finish."""
        if self.status is None:
            return "it did not finish within the time limit"
        last_words = " ".join(self.output.split())[-200:]
        return f"it ended early, with code {self.status}" + (last_words and f": {last_words}")


@cache
def isolation(search_path: str) -> list[str]:
    """Return the command prefix that isolates a program, or [] if the system forbids namespaces."""
    unshare = shutil.which("unshare", path=search_path)
    if not unshare:
        return []
    probe = [unshare, *NAMESPACES, sys.executable, "-I", "-S", "-c", ""]
    done = subprocess.run(probe, cwd="/", env={}, capture_output=True, check=False)
    return [] if done.returncode else [unshare, *NAMESPACES]


def version_of(program: Program) -> str:
    with tempfile.TemporaryDirectory(prefix="loadlint-") as folder:
        Path(folder, "repo").mkdir()
        outcome = run(program, Path(folder).resolve(), Visit(arguments=["--version"]))
    number = re.search(r"\d+\.\d+\.\d+", outcome.output)
    if outcome.status != 0 or not number:
        raise LoadlintError(f"it did not tell its version; {outcome.trouble}")
    return number[0]


def run(program: Program, scratch: Path, visit: Visit) -> ProcessResult:
    """Run the agent once. It starts below `scratch/repo`, and its home is `scratch/home`."""
    for name in ("home", "tmp"):
        (scratch / name).mkdir(exist_ok=True)
    prefix = isolation(program.search_path)
    job = [program, visit, str(Path.home()) if prefix else None]
    modules = [folder for folder in sys.path if os.path.isabs(folder)]
    # Leaving the block closes the helper's input and waits. The helper then ends the agent.
    # Its own session keeps Ctrl-C from killing it before that.
    with subprocess.Popen(
        [*prefix, sys.executable, "-I", "-c", ENTRY, *modules],
        cwd=scratch,
        env={},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as helper:
        assert helper.stdin and helper.stdout
        try:
            helper.stdin.write(json.dumps(job).encode() + b"\n")
            helper.stdin.flush()
            lines = helper.stdout.read().decode(errors="replace").splitlines() or [""]
        finally:
            helper.stdin.close()
            helper.stdout.close()
            helper.wait()
    if helper.returncode:
        raise LoadlintError(f"the sandbox failed: {lines[-1]}")
    return ProcessResult(*json.loads(lines[-1]))
