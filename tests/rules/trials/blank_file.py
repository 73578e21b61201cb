from support import link
from trial import SHARED, Trial, using

TRIALS = [
    Trial("delete the file", {"AGENTS.md": None}),
    Trial(
        "write its text", {"AGENTS.md": SHARED}, {"AGENTS.md": "", "CLAUDE.md": link("AGENTS.md")}
    ),
    Trial("write its text", {"AGENTS.md": SHARED}, {"AGENTS.md": "", "CLAUDE.md": "@AGENTS.md\n"}),
    Trial("delete the file", {"GEMINI.md": None}, {"AGENTS.md": SHARED, "GEMINI.md": ""}),
    *(
        Trial(
            "write its text; Gemini CLI has no other instructions",
            {"GEMINI.md": "@AGENTS.md\n"},
            {"AGENTS.md": SHARED, "GEMINI.md": ""} | sign_of_use,
        )
        for sign_of_use in (using("codex", "gemini"), {".gemini/settings.json": "{}"})
    ),
]
