from trial import SERVICE, SHARED, Trial, using

CODEX = using("claude", "codex")
TRIALS = [
    Trial(
        "write GEMINI.md, with a line that says to read .github/copilot-instructions.md",
        {"GEMINI.md": "Read .github/copilot-instructions.md first.\n"},
        using("gemini")
        | {".github/copilot-instructions.md": SHARED + "\nFor SQL: @sql.md\n", "sql.md": SERVICE},
    ),
    Trial("add GEMINI.md, a file with the line @AGENTS.md", ["--fix"]),
    Trial(
        "have the tool that reads .ruler/ write GEMINI.md too",
        {"GEMINI.md": SHARED},
        using("gemini") | {".ruler/shop.md": SHARED, "AGENTS.md": SHARED},
    ),
    Trial(
        "add AGENTS.md, a link to CLAUDE.md",
        ["--fix"],
        {"CLAUDE.md": SHARED, ".codex/config.toml": ""},
    ),
    Trial(
        "@CLAUDE.md",
        ["--fix"],
        using("gemini") | {"CLAUDE.md": SHARED, "AGENTS.md": "See CLAUDE.md.\n"},
    ),
    Trial(
        "add CLAUDE.md",
        ["--fix"],
        using("claude", "copilot") | {".github/copilot-instructions.md": SHARED},
    ),
    Trial(
        "write GEMINI.md",
        {"GEMINI.md": SERVICE},
        using("gemini", "claude") | {".claude/rules/a.md": SHARED},
    ),
    Trial(
        "add CLAUDE.md, a link to .cursorrules",
        ["--fix"],
        {".cursorrules": SHARED, ".claude/settings.json": "{}"},
    ),
    Trial(
        "@./.claude/CLAUDE.md", ["--fix"], using("claude", "gemini") | {".claude/CLAUDE.md": SHARED}
    ),
    Trial(
        "add AGENTS.md, a link to docs/a.md",
        ["--fix"],
        CODEX | {"CLAUDE.md": "@docs/a.md\n", "docs/a.md": SHARED},
    ),
    Trial(
        "move the prose from CLAUDE.md into a new AGENTS.md",
        {"AGENTS.md": SHARED, "CLAUDE.md": "@AGENTS.md\n@docs/a.md\n"},
        CODEX | {"CLAUDE.md": SHARED + "@docs/a.md\n", "docs/a.md": SERVICE},
    ),
    Trial("in 1 more folder", ["--fix"], CODEX | {"CLAUDE.md": SHARED, "api/CLAUDE.md": SERVICE}),
    Trial("add AGENTS.md", ["--fix"], using("codex", "qwen") | {"CLAUDE.md": SHARED}),
]
