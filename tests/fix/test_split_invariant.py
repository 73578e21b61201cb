"""To put each page back at its pointer gives the original file, but for the targets of links."""

import os
import posixpath
import random
import re
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

PARSER = MarkdownIt("commonmark")
POINTER = re.compile(r"This section is in \[[^\r\n]*?\]\(([^)]*)\)[^\r\n]*")
PAGE = r"(?s)# (?:Instructions: ([^\r\n]+).*?\n#+ \1\r?\n\r?\n|(?:[^\n]*\n){4})(.*?)\r?\n"
FILES = {"api/src/a.py": "", "api/my plan.png": "", "README.md": "", "api/more.md": "More.\n"}
PLAIN = [
    "Keep módules 小 {n}.",
    "- one {n}\n- two\n\n  more\n    - deep",
    "Never do any of these:\n\n1. Drop table {n}.\n2. Push.",
    "A | B\n--- | ---\n[a](src/a.py) | {n}",
    "> Quote [a](./src/a.py#L1 'title')\nlazy {n}",
    "```md\n# Not a heading {n}\n\n[a](src/a.py)\n```",
    "~~~\n## Nor this\n~~~",
    "    indented[i](src) {n}",
    "[![p](<my plan.png>)](../README.md) and [up](..) and [dir](src/) {n}",
    "`[a](src/a.py)` \\[b](word) handlers[kind](payload) {n}",
    "$$ f[n](t) $$",
    "<example>\n```py\ntable[i](x)\n```\n</example>",
    "<pre>\n\n# inside\n\n</pre>",
    "[top](#part-0) [web](https://example.org/a) [gone](old/b.md) trailing {n}  ",
    "---",
]
TRICKY = [
    "[ref] and [text][Ref] and a note[^1]",
    "[ref]: src/a.py",
    "[^1]: Note {n}.",
    "[step](#part-3) and [again](AGENTS.md#part-5)",
    "[a](\nsrc/a.py)",
    "> [a](\n> src/a.py)",
    "<div>\n[a](src/a.py)\n</div>",
    '<img src="my plan.png">',
    "@more.md",
    "<details>",
    "</details>",
    "```\nunclosed",
]


def markdown(chance):
    pieces = [chance.choice(["", "# Shop", "---\nowner: web\n---\n# Shop"])]
    for number in range(chance.randint(4, 9)):
        level = chance.randint(2, 4)
        is_underlined = level == 2 and chance.random() < 0.3
        pieces.append(f"Part {number}\n---" if is_underlined else f"{'#' * level} Part {number}")
        for n in range(chance.randint(0, 4)):
            pieces.append(chance.choice(TRICKY if chance.random() < 0.12 else PLAIN).format(n=n))
    text = "".join(piece + chance.choice(["\n\n"] * 6 + ["\n", "\n\n\n"]) for piece in pieces)
    text = text.lstrip("\n") if chance.random() < 0.8 else text.strip("\n")
    return chance.choice(["", "", "\ufeff"]) + text.replace("\n", chance.choice(["\n", "\r\n"]))


def read(path, text):
    """Return what a reader sees, with each link as the place that it leads to."""
    seen = []
    for block in PARSER.parse(text.removeprefix("\ufeff")):
        for token in block.children or [block]:
            written = unquote(token.attrs.get("href") or token.attrs.get("src") or "")
            name, _, anchor = written.partition("#")
            is_path = written and ":" not in name and name not in ("payload", "t")
            place = posixpath.normpath(f"{posixpath.dirname(path)}/{name}") if name else path
            seen.append(
                (token.type, token.tag, token.content, (place, anchor) if is_path else name)
            )
    return seen


def without_targets(text):
    return re.sub(r"\]\(\s*(?:> )?(?:<[^>]*>|[^\s)]*)", "](", text)


@pytest.mark.parametrize("seed", range(int(os.environ.get("LOADLINT_SEEDS", "40"))))
def test_pages_put_back_give_the_original(repo, seed):
    chance, path = random.Random(seed), "api/AGENTS.md"
    flags = []
    while not flags:
        repo.stage(FILES | {path: (original := markdown(chance))})
        for title in chance.sample([f"Part {n}" for n in range(6)], 3):
            if repo.lint("split", *flags, "--section", title, "--agent", "codex").code == 0:
                flags += ["--section", title]
    repo.commit({})
    assert repo.lint("split", "--write", "--agent", "codex", *flags).code == 0
    left = repo.read(path)

    bodies, seen = [], read(path, left)
    for href in POINTER.findall(left):
        text = repo.read(page := f"api/{href}")
        body = re.fullmatch(PAGE, text)[2]
        bodies.append(body)
        at = seen.index(("link_open", "a", "", (page, "")))
        end = next(n for n in range(at, len(seen)) if seen[n][0] == "paragraph_close")
        seen[at - 2 : end + 1] = read(page, body + "\n")
    assert bodies
    restored = POINTER.sub(lambda _: bodies.pop(0), left)
    assert without_targets(restored) == without_targets(original)

    def trimmed(tokens):  # an unclosed fence or element also takes the file's last blank lines
        return [(kind, tag, words.rstrip(), place) for kind, tag, words, place in tokens]

    assert trimmed(seen) == trimmed(read(path, original))
    for anchor in re.findall(r"#part-(\d)\b", original):
        heading = ("text", "", f"Part {anchor}", "")
        assert (heading in read(path, left)) == (heading in read(path, original))
    assert repo.stage({}).found("--since", "HEAD", "--agent", "codex") == []
