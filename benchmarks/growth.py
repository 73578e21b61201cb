"""CPU and memory at one size and at ten times that, for shapes that invite faster growth."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import monorepo
from benchmarks.measure import LINT, cost

SEVEN = "agents: [hermes, codex, claude, gemini, copilot, cursor, opencode]\n"


def each(count: int, path: str, text: str) -> dict[str, str]:
    return {path.format(n=n): text.format(n=n) for n in range(count)}


def depth(count: int) -> dict[str, str]:
    return {".loadlint.yaml": SEVEN} | {
        "d/" * n + "AGENTS.md": f"Rule {n}.\n" for n in range(count)
    }


def rules_and_packages(count: int) -> dict[str, str]:
    rules = each(count, ".claude/rules/r{n}.md", '---\npaths: ["p{n}/**"]\n---\nScoped {n}.\n')
    return {".loadlint.yaml": SEVEN} | rules | each(count, "p{n}/CLAUDE.md", "Rule {n}.\n")


def import_cycle(count: int) -> dict[str, str]:
    pages = each(8, "docs/{n}.md", "Page {n}.\n" + "".join(f"@./{n}.md\n" for n in range(8)))
    return pages | each(count, "p{n}/GEMINI.md", "Rule {n}.\n@../docs/0.md\n")


def ignore_entries(count: int) -> dict[str, str]:
    entries = (f"- {{rule: stale-link, path: 'p{n}/**', reason: old}}\n" for n in range(count))
    return each(count, "p{n}/AGENTS.md", "[a](gone/{n}.md)\n") | {
        ".loadlint.yaml": "ignore:\n" + "".join(entries)
    }


def refused_fixes(count: int) -> dict[str, str]:
    rules = each(count, "p{n}/.claude/rules/r.mdc", "---\nglobs: src/**\n---\nRule {n}.\n")
    return {"CLAUDE.md": "Rule.\n"} | rules


def missing_bridges(count: int) -> dict[str, str]:
    return {"CLAUDE.md": "Rule.\n"} | each(count, "p{n}/AGENTS.md", "Rule {n}.\n")


def skill_links(count: int) -> dict[str, str]:
    skill = "---\nname: skill-number-{n}\ndescription: Do thing {n} with care.\n---\nDo it.\n"
    skills = each(count, ".claude/skills/skill-number-{n}/SKILL.md", skill)
    return {".loadlint.yaml": "agents: [codex, claude]\n", "AGENTS.md": "Rule.\n"} | skills


def renames(count: int) -> dict[str, str]:
    rules = each(count, ".cursor/rules/r{n}.md", "---\nalwaysApply: true\n---\nRule {n}.\n")
    return rules | each(count, "docs/{n}.md", "See `r{n}0.md`.\n")


def guide(name: str, sections: int, lines: int) -> str:
    line = "- Module {} keeps record {}.{} in its own small table.\n"
    bodies = ("".join(line.format(name, s, n) for n in range(lines)) for s in range(sections))
    return f"# {name}\n" + "".join(f"\n## Part {n}\n\n{body}" for n, body in enumerate(bodies))


def cut_files(count: int) -> dict[str, str]:
    return {f"p{n}/AGENTS.md": guide(f"p{n}", 8, 85) for n in range(count)}


def cut_chains(count: int) -> dict[str, str]:
    packages = {f"p{n}/AGENTS.md": guide(f"p{n}", 6, 60) for n in range(count)}
    return packages | {"AGENTS.md": guide("root", 6, 80)}


def sections(count: int) -> dict[str, str]:
    return {"AGENTS.md": guide("root", count, 40)}


def brace_globs(count: int) -> dict[str, str]:
    globs = "".join(f"  - a{n}/{{1..999}}\n" for n in range(count))
    return {".claude/rules/r.md": f"---\npaths:\n{globs}---\nBe brief.\n"}


def stars(count: int) -> dict[str, str]:
    return {".gitignore": "*a" * count + "*b\n", "AGENTS.md": f"[x](b/{'a' * 200}.md)\n"}


SHAPES = [
    (depth, 45, []),
    (rules_and_packages, 200, []),
    (import_cycle, 30, []),
    (ignore_entries, 200, []),
    (refused_fixes, 50, ["--diff"]),
    (missing_bridges, 200, ["--diff"]),
    (skill_links, 60, ["--diff"]),
    (renames, 50, ["--diff"]),
    (cut_files, 30, []),
    (cut_files, 30, ["split"]),
    (cut_chains, 30, ["split"]),
    (sections, 20, ["split"]),
    (brace_globs, 200, []),
    (stars, 14, []),
]


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    for shape, count, flags in SHAPES:
        costs = []
        for size in (count, 10 * count):
            with tempfile.TemporaryDirectory() as scratch:
                monorepo.commit(Path(scratch, "repo"), shape(size))
                costs.append(cost([LINT, *flags], Path(scratch, "repo")))
        if {each.status for each in costs} - {0, 1}:
            raise SystemExit(f"lint could not run on {shape.__name__}")
        name = " ".join([shape.__name__, *flags])
        cells = "".join(f"{each.cpu:8.2f} s {each.megabytes:5.0f} MB" for each in costs)
        print(
            f"{name:<26}{count:>5}{cells}   x{costs[1].cpu / costs[0].cpu:.1f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
