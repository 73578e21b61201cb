"""Gemini CLI. The facts and their evidence are in docs/agents/gemini-cli.md."""

import re
from collections.abc import Iterator, Sequence

from loadlint.agents.gemini.capabilities import CAPABILITIES
from loadlint.agents.gemini.skills import SKILLS
from loadlint.loading.agent import Agent, Evidence, Settings, home_only
from loadlint.loading.environment import Environment
from loadlint.loading.files import Fault, File, Search
from loadlint.loading.imports import Imports, Mention
from loadlint.loading.instructions.loader import Loader
from loadlint.snapshot.node import Node
from loadlint.text.content import Content, Span, once
from loadlint.text.markdown import span_at
from loadlint.text.paths import inside, join, locate, parent
from loadlint.text.settings import Parsed, error_span, read_jsonc, strings

MEMORY = File("GEMINI.md", own=True)
SETTINGS = ".gemini/settings.json"


@once
def _backticked(content: Content) -> list[Span]:
    """Return the text in backticks, which pair across lines and blocks. No other code counts."""
    text, found, position = content.text, [], 0
    while opener := re.compile("`{1,64}").search(text, position):
        position = opener.end()
        for size in range(len(opener[0]), 0, -1):
            if (close := text.find("`" * size, opener.start() + size)) >= 0:
                position = close + size
                found.append(Span(opener.start(), position))
                break
    return found


@once
def _mentions(content: Content) -> list[Mention]:
    tokens = re.finditer(r"@(?<![^ \t\r\n]@)([./A-Za-z][^ \t\r\n]*)", content.text)
    return [
        Mention(token[1], Span(*token.span()))
        for token in tokens
        if not span_at(_backticked(content), token.start())
    ]


TREE = Imports(_mentions, hops=5, in_place=True, on_failure="eaten", same=None)
FLAT = Imports(_mentions, hops=100, in_place=True, same="path")  # it has no limit of its own


def _searches(files: list[File]) -> list[Search]:
    return [
        Search("home", [File(f".gemini/{file.pattern}") for file in files], order="path"),
        Search("chain", files, order="path"),
        Search("read", files),
    ]


def _names(settings: Parsed) -> list[File]:
    written = (locate("", name.strip()) for name in strings(settings.get("context", "fileName")))
    return [MEMORY if name == MEMORY.pattern else File(name) for name in written if name]


def _is_trusted(environment: Environment, user: Parsed, folder: str) -> bool:
    files = environment.home_files(".gemini/trustedFolders.json")
    if not files or not files[0].is_file or user.get("security", "folderTrust", "enabled") is False:
        return True
    entries = read_jsonc(files[0].content).table
    for path in sorted(entries, key=len, reverse=True):
        covered = parent(path) if entries[path] == "TRUST_PARENT" else path
        if inside(environment.absolute(folder), covered.rstrip("/")):
            return bool(entries[path] != "DO_NOT_TRUST")
    return False


def _apply(environment: Environment, loader: Loader, folder: str) -> Loader | str:
    user = [read_jsonc(environment.look(path).content) for path in environment.home_path(SETTINGS)]
    trusted = _is_trusted(environment, user[0] if user else Parsed(), folder)
    file = environment.look(join(folder, SETTINGS))
    own = read_jsonc(file.content) if file.is_file else Parsed()
    if own.error:
        return f"{file.path}: {own.error}"
    layers = [own, *user] if trusted else user
    names: list[File] = next(filter(None, map(_names, layers)), [])
    formats = (layer.get("context", "importFormat") for layer in layers)
    trust = "trusted" if trusted else "not trusted, and the agent runs with --skip-trust"
    return loader._replace(
        searches=_searches(list(dict.fromkeys([*names, MEMORY]))),
        imports=FLAT if next(filter(None, formats), "tree") == "flat" else TREE,
        assumptions=[f"the folder is {trust}"],
    )


def _named_files(environment: Environment, settings: Sequence[Node]) -> list[File]:
    files = [*settings, *environment.home_files(SETTINGS)]
    return [name for file in files if file.is_file for name in _names(read_jsonc(file.content))]


def _audit(environment: Environment, file: Node) -> Iterator[Fault]:
    parsed = read_jsonc(file.content)
    if parsed.error:
        message = f"Gemini CLI cannot parse these settings: {parsed.error}"
        yield Fault(error_span(file.content, parsed), message, "mend the JSON")
    for key in ("contextFileName", "context.fileName"):
        if key in parsed.table and not _names(parsed):
            message = f"Gemini CLI ignores the top-level key {key}"
            yield Fault(key, message, 'write it as {"context": {"fileName": [...]}}')


AGENT = Agent(
    name="gemini",
    title="Gemini CLI",
    evidence=Evidence("0.72.0"),
    loader=Loader(_searches([MEMORY]), TREE, same="real"),
    main=MEMORY,
    programs=["gemini"],
    settings=Settings([SETTINGS], _audit, _apply, _named_files),
    skills=SKILLS,
    misplaced=[home_only(".gemini/GEMINI.md")],
    misplaced_at_home=lambda environment: environment.home_path(".gemini/AGENTS.md"),
    capabilities=CAPABILITIES,
)
