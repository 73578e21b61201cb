from support import link
from trial import SERVICE, SHARED, Trial, using

CLAUDE = using("claude") | {"docs/style.md": SERVICE}
CHAIN = {f"{n}.md": f"@{n + 1}.md\n" for n in range(1, 5)} | {"5.md": SHARED}
SKILL_PATH, SKILL = ".claude/skills/tag/SKILL.md", "---\nname: tag\ndescription: Tag it.\n---\n"
TRIALS = [
    Trial(
        "the path of a tracked file",
        {"CLAUDE.md": "Follow @docs/code-style.md in all new code.\n"},
        gives_up=["@docs/style.md"],
    ),
    Trial(
        "put a blank line between the tags and the import",
        {"CLAUDE.md": "<style-guide>\n\n@docs/style.md\n\n</style-guide>\n"},
        CLAUDE | {"CLAUDE.md": "<style-guide>\n@docs/style.md\n</style-guide>\n"},
    ),
    Trial(
        "write @${CLAUDE_SKILL_DIR}/steps.md",
        {SKILL_PATH: SKILL + "Follow @${CLAUDE_SKILL_DIR}/steps.md\n"},
        CLAUDE | {SKILL_PATH: SKILL + "Follow @steps.md\n", ".claude/skills/tag/steps.md": SHARED},
    ),
    Trial(
        "write @../docs/style.md",
        {".claude/CLAUDE.md": "@../docs/style.md\n"},
        CLAUDE | {".claude/CLAUDE.md": "@docs/style.md\n"},
    ),
    Trial(
        "write @docs/style.md",
        {"CLAUDE.md": "@docs/style.md\n"},
        CLAUDE | {"CLAUDE.md": "@../docs/style.md\n"},
    ),
    Trial(
        "without the @; this file is generated, so make any edit in .ruler/",
        {".claude/CLAUDE.md": "See tools.toml\n"},
        CLAUDE
        | {".claude/CLAUDE.md": "See @tools.toml\n", "tools.toml": "", ".ruler/a.md": SHARED},
        gives_up=["@tools.toml"],
    ),
    Trial(
        "put a space",
        {"GEMINI.md": "@docs/style.md .\n"},
        CLAUDE | using("gemini") | {"GEMINI.md": "@docs/style.md.\n"},
    ),
    Trial("without the @", {"CLAUDE.md": "See docs/.\n"}, CLAUDE | {"CLAUDE.md": "@./docs\n"}),
    Trial(
        "drop the @",
        {"CLAUDE.md": "Read a.mdx first.\n"},
        CLAUDE | {"CLAUDE.md": "@a.mdx\n", "a.mdx": SHARED},
    ),
    Trial(
        "nearer the top", {"CLAUDE.md": "@1.md\n@5.md\n"}, CLAUDE | CHAIN | {"CLAUDE.md": "@1.md\n"}
    ),
    Trial(
        "in backticks",
        {"GEMINI.md": "Ask `@alice` first.\n"},
        using("gemini") | {"GEMINI.md": "Ask @alice first.\n"},
        gives_up=["Ask", "first."],
    ),
    Trial(
        "add a sentence",
        {"AGENTS.md": SHARED + "@docs/style.md\nRead docs/style.md before you write code.\n"},
        CLAUDE
        | using("claude", "codex")
        | {"AGENTS.md": SHARED + "@docs/style.md\n", "CLAUDE.md": "@AGENTS.md\n"},
    ),
    Trial(
        "replace AGENTS.md with a link to CLAUDE.md",
        {"AGENTS.md": link("CLAUDE.md")},
        {"AGENTS.md": "See @CLAUDE.md\n", "CLAUDE.md": SHARED},
        gives_up=["See @CLAUDE.md"],
    ),
    Trial(
        "replace CLAUDE.md with a link",
        {"CLAUDE.md": link("AGENTS.md")},
        {"AGENTS.md": SHARED, "CLAUDE.md": "@AGENTS.md\n", "api/CLAUDE.md": SERVICE},
    ),
    Trial(
        "in place of the import",
        {"CLAUDE.md": SERVICE},
        CLAUDE | {"CLAUDE.md": "@docs/style.md\n", "api/CLAUDE.md": SHARED},
    ),
    Trial(
        "drop the @",
        {"api/CLAUDE.md": "Read ../AGENTS.md first.\n" + SERVICE},
        {
            "AGENTS.md": SHARED,
            "CLAUDE.md": link("AGENTS.md"),
            "api/CLAUDE.md": "@../AGENTS.md\n" + SERVICE,
        }
        | using("claude"),
    ),
]
