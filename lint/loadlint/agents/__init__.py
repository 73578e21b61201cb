"""One module or package for each agent, holding an `AGENT`. Nothing registers them."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from loadlint.loading.agent import Agent

# Listed first and in this order. Any other follows by name.
BEST_KNOWN = ("hermes", "codex", "claude", "gemini", "copilot", "cursor", "opencode")


@cache
def all_agents() -> tuple[Agent, ...]:
    names = dict.fromkeys([*BEST_KNOWN, *(module.name for module in iter_modules(__path__))])
    return tuple(import_module(f"{__name__}.{name}").AGENT for name in names)
