"""CPU time of `compare` and the page against a plain check, and of `why` against `context`."""

import argparse
import tempfile
from pathlib import Path
from statistics import median

from benchmarks import growth, monorepo, speed
from benchmarks.measure import LINT, cost
from conformance.cases import git

COMPARE = (["compare"], [], 2.0)  # the command, its yardstick, and the highest ratio allowed
PAIRS = {
    "compare": COMPARE,
    "the page": (["map", "--format", "html"], [], 3.0),
    "why, arriving": (["why", "AGENTS.md:5"], ["context"], 1.0),
    "why, in a package": (["why", "packages/p0/AGENTS.md:5"], ["context"], 1.0),
    "why, never read": (["why", ".gitignore"], ["context"], 1.0),
}
NOISE = 0.1


def within(name: str, root: Path, pair: tuple[list[str], list[str], float], rounds: int) -> bool:
    commands, limit = pair[:2], pair[2]
    costs = [[cost([LINT, *each], root) for each in commands] for _ in range(rounds)]
    if any(ours.status or yardstick.status > 1 for ours, yardstick in costs):
        raise SystemExit(f"lint could not run in {root}")
    seconds = median(ours.cpu for ours, _ in costs)
    ratio = median(ours.cpu / yardstick.cpu for ours, yardstick in costs)
    print(f"  {name:<44}{seconds:7.3f} s {ratio:6.2f} of {limit:g}", flush=True)
    return ratio <= limit + NOISE


def edited_everywhere(root: Path, packages: int, pattern: str) -> None:
    files = growth.rules_and_packages(packages) | {"CLAUDE.md": "Rule.\n"}
    monorepo.commit(root, files)
    for file in root.glob(pattern):
        file.write_text(f"{file.read_text()}A further rule for {file.parent.name}.\n")
    git(root, "add", "-u")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    rounds = parser.parse_args().rounds
    passed = []
    for files, instruction_files in speed.SIZES:
        root = speed.repository(files, instruction_files)
        print(f"{files:,} files, {instruction_files:,} instruction files, one edit")
        passed += [within(name, root, pair, rounds) for name, pair in PAIRS.items()]
    for packages in (50, 500):
        print(f"{packages} packages and as many scoped rules, seven agents")
        for pattern in ("CLAUDE.md", "**/*.md"):
            with tempfile.TemporaryDirectory() as scratch:
                edited_everywhere(root := Path(scratch, "repo"), packages, pattern)
                passed.append(within(f"compare, {pattern} edited", root, COMPARE, rounds))
    raise SystemExit(not all(passed))


if __name__ == "__main__":
    main()
