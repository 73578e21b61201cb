"""CPU time of `--fix` on 500 rules for four agents, against a plain check."""

import tempfile
from pathlib import Path

from benchmarks import growth, monorepo
from benchmarks.review import within

RULE = "---\nglobs: p{n}/**/*.py\n---\n# Part {n}\n\n- Keep the modules of part {n} small.\n"


def main() -> None:
    files = {".loadlint.yaml": "agents: [codex, claude, copilot, cursor]\n", "AGENTS.md": "Rule.\n"}
    files |= growth.each(500, ".cursor/rules/r{n}.mdc", RULE)
    files |= growth.each(500, "p{n}/src/a.py", "x = {n}\n")
    with tempfile.TemporaryDirectory() as scratch:
        monorepo.commit(root := Path(scratch, "repo"), files)
        raise SystemExit(not within("--diff, 500 rules", root, (["--diff"], [], 5.0), rounds=5))


if __name__ == "__main__":
    main()
