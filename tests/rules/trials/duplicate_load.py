from support import link
from trial import SERVICE, SHARED, Trial, using

COPILOT = ".github/copilot-instructions.md"
RULE = ".github/instructions/a.instructions.md"
TRIALS = [
    Trial("replace CLAUDE.md with a link to AGENTS.md", {"CLAUDE.md": link("AGENTS.md")}),
    Trial(
        "move the other lines from CLAUDE.md into AGENTS.md",
        {"AGENTS.md": SHARED + SERVICE, "CLAUDE.md": link("AGENTS.md")},
        using("claude", "copilot") | {"AGENTS.md": SHARED, "CLAUDE.md": "@AGENTS.md\n" + SERVICE},
    ),
    Trial(
        "delete .claude/rules/core.md",
        {".claude/rules/core.md": None},
        {"CLAUDE.md": SHARED, ".claude/rules/core.md": SHARED.replace("\n", "\r\n")},
    ),
    Trial(
        "delete api/AGENTS.md",
        {"api/AGENTS.md": None},
        using("codex") | {"AGENTS.md": SHARED, "api/AGENTS.md": SHARED},
    ),
    Trial(
        "remove the import of AGENTS.md",
        {COPILOT: SERVICE},
        using("copilot") | {"AGENTS.md": SHARED, COPILOT: SERVICE + "@../AGENTS.md\n"},
    ),
    Trial(
        "with a sentence that says when to read",
        {"CLAUDE.md": f"Read {RULE} first.\n" + SERVICE},
        using("claude", "copilot") | {RULE: SHARED, "CLAUDE.md": f"@{RULE}\n" + SERVICE},
        moves=True,
    ),
    Trial(
        "replace GEMINI.md with a link to AGENTS.md",
        {"GEMINI.md": link("AGENTS.md")},
        using("antigravity", "gemini") | {"AGENTS.md": SHARED, "GEMINI.md": SHARED},
    ),
]
