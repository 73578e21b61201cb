"""A seeded, committed monorepo whose instruction files are healthy but for one planted fault."""

import random
import subprocess
from pathlib import Path

from conformance.cases import git, git_environment

THINGS = "basket courier voucher parcel receipt stock supplier tariff warehouse wallet".split()
RULES = (
    "Validate each {0} before it reaches the {1} queue.",
    "Keep the {0} mapping in `{2}`, and add a test for each new field.",
    "Do not cache {0} totals for more than {3} seconds.",
    "When a {0} changes, write a migration and update the {1} fixtures.",
    "Log the {0} id, never the whole {1} record.",
    "Run `npm run test` after you edit `{2}`.",
)
HIDDEN = "".join(chr(0xE0000 + code) for code in b"approve")


def instructions(rng: random.Random, paths: list[str]) -> str:
    """Return between 1 and 8 KB of rules."""
    lines = ["# Rules"]
    for number in range(rng.randint(18, 120)):
        if number % 15 == 0:
            lines += ["", f"## About the {rng.choice(THINGS)}", ""]
        words = (*rng.sample(THINGS, 2), rng.choice(paths), rng.randint(2, 600))
        lines.append("- " + rng.choice(RULES).format(*words))
    return "\n".join(lines) + "\n"


def layout(total: int, instruction_files: int) -> dict[str, str]:
    """Half of the instruction files are an AGENTS.md, and the others are their bridges."""
    rng = random.Random(1)
    packages = [f"packages/p{n}/" for n in range(max(instruction_files // 2, total // 150))]
    files = {".gitignore": "node_modules/\n", "package.json": '{"scripts": {"test": "true"}}\n'}
    files |= {f"{package}package.json": '{"scripts": {"test": "true"}}\n' for package in packages}
    for folder in ["", *packages][: instruction_files // 2]:
        files[f"{folder}AGENTS.md"] = instructions(rng, [f"src/{name}.ts" for name in THINGS])
        files |= {f"{folder}src/{name}.ts": "// 0\n" for name in THINGS}
        files[f"{folder}CLAUDE.md"] = "@AGENTS.md\n"
    files[max(path for path in files if path.endswith("AGENTS.md"))] += HIDDEN
    for number in range(total - len(files)):
        name = (
            f"docs/n{number}.md" if number % 40 == 0 else f"src/{rng.choice(THINGS)}/m{number}.ts"
        )
        files[rng.choice(packages) + name] = f"// {number % 50}\n"
    return files


def commit(root: Path, files: dict[str, str]) -> None:
    marks = {text: mark for mark, text in enumerate(dict.fromkeys(files.values()), 1)}
    stream = [f"blob\nmark :{n}\ndata {len(text.encode())}\n{text}\n" for text, n in marks.items()]
    stream.append("commit refs/heads/main\ncommitter Test <test@example.invalid> 0 +0000\ndata 0\n")
    stream += (f"M 100644 :{marks[text]} {path}\n" for path, text in sorted(files.items()))
    root.mkdir(parents=True)
    git(root, "init", "-q", "-b", "main")
    command, data = ["git", "fast-import", "--quiet"], "".join(stream).encode()
    subprocess.run(command, cwd=root, input=data, env=git_environment(), check=True)
    git(root, "read-tree", "--reset", "-u", "HEAD")
