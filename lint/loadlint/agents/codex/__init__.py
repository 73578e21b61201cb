"""Codex CLI. The facts and their evidence are in docs/agents/codex.md."""

import re
from functools import partial

from loadlint.agents.codex import settings as config
from loadlint.agents.codex.capabilities import CAPABILITIES
from loadlint.agents.codex.skills import SKILLS
from loadlint.loading.agent import Agent, Evidence, Model, Settings, home_only
from loadlint.loading.environment import Environment, remembered
from loadlint.loading.files import File
from loadlint.loading.plan import (
    Budget,
    Delivery,
    Launch,
    Overflow,
    Plan,
    PlanSegment,
    Reason,
    unusable,
    whole,
    withheld,
)
from loadlint.snapshot.node import Node
from loadlint.text.content import Span
from loadlint.text.paths import downwards

FILES = OVERRIDE, MAIN = (File("AGENTS.override.md", "override"), File("AGENTS.md"))
NAMES = (OVERRIDE.pattern, MAIN.pattern)
# Unicode's White_Space. Python's own idea of it also takes in U+001C to U+001F.
BLANKS = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)


def load(environment: Environment, launch: Launch) -> Plan:
    settings = config.settings_for(environment, launch.folder)
    if settings.failure:
        return Plan(failure=settings.failure)
    winners, passed_over = _choose(environment, settings, launch.folder)
    deliveries, texts, left = [], [], settings.max_bytes
    for file in winners:
        size = min(left, len(file.content.data))
        delivery, text = _first_bytes(environment, file, size)
        deliveries.append(delivery)
        if delivery.spans:
            texts.append(text)
            left -= size
    asking = [delivery.file for delivery in deliveries if delivery.fate != "blank"]
    shares = tuple((file, len(file.content.data)) for file in asking)
    losers = tuple(delivery.file for delivery in deliveries if delivery.lost)
    overflow = Overflow(settings.max_bytes, "bytes", shares, losers, settings.advice)
    base = [whole(file) for file in settings.base_instructions]
    personal = _global_file(environment)
    return Plan(
        [PlanSegment([*base, *personal, *deliveries, *passed_over], [overflow] if losers else [])],
        Budget(sum(size for _, size in shares), settings.max_bytes, "bytes"),
        settings.assumptions,
        render=partial(_render, base, personal, texts),
    )


@remembered
def _first_bytes(environment: Environment, file: Node, size: int) -> tuple[Delivery, str]:
    content = file.content
    if _is_blank(content.text):
        return withheld(file, "start-up", "blank"), ""
    if size == len(content.data):
        return Delivery(file, (content.whole,), inert_imports=True), content.text
    text = content.data[:size].decode("utf-8", "replace")
    # A split character arrives as U+FFFD, so it counts as lost.
    end = len(text) if content.text.startswith(text) else len(text) - 1
    spans = () if _is_blank(text) else (Span(0, end),)
    lost = (Span(end if spans else 0, len(content.text)),)
    return Delivery(file, spans, reason=Reason("cut"), lost=lost, inert_imports=True), text


def _is_blank(text: str) -> bool:
    return not re.search(r"[\S\x1c-\x1f]", text)


@remembered
def _folder_winner(
    environment: Environment, folder: str, names: tuple[str, ...]
) -> tuple[Node | None, list[Delivery]]:
    """Pick the first regular file, whatever it holds. A failed look-up ends the search."""
    winner, others = None, []
    for file in environment.present(folder, names):
        if winner is None and (file.is_file or file.cannot_be_looked_up):
            winner = file
        else:
            hidden = withheld(file, "start-up", "hidden", by=winner)
            others.append(hidden if file.is_file else unusable(file))
    return winner, others


def _choose(
    environment: Environment, settings: config.CodexSettings, launch: str
) -> tuple[list[Node], list[Delivery]]:
    names = tuple(dict.fromkeys(NAMES + settings.fallback_names))
    winners, passed_over = [], []
    for folder in downwards(settings.root, launch):
        winner, others = _folder_winner(environment, folder, names)
        winners += [winner] if winner else []
        passed_over += others
    broken = next((file for file in winners if not file.is_file), None)
    if not broken and not settings.untrusted:
        return winners, passed_over
    reason = Reason("setting", "the project is marked untrusted")
    if broken:
        detail = f"the broken link {broken.path} makes Codex drop every project file"
        reason = Reason("link", detail, broken)
    return [], [Delivery(file, reason=reason) for file in winners] + passed_over


def _in_home(environment: Environment, *names: str) -> list[str]:
    homes = environment.home_path(".codex", config.HOME_VARIABLE)
    return [f"{home}/{name}" for home in homes for name in names]


def _global_file(environment: Environment) -> list[Delivery]:
    found: list[Delivery] = []
    winner = None
    for file in environment.present("", _in_home(environment, *NAMES)):
        if not file.is_file:
            found.append(unusable(file))
        elif _is_blank(file.content.text):
            found.append(withheld(file, "start-up", "blank"))
        elif winner:
            found.append(withheld(file, "start-up", "hidden", by=winner))
        else:
            winner = file
            found.append(Delivery(file, (file.content.whole,), inert_imports=True))
    return found


def _render(base: list[Delivery], personal: list[Delivery], texts: list[str]) -> str:
    parts = [d.file.content.text.strip(BLANKS) for d in personal if d.spans]
    block = "\n\n--- project-doc ---\n\n".join([*parts, "\n\n".join(texts)] if texts else parts)
    return "".join(d.file.content.text + "\n\n" for d in base) + block


AGENT = Agent(
    name="codex",
    title="Codex",
    evidence=Evidence("0.177.3"),
    loader=Model(load, FILES),
    main=MAIN,
    programs=["codex"],
    folders=[".codex"],
    settings=Settings(
        [config.FILE],
        config.audit,
        names=config.named_files,
        options=config.OPTIONS,
        exempt=("for people who have not marked the project trusted", {"trusted": False}),
    ),
    skills=SKILLS,
    misplaced=[home_only(".codex/AGENTS.md")],
    misplaced_at_home=lambda environment: _in_home(environment, "CLAUDE.md", "agents.md"),
    assumed="error",
    capabilities=CAPABILITIES,
)
