"""What the search of history costs on 50,000 commits, against a check that does not need it."""

import argparse
import subprocess
import tempfile
from pathlib import Path
from statistics import median

from benchmarks import monorepo
from benchmarks.measure import LINT, cost
from conformance.cases import git, git_environment

COMMITS = 50_000


def grow(root: Path, paths: list[str]) -> None:
    """Add commits that each edit one file. The middle one of the last thousand removes one."""
    stream = []
    for n in range(COMMITS):
        stream.append(
            f"commit refs/heads/main\ncommitter T <t@example.invalid> {n} +0000\ndata 0\n"
        )
        stream.append("from refs/heads/main^0\n" if n == 0 else "")
        stream.append(f"M 100644 inline {paths[n % len(paths)]}\ndata {len(str(n))}\n{n}\n")
        stream.append("D tools/release.sh\n" if n == COMMITS - 500 else "")
    command, data = ["git", "fast-import", "--quiet"], "".join(stream).encode()
    subprocess.run(command, cwd=root, input=data, env=git_environment(), check=True)
    git(root, "read-tree", "--reset", "-u", "HEAD")


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    sources = [f"src/m{n % 40}/f{n}.py" for n in range(2000)]
    mentions = {"healthy": sources[0], "gone": "tools/release.sh", "never there": "src/m1/new.py"}
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "repo")
        monorepo.commit(root, dict.fromkeys([*sources, "tools/release.sh"], "pass\n"))
        grow(root, sources)
        seconds: dict[str, list[float]] = {name: [] for name in mentions}
        for name, path in [*mentions.items()] * 9:
            (root / "AGENTS.md").write_text(f"- Start with `{path}`.\n")
            git(root, "add", "AGENTS.md")
            done = cost([LINT, "--fail-on", "warning"], root)
            if done.status != (name == "gone"):
                raise SystemExit(f"lint gave exit code {done.status} for a path that is {name}")
            seconds[name].append(done.seconds)
    for name, times in seconds.items():
        ratio = median(times) / median(seconds["healthy"])
        print(f"{name:<12}{median(times):6.2f} s   x{ratio:.2f}")


if __name__ == "__main__":
    main()
