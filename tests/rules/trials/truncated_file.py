from support import fill
from trial import Trial, using


def page(tag, *sizes):
    parts = (f"## {tag}{n}\n\n{fill(lines, f'{tag}{n}')}\n" for n, lines in enumerate(sizes))
    return f"# {tag}\n\n" + "".join(parts)


# Freeing the launch in api/ alone would leave api/db/ cut.
CHAIN = {
    "AGENTS.md": page("A", 300, 200),
    "api/AGENTS.md": page("B", 400, 250, 50),
    "api/db/AGENTS.md": page("C", 300, 100),
}
LINE = "- Prefer recorded responses to live calls in provider tests.\n"
TRIALS = [
    Trial(
        "add headings to AGENTS.md",
        {"AGENTS.md": f"## Calls\n\n{LINE * 150}\n## Providers\n\n{LINE * 150}"},
        and_run=["split", "--write"],
        moves=True,
    ),
    Trial("run `lint split`", ["split", "--write"], CHAIN | using("codex", "hermes"), moves=True),
    Trial(
        "move 1,400 bytes to linked pages",
        {"AGENTS.md": fill(1160) + "- Read [the rest](more.md).\n", "more.md": fill(1220)},
        {
            "AGENTS.md": fill(1220) + "- Tidy.\n",
            ".codex/config.toml": "project_doc_max_bytes = 65536\n",
        }
        | using("codex"),
        moves=True,
        gives_up=["Tidy"],
    ),
]
