from support import link
from trial import SERVICE, Trial

TRIALS = [
    Trial(
        "what replaced its file",
        {"AGENTS.md": "Read [the release steps](docs/releasing.md) before you tag.\n"},
        gives_up=["docs/release.md"],
    ),
    Trial(
        "write docs/a.md, in that letter case",
        {"AGENTS.md": "See [it](docs/a.md).\n"},
        {"AGENTS.md": "See [it](docs/A.md).\n", "docs/a.md": SERVICE},
        gives_up=["A.md"],
    ),
    Trial(
        "from the root, as in /a.md",
        {"docs/rules.md": "See [it](/a.md).\n"},
        {"AGENTS.md": link("docs/rules.md"), "docs/rules.md": "See [it](../a.md).\n", "a.md": ""},
        gives_up=["../a.md"],
    ),
]
