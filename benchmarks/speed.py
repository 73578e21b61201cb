"""Time `lint` in turn with agnix and with the floors: `make bench`."""

import argparse
import random
import re
import sys
from pathlib import Path
from statistics import median

from benchmarks import monorepo
from benchmarks.measure import LINT, SCRATCH, cost, rival
from conformance.cases import git

SIZES = [(200, 4), (10_000, 50), (100_000, 500)]


def repository(files: int, instruction_files: int) -> Path:
    root = SCRATCH / "monorepos" / str(files)
    if not root.exists():
        monorepo.commit(root, monorepo.layout(files, instruction_files))
        # One staged edit, so that --since has a base to lint.
        with (root / "packages/p0/AGENTS.md").open("a") as file:
            file.write("\n- Name each test after its behaviour.\n")
        git(root, "add", "-u")
    return root


def skills(number: int = 908, size: int = 11_500) -> Path:
    """Return 10 MB of prose as skills, each a seeded choice of the manual's paragraphs."""
    root = SCRATCH / "monorepos" / "skills"
    if not root.exists():
        pages = sorted((SCRATCH.parent / "docs").rglob("*.md"))
        prose = [
            p for page in pages if page.stem != "security" for p in page.read_text().split("\n\n")
        ]
        paragraphs = [each for each in prose if not re.search(r"```|<!--|\]\(", each)]
        choose, files = random.Random(1), {}
        for n in range(number):
            text = f"---\nname: s{n}\ndescription: Does job {n}.\n---\n"
            while len(text) < size:
                text += f"\n{choose.choice(paragraphs)}\n"
            files[f".agents/skills/s{n}/SKILL.md"] = text
        monorepo.commit(root, files)
        with (root / ".agents/skills/s0/SKILL.md").open("a") as file:
            file.write("\n- Name each test after its behaviour.\n")
        git(root, "add", "-u")
    return root


def compare(title: str, root: Path, commands: dict[str, list[str]], count: int) -> None:
    rounds = [
        {name: cost(command, root) for name, command in commands.items()} for _ in range(count)
    ]
    print(f"\n{title:<42} seconds     MB  lint / this")
    for name in commands:
        seconds = median(each[name].seconds for each in rounds)
        peak = max(each[name].megabytes for each in rounds)
        ratio = median(each["lint"].seconds / each[name].seconds for each in rounds)
        print(f"  {name:<40}{seconds:8.3f} {peak:6.0f} {ratio:8.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--million", action="store_true", help="add 1,000,000 files (5 GB of disk)")
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    commands = {
        "lint": [LINT],
        "agnix .": [rival("agnix==0.59.3", "agnix"), "."],
        "import pygit2": [sys.executable, "-c", "import pygit2"],
        "git ls-files": ["git", "ls-files", "-s", "--", "*AGENTS.md", "*CLAUDE.md"],
        "git ls-files --others": ["git", "ls-files", "--others", "--exclude-standard"],
        "lint --since HEAD": [LINT, "--since", "HEAD"],
        "lint --worktree": [LINT, "--worktree"],
        "lint context": [LINT, "context", "packages/p0"],
    }
    for size in [*SIZES, (1_000_000, 5_000)] if options.million else SIZES:
        root = repository(*size)
        if cost([LINT], root).status != 1:
            sys.exit(f"lint missed the planted fault in {root}")
        compare(f"{size[0]:,} files, {size[1]:,} instruction files", root, commands, options.rounds)
    few = {name: commands[name] for name in ("lint", "import pygit2", "lint --since HEAD")}
    compare("10 MB as 908 skills", skills(), few, options.rounds)


if __name__ == "__main__":
    main()
