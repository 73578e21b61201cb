from support import fill, link
from trial import SHARED, Trial, using

TRIALS = [
    Trial("share it", ["--fix"]),
    Trial(
        "move the text from .github/copilot-instructions.md into AGENTS.md",
        {"AGENTS.md": SHARED + fill(90), ".github/copilot-instructions.md": link("../AGENTS.md")},
        using("codex", "copilot")
        | {"AGENTS.md": SHARED, ".github/copilot-instructions.md": fill(90)},
    ),
]
