from skill_files import CLAUDE_SKILL, SKILL
from support import link
from trial import SERVICE, SHARED, Trial, using

MOVED = {".codex/AGENTS.md": None, "AGENTS.md": SHARED}
SCOPED = "---\napplyTo: src/**\n---\n" + SERVICE
TRIALS = [
    Trial("`lint --fix` to rename it to AGENTS.md", ["--fix"]),
    Trial("move it to AGENTS.md", MOVED, {".codex/AGENTS.md": SHARED}),
    Trial(
        "move it to AGENTS.md; then move the text from CLAUDE.md into AGENTS.md",
        MOVED | {"AGENTS.md": SHARED + SERVICE, "CLAUDE.md": link("AGENTS.md")},
        {".codex/AGENTS.md": SHARED, "CLAUDE.md": SERVICE},
    ),
    Trial(
        "move its text into AGENTS.md",
        MOVED | {"AGENTS.md": SERVICE + SHARED},
        {".codex/AGENTS.md": SHARED, "AGENTS.md": SERVICE},
    ),
    Trial(
        "move its text into ~/",
        {"SOUL.md": None},
        using("hermes") | {"AGENTS.md": SHARED, "SOUL.md": SERVICE},
    ),
    Trial(
        "move it to .github/instructions/a.instructions.md",
        {".github/a.instructions.md": None, ".github/instructions/a.instructions.md": SCOPED},
        using("copilot") | {".github/a.instructions.md": SCOPED, "src/a.ts": ""},
    ),
    Trial("rename it to SKILL.md", ["--fix"], {".claude/skills/prune/skill.md": SKILL}),
    Trial(
        f"move it to {CLAUDE_SKILL}",
        {".claude/skills/prune.md": None, CLAUDE_SKILL: SKILL},
        {".claude/skills/prune.md": SKILL},
    ),
    Trial(
        "move its folder to .claude/skills/prune",
        {".claude/skills/trees/prune/SKILL.md": None, CLAUDE_SKILL: SKILL},
        {".claude/skills/trees/prune/SKILL.md": SKILL},
    ),
    Trial(
        "and correct the import in CLAUDE.md",
        {"agents.md": None, "AGENTS.md": SHARED, "CLAUDE.md": "@AGENTS.md\n"},
        {"agents.md": SHARED, "CLAUDE.md": "@agents.md\n"},
    ),
    Trial(
        "; then run `lint --fix`",
        {"api/.codex/AGENTS.md": None, "api/AGENTS.md": SERVICE},
        {"AGENTS.md": SHARED, "CLAUDE.md": link("AGENTS.md"), "api/.codex/AGENTS.md": SERVICE},
        and_run=["--fix"],
    ),
    Trial(
        "and correct the link CLAUDE.md",
        MOVED | {"CLAUDE.md": link("AGENTS.md")},
        {".codex/AGENTS.md": SHARED, "CLAUDE.md": link(".codex/AGENTS.md")},
    ),
]
