"""Which Hermes is assumed, and how large its cap is."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeGuard

from loadlint.loading.environment import Environment, remembered
from loadlint.loading.plan import Overflow, When
from loadlint.snapshot.node import Node
from loadlint.text.settings import Parsed, read_yaml

MIN_CAP, MAX_CAP = 20_000, 500_000
WINDOW_SHARE = 0.06  # of the model's window, at four characters a token
GLOBAL_NAMES = ("HERMES.md", "AGENTS.md", "CLAUDE.md")
OPTIONS = {
    "version": {
        "description": "0.19 selects the older loader.",
        "enum": ["0.19", "0.19.0", "0.21", "0.21.7+", 0.19, 0.21],
    },
    "context-window": {
        "description": "The model's window in tokens, from which Hermes works out its cap.",
        "type": "integer",
        "minimum": 1,
    },
    "max-chars": {
        "description": "The value of context_file_max_chars, which outranks the window.",
        "type": "integer",
        "minimum": 1,
    },
    "global-context": {
        "description": "Model the patch that loads a context file from the Hermes home.",
        "type": "boolean",
    },
}


class Cap(NamedTuple):
    size: int
    advice: str

    def overflow(
        self, shares: Sequence[tuple[Node, int]], losers: Iterable[Node], when: When = "start-up"
    ) -> Overflow:
        return Overflow(self.size, "characters", tuple(shares), tuple(losers), self.advice, when)


class HermesSettings(NamedTuple):
    old: bool  # the 0.19 loader
    cap: Cap
    home: str | None
    global_context: bool
    assumptions: tuple[str, ...]


def _is_positive(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and 0 < value < math.inf


def _cap_for(window: float) -> int:
    return max(MIN_CAP, min(int(min(window, 1e9) * 4 * WINDOW_SHARE), MAX_CAP))


@remembered
def settings_for(environment: Environment) -> HermesSettings:
    options = environment.options("hermes")
    home = environment.home.place(".hermes", "HERMES_HOME") if environment.home else None
    own = read_yaml(environment.look(f"{home}/config.yaml").content) if home else Parsed()
    if _is_positive(size := own.get("context_file_max_chars")):
        cap, basis = int(size), "context_file_max_chars in the Hermes home"
    elif _is_positive(window := own.get("model", "context_length")):
        cap, basis = _cap_for(window), "model.context_length in the Hermes home"
    elif size := options.get("max-chars"):
        cap, basis = int(size), "hermes.max-chars"
    elif window := options.get("context-window"):
        cap, basis = _cap_for(window), "hermes.context-window"
    else:
        cap, basis = MIN_CAP, ""
    advice = (
        f"the cap of {cap:,} characters comes from {basis}"
        if basis
        else f"Hermes' cap is taken to be its floor of {MIN_CAP:,} characters; a model's window "
        "of over 83,337 tokens raises it too (in .loadlint.yaml, hermes.context-window)"
    )
    old = str(options.get("version")).startswith("0.19")
    assumptions = (advice, "the 0.19 loader, as hermes.version says") if old else (advice,)
    is_global = bool(options.get("global-context"))
    return HermesSettings(old, Cap(cap, advice), home, is_global, assumptions)
