"""An action that ends a loss: its words, and its edits where loadlint can make them."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from loadlint.snapshot.node import Edit

FIX = "run `lint --fix` to"
NOT_FIXED = "not fixed: "
THEN = "; then "
WITH_LINKS = "clone again with `git clone -c core.symlinks=true`"
# Maps each of some paths that a file mentions to that file.
Mentioned = Callable[[set[str]], dict[str, str]]


class Fix(NamedTuple):
    """The edits that `--fix` makes, once it has tried them on the models."""

    title: str
    edits: tuple[Edit, ...] = ()
    untrack: str | None = None  # a personal file to list in .gitignore
    # Works out the edits, where that would slow a check. Without edits, its notes say why.
    draft: Callable[[Mentioned], "Fix"] | None = None
    rewrites: frozenset[str] = frozenset()  # lines that it replaces on purpose, such as headings
    merges: tuple[str, ...] = ()  # paths that it must leave alone if a script manages them
    notes: tuple[str, ...] = ()  # for the user

    @property
    def key(self) -> Hashable:
        """What stays the same when another check of the same tree offers the fix."""
        return self.title, self.edits


class Remedy(NamedTuple):
    """An action that ends a loss, in words for a person."""

    action: str
    action_for_many: str = ""  # without its paths, for an entry that folds several findings
    fix: Fix | None = None

    @property
    def help(self) -> str:
        return f"{FIX} {self.action}" if self.fix else self.action

    @property
    def help_for_many(self) -> str:
        return self._replace(action=self.action_for_many or self.action).help

    def then(self, other: "Remedy") -> "Remedy":
        """Join two actions. The result has no fix, so a person must carry it out."""
        many = (each.action_for_many or each.action for each in (self, other))
        return Remedy(_in_turn(self.action, other.action), _in_turn(*many))


def _in_turn(*actions: str) -> str:
    """A step that several of the actions end with is done once, at its last place."""
    steps = THEN.join(actions).split(THEN)
    return THEN.join(reversed(dict.fromkeys(reversed(steps))))
