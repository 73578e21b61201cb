"""Replays real commits through the hook, and counts those that take the short way."""

import argparse
import os
import subprocess
import sys
import tempfile

COMMAND = [sys.executable, "-X", "importtime", "-m", "loadlint", "--since", "HEAD"]


def replay(source: str, commits: int) -> tuple[int, int]:
    """Return the number of commits that the record answered, and of all that were replayed."""
    variables = {name: value for name, value in os.environ.items() if name != "CI"}
    variables["GIT_INDEX_FILE"] = ".git/index"
    with tempfile.TemporaryDirectory() as clone:

        def git(*arguments: str) -> str:
            return subprocess.check_output(["git", "-C", clone, *arguments], text=True)

        git("clone", "-q", "--shared", "--no-checkout", os.path.abspath(source), ".")
        base, *later = reversed(
            git("rev-list", "--first-parent", f"-{commits + 1}", "HEAD").split()
        )
        short = 0
        for commit in later:
            git("update-ref", "HEAD", base)
            git("read-tree", commit)
            done = subprocess.run(
                COMMAND, cwd=clone, env=variables, capture_output=True, check=False
            )
            short += b"pygit2" not in done.stderr
            base = commit
    return short, len(later)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+")
    parser.add_argument("--commits", type=int, default=25)
    options = parser.parse_args()
    counts = [replay(each, options.commits) for each in options.repositories]
    for repository, (short, total) in zip(options.repositories, counts, strict=True):
        print(f"{short:4} of {total:4}  {repository}")
    short, total = map(sum, zip(*counts, strict=True))
    print(f"{short} of {total} took the short way")


if __name__ == "__main__":
    main()
