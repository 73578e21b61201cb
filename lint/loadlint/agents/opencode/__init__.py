"""OpenCode. The facts and their evidence are in docs/agents/opencode.md."""

from loadlint.agents.opencode.capabilities import files_of
from loadlint.agents.opencode.skills import SKILLS
from loadlint.loading.agent import Agent, Evidence, Misplaced, Settings
from loadlint.loading.files import File, Search
from loadlint.loading.instructions.config_files import Configs
from loadlint.loading.instructions.loader import Loader

NAMES = [File("AGENTS.md"), File("CLAUDE.md"), File("CONTEXT.md", "fallback")]
GLOBAL = [File(".config/opencode/AGENTS.md"), File(".claude/CLAUDE.md")]
CONFIG_NAMES = ("opencode.json", "opencode.jsonc")
INNER_CONFIGS = tuple(f".opencode/{name}" for name in CONFIG_NAMES)
CONFIGS = Configs("OpenCode", ".config/opencode", CONFIG_NAMES, INNER_CONFIGS)

AGENT = Agent(
    name="opencode",
    title="OpenCode",
    evidence=Evidence("1.19.5"),
    loader=Loader(
        [
            Search("home", GLOBAL, pick="first-name"),
            Search("chain", NAMES, pick="first-name", order="up"),
            Search("read", NAMES, pick="first-in-folder", order="up"),
        ],
        root="git-or-project",
        reaches=str.startswith,  # plain prefixes, so `app-web` counts as inside `app`
        sends_what_is_read=False,
    ),
    main=NAMES[0],
    programs=["opencode"],
    folders=[".opencode"],
    settings=Settings(
        CONFIG_NAMES + INNER_CONFIGS, CONFIGS.audit, CONFIGS.apply, CONFIGS.named_files
    ),
    skills=SKILLS,
    misplaced=[
        Misplaced(".opencode/AGENTS.md", "does not look for that name in .opencode", "AGENTS.md")
    ],
    misplaced_at_home=lambda environment: environment.home_path(".config/opencode/CLAUDE.md"),
    capabilities=files_of(CONFIG_NAMES + INNER_CONFIGS, ".opencode"),
)
