from support import fill, link
from trial import SERVICE, SHARED, Trial, using

PAIR = {"AGENTS.md": SHARED, "CLAUDE.md": SERVICE}
MERGED = {"AGENTS.md": SHARED + SERVICE, "CLAUDE.md": link("AGENTS.md")}
FIRST, SECOND = "# Shop\n\n## A\n\n" + fill(500), "\n## B\n\n" + fill(500, "B")
COPILOT = ".github/copilot-instructions.md"
TRIALS = [
    Trial(
        "move the text from .hermes.md into AGENTS.md under a heading for Hermes, and delete",
        {"AGENTS.md": SHARED + "## For Hermes\n" + SERVICE, ".hermes.md": None},
    ),
    Trial(
        "rename .hermes.md to AGENTS.md",
        {"AGENTS.md": SHARED, ".hermes.md": None},
        using("hermes") | {".hermes.md": SHARED, "api/AGENTS.md": SERVICE},
    ),
    Trial(
        "and delete .cursorrules",
        {"AGENTS.md": SHARED + SERVICE, ".cursorrules": None},
        {"AGENTS.md": SHARED, ".cursorrules": SERVICE},
    ),
    Trial("replace CLAUDE.md with a link", MERGED, using("claude", "opencode") | PAIR),
    Trial("add the line @AGENTS.md to CLAUDE.md", ["--fix"], PAIR, leaves_a_note=True),
    Trial(
        "move the other lines from CLAUDE.md",
        MERGED,
        PAIR | {"CLAUDE.md": "@AGENTS.md\n" + SERVICE},
    ),
    Trial("the lines worth keeping", MERGED, PAIR | {"CLAUDE.md": SHARED + SERVICE}),
    Trial(
        "replace AGENTS.md with a link",
        {"AGENTS.md": link("CLAUDE.md")},
        PAIR | {"AGENTS.md": "Read CLAUDE.md.\n"},
        gives_up=["Read CLAUDE.md"],
    ),
    Trial(
        "add api/AGENTS.md, a link",
        {"api/AGENTS.md": link("CLAUDE.md")},
        using("opencode") | {"AGENTS.md": SHARED, "api/CLAUDE.md": SERVICE},
    ),
    Trial(
        "say in AGENTS.md when to read",
        {"AGENTS.md": SHARED + "- Read .cursor/rules/db.mdc before you change a table.\n"},
        using("hermes")
        | {"AGENTS.md": SHARED, ".cursor/rules/db.mdc": "---\nglobs: db/**\n---\n" + SERVICE},
        leaves_a_note=True,
    ),
    Trial(
        "; then run `lint split`",
        {"AGENTS.md": FIRST + SECOND, ".cursorrules": None},
        using("hermes") | {"AGENTS.md": FIRST, ".cursorrules": SECOND},
        moves=True,
        and_run=["split", "--write"],
    ),
    Trial(
        f"replace {COPILOT} with a link to ../AGENTS.md",
        {"AGENTS.md": SHARED + SERVICE, COPILOT: link("../AGENTS.md")},
        using("zed", "copilot") | {"AGENTS.md": SHARED, COPILOT: SERVICE},
    ),
    Trial(
        "give this one another name",
        {".kilo/rules/a.md": None, ".kilo/rules/b.md": SHARED},
        {".kilo/rules/a.md": SHARED, ".kilocode/rules/a.md": SERVICE},
    ),
]
