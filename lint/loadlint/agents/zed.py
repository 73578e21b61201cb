"""What Zed's built-in agent loads, from its documentation alone. See docs/agents/zed.md."""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from loadlint.loading.agent import Agent, Evidence
from loadlint.loading.capabilities import readers
from loadlint.loading.capabilities.capability import CapabilityFile
from loadlint.loading.environment import Environment
from loadlint.loading.files import Fault, File, Search
from loadlint.loading.instructions.loader import Loader
from loadlint.loading.skills import faults
from loadlint.loading.skills.documented import described, keys_of
from loadlint.loading.skills.skill import Excess, Skill, Skills, skills_in

MAIN = File("AGENTS.md")
NAMES = [
    File(".rules", own=True, find=Environment.find_files),
    File(".cursorrules"),
    File(".windsurfrules"),
    File(".clinerules", find=Environment.find_files),
    File(".github/copilot-instructions.md"),
    File("AGENT.md"),
    MAIN,
    File("CLAUDE.md"),
    File("GEMINI.md"),
]
DESCRIPTION_CAP, BUDGET = 1024, 50 * 1024


def _read_skill(environment: Environment, skill: Skill) -> Skill:
    content, skill = skill.file.content, described(skill)
    if not skill.listed or not (keys := keys_of(content)):
        return skill
    if not re.fullmatch(r"[a-z0-9-]{1,64}", name := str(keys.table.get("name") or "")):
        remedy = "give it a `name` of at most 64 lower-case letters, digits and hyphens"
        return skill.dropped(
            Fault(faults.key_line(content, "name"), "its name is not allowed", remedy)
        )
    if len(skill.description) > DESCRIPTION_CAP:
        return skill.dropped(faults.too_long(content, len(skill.description), DESCRIPTION_CAP))
    return skill._replace(name=name)


class _Settings(NamedTuple):
    def adjust(self, environment: Environment, skill: Skill) -> Skill:
        return skill

    def fit(self, skills: Sequence[Skill]) -> tuple[Sequence[Skill], Excess | None]:
        sizes = list(accumulate(len(f"{each.name}{each.description}".encode()) for each in skills))
        if not sizes or sizes[-1] <= BUDGET:
            return skills, None
        detail = f"the listing is over its budget of {BUDGET:,} bytes"
        pairs = zip(skills, sizes, strict=True)
        fitted = [each if size <= BUDGET else each.unlisted("cut", detail) for each, size in pairs]
        remedy = "shorten the skills' descriptions, or keep fewer skills"
        return fitted, Excess(sizes[-1] - BUDGET, "bytes", remedy, "")


SKILLS = Skills(
    (Search("launch", skills_in(".agents/skills")),),
    _read_skill,
    levels=range(1, 2),
    settings=lambda environment, folder: _Settings(),
)

AGENT = Agent(
    name="zed",
    title="Zed (unverified)",
    evidence=Evidence("2026 documentation", verified=False),
    loader=Loader(
        [
            Search("home", [File(".config/zed/AGENTS.md")]),
            Search("launch", NAMES, pick="first-in-folder"),
        ],
        assumptions=(
            "unverified: modelled from Zed's documentation, not from a recording",
            "the launch folder is the open project",
        ),
    ),
    main=MAIN,
    skills=SKILLS,
    capabilities=[
        CapabilityFile(".zed/settings.json", {"context_servers": readers.servers}, is_shared=True)
    ],
)
