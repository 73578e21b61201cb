"""Record what Claude Code lists once a case's plugins are loaded. Needs Linux.

Usage: python -m conformance.plugins PROGRAM FILE.jsonl   (the file is rewritten)
"""

import json
import os
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from conformance import cases
from loadlint.verify import sandbox
from loadlint.verify.cases import Case

ROW = r"(?m)^- ([\w.-]+:[^\s]*[^\s:])( \(\S+\))?(?:: (.*?))?(?: \(Tools: .*\))?$"
SECONDS = 120


def listed(program: sandbox.Program, case: Case) -> list[list[str]]:
    """Return the name and the description of each skill, command and subagent of a plugin."""
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        root, _ = cases.build(case, scratch)

        def run(*arguments: str) -> sandbox.ProcessResult:
            return sandbox.run(program, scratch, sandbox.Visit(arguments=arguments))

        trust = {"projects": {str(root): {"hasTrustDialogAccepted": True}}}
        (scratch / "home/.claude.json").write_text(json.dumps(trust))
        if case.get("install"):
            run("plugin", "marketplace", "add", str(root))
        for plugin in case.get("install", ()):
            run("plugin", "install", plugin)
        flags = [
            word for each in case.get("load", ()) for word in ("--plugin-dir", str(root / each))
        ]
        outcome = run("-p", "hi", "--strict-mcp-config", *flags)
    if not outcome.finished:
        raise RuntimeError(f"{case['id']}: {outcome.trouble}")
    return sorted([name, description] for name, _, description in re.findall(ROW, outcome.prompt))


def main() -> None:
    path, file = sys.argv[1], Path(sys.argv[2])
    if not sandbox.isolation(os.environ["PATH"]):
        sys.exit("this needs Linux, with `unshare` and the right to make namespaces")
    program = sandbox.Program("claude", path, os.environ["PATH"], SECONDS)
    version, recorded = sandbox.version_of(program), cases.read_cases(file)
    with ThreadPoolExecutor(2) as pool:
        for case, rows in zip(recorded, pool.map(partial(listed, program), recorded), strict=True):
            case.update(version=version, observed=rows)
    file.write_text("".join(json.dumps(case) + "\n" for case in recorded))


if __name__ == "__main__":
    main()
