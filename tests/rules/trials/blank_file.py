from support import link
from trial import SHARED, Trial, using

TRIALS = [
    Trial("replace AGENTS.md with a link to CLAUDE.md", {"AGENTS.md": link("CLAUDE.md")}),
    Trial("delete the file", {"CLAUDE.md": None}, {"AGENTS.md": SHARED, "CLAUDE.md": ""}),
    Trial(
        "write its text", {"AGENTS.md": SHARED}, {"AGENTS.md": "", "CLAUDE.md": link("AGENTS.md")}
    ),
    Trial("write its text", {"AGENTS.md": SHARED}, {"AGENTS.md": "", "CLAUDE.md": "@AGENTS.md\n"}),
    *(
        Trial(
            "replace GEMINI.md with a link to AGENTS.md",
            {"GEMINI.md": link("AGENTS.md")},
            {"AGENTS.md": SHARED, "GEMINI.md": ""} | sign_of_use,
        )
        for sign_of_use in ({}, using("codex", "gemini"))
    ),
    Trial(
        "write its text; Gemini CLI has no other instructions",
        {"GEMINI.md": "- Be brief.\n"},
        {".claude/rules/a.md": SHARED, "GEMINI.md": ""} | using("claude", "gemini"),
    ),
]
