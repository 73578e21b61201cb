from trial import SERVICE, Trial

TRIALS = [
    Trial(
        "what replaced its file",
        {"AGENTS.md": "Read [the release steps](docs/releasing.md) before you tag.\n"},
        gives_up=["docs/release.md"],
    ),
    Trial(
        "point the link at ../docs/a.md",
        {"api/AGENTS.md": "See [it](../docs/a.md).\n"},
        {"api/AGENTS.md": "See [it](a.md).\n", "docs/a.md": SERVICE},
        gives_up=["(a.md)"],
    ),
    Trial(
        "point the link at api/docs/a.md",
        {"AGENTS.md": "See [it](api/docs/a.md).\n"},
        {"AGENTS.md": "See [it](api/a.md).\n", "api/docs/a.md": SERVICE, "web/docs/a.md": SERVICE},
        gives_up=["(api/a.md)"],
    ),
]
