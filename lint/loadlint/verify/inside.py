"""The process around one agent: it serves the mock model, starts the agent and ends it.

The mock lives here because a network namespace has a loopback of its own. The process starts in the
scratch folder, and one line of input holds its job. The end of the input means that the caller is
gone, however that came about.
"""

import contextlib
import json
import os
import select
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

from loadlint.snapshot.disk import read_file
from loadlint.verify import namespace, tables
from loadlint.verify.launchers import FILE, LAUNCHERS, TRUSTED, URL, Launcher
from loadlint.verify.mock_model import MockModel
from loadlint.verify.sandbox import ProcessResult, Program, Visit

PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY")


def main() -> None:
    program_fields, visit_fields, real_home = json.loads(sys.stdin.readline())
    program, visit = Program(*program_fields), Visit(*visit_fields)
    launcher, reads = LAUNCHERS[program.agent], []
    if launcher.read:
        tool, arguments = launcher.read
        reads = [(tool, _filled(arguments, FILE, _in_copy(path))) for path in visit.reads]
    with MockModel(reads) as model:
        _furnish_home(launcher, visit, model.url)
        if real_home:
            namespace.raise_loopback()
            folders = [os.getcwd(), sys.base_prefix, *program.search_path.split(os.pathsep)]
            namespace.hide_home(real_home, program.path, folders)
        threading.Thread(target=model.serve_forever, daemon=True).start()
        print(json.dumps(_converse(program, visit, model)))


def _in_copy(path: str) -> str:
    return os.path.abspath(os.path.join("repo", path))


def _filled(value: Any, gap: str, text: str) -> Any:
    return json.loads(json.dumps(value).replace(gap, json.dumps(text)[1:-1]))


def _furnish_home(launcher: Launcher, visit: Visit, url: str) -> None:
    files = _filled(launcher.home, URL, url)
    if visit.trusted is not None:
        files = tables.merged(files, _filled(launcher.trust, TRUSTED, _in_copy(visit.trusted)))
    given = launcher.options.keys() & visit.options.keys()
    if own := {launcher.options[key]: visit.options[key] for key in given}:
        files = tables.merged(files, {next(iter(files)): tables.nested(own)})
    for name, table in files.items():
        path = Path("home", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists():  # a recorded case may bring its own, or a broken one
            present = tables.parse(name, read_file(str(path.resolve())))
            if present.error:
                continue
            table = tables.merged(table, present.table)
        path.write_text(tables.dump(name, table), encoding="utf-8")


def _variables(program: Program, url: str) -> dict[str, str]:
    # Where there is no namespace, this turns away the requests of a program that obeys proxies.
    proxies = {**dict.fromkeys(PROXIES, url), "NO_PROXY": "127.0.0.1"}
    return {
        "PATH": program.search_path,
        "HOME": os.path.abspath("home"),
        "TMPDIR": os.path.abspath("tmp"),
        "LANG": "C.UTF-8",
        **proxies,
        **{name.lower(): value for name, value in proxies.items()},
        **_filled(LAUNCHERS[program.agent].variables, URL, url),
    }


def _converse(program: Program, visit: Visit, model: MockModel) -> ProcessResult:
    deadline = time.monotonic() + program.seconds
    with tempfile.TemporaryFile(dir="tmp") as log:
        try:
            agent = subprocess.Popen(
                [program.path, *(visit.arguments or LAUNCHERS[program.agent].arguments)],
                cwd=_in_copy(visit.folder),
                env=_variables(program, model.url),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        except OSError as error:
            return ProcessResult("", finished=False, status=127, output=str(error))
        while (status := agent.poll()) is None and time.monotonic() < deadline:
            if model.finished.is_set() or select.select([sys.stdin], [], [], 0.05)[0]:
                break
        with contextlib.suppress(ProcessLookupError):  # all of them have ended already
            os.killpg(agent.pid, signal.SIGKILL)
        agent.wait()
        log.seek(max(log.seek(0, os.SEEK_END) - 4096, 0))
        output = log.read().decode(errors="replace")
    return ProcessResult(model.prompt, model.finished.is_set(), status, output)
