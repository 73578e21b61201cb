from skill_files import CLAUDE_SKILL, SHARED_SKILL, SKILL
from support import link
from trial import SHARED, Trial, using

NEWER = SHARED + "- Keep fixtures small.\n"
CLAUDE, CURSOR = ".claude/rules/api.md", ".cursor/rules/api.mdc"
TRIALS = [
    Trial(
        "into AGENTS.md, and replace CLAUDE.md with a link",
        {"AGENTS.md": SHARED + "- Never push to main.\n", "CLAUDE.md": link("AGENTS.md")},
        gives_up=["Push straight"],
    ),
    Trial(
        "replace GEMINI.md with a link",
        {"AGENTS.md": NEWER, "GEMINI.md": link("AGENTS.md")},
        {"AGENTS.md": SHARED, "GEMINI.md": NEWER},
    ),
    Trial(
        "replace .github/copilot-instructions.md with a link to ../AGENTS.md",
        {"AGENTS.md": NEWER, ".github/copilot-instructions.md": link("../AGENTS.md")},
        using("codex", "copilot") | {"AGENTS.md": SHARED, ".github/copilot-instructions.md": NEWER},
    ),
    Trial(
        "and the front matter keys",
        {
            CLAUDE: "---\npaths: src/**\nglobs: src/**\n---\n" + NEWER,
            CURSOR: link(f"../../{CLAUDE}"),
        },
        using("claude", "cursor")
        | {
            CLAUDE: "---\npaths: src/**\n---\n" + SHARED + "- Keep fixtures large.\n",
            CURSOR: "---\nglobs: src/**\n---\n" + NEWER,
            "src/a.ts": "",
        },
        gives_up=["fixtures large"],
    ),
    Trial(
        "replace the folder .claude/skills/prune with a link to ../../.agents/skills/prune",
        {CLAUDE_SKILL: None, ".claude/skills/prune": link("../../.agents/skills/prune")},
        {CLAUDE_SKILL: SKILL, SHARED_SKILL: SKILL + "- Never cut a graft.\n"},
    ),
]
