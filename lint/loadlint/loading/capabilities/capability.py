"""A capability, and the declaration of a file from which an agent takes some."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from loadlint.text.content import Content, Span
from loadlint.text.settings import Parsed, read_jsonc

Kind = Literal[
    "hook", "mcp-server", "permission", "environment", "plugin", "inline-command", "script", "host"
]
Risk = Literal["download", "every-command", "endpoint"]
LONGEST_KEY = 500  # characters shown, since each value below a key repeats it


class Setting(NamedTuple):
    """A value in a settings file, with the keys that lead to it. It may have any shape."""

    value: Any
    keys: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return ".".join(key[:LONGEST_KEY] for key in self.keys)

    @property
    def text(self) -> str:
        """The value as its file spells it, or "" for a list or a table."""
        if isinstance(self.value, bool):
            return str(self.value).lower()
        return "" if self.value is None or isinstance(self.value, list | dict) else str(self.value)

    def at(self, key: str) -> "Setting":
        value = self.value.get(key) if isinstance(self.value, dict) else None
        return Setting(value, (*self.keys, key))

    def entries(self) -> Iterator[tuple[str, "Setting"]]:
        """Yield the keys and values of a table."""
        return ((key, self.at(key)) for key in (self.value if isinstance(self.value, dict) else ()))

    def items(self) -> list["Setting"]:
        """Return the items of a list. Any other value counts as a list of one."""
        values = self.value if isinstance(self.value, list) else [self.value]
        return [Setting(value, self.keys) for value in values if value is not None]


class Capability(NamedTuple):
    """One thing that an agent will run or may do."""

    kind: Kind
    label: str  # such as a hook's event, or the key of a permission
    detail: str  # such as the command; it may still hold a credential
    value: Any  # all that it consists of. It is compared, and never shown
    at: tuple[str, ...] | Span = ()  # its place, or the words that lead there
    is_item: bool = False  # one of a list: another detail makes it another capability
    commands: Sequence[str] = ()  # the shell lines that it runs
    folder: str = ""  # where they run, if the setting says
    risk: Risk | None = None
    caveat: str = ""  # a clause that limits the risk
    is_minor: bool = False  # the risk is so usual and so brief that a note will do


class Include(NamedTuple):
    """A further file that a setting makes the agent read."""

    file: "CapabilityFile"
    folder: str = ""  # its pattern counts from here, as seen from the setting's own folder


Reader = Callable[[Setting], Iterable[Capability | Include]]


class CapabilityFile(NamedTuple):
    """A file from which an agent takes capabilities. The pattern is written as for a `File`."""

    pattern: str
    # Each key's reader. A slash leads into a table, `*` is any key, and "" is the whole file.
    keys: Mapping[str, Reader] = {}
    parse: Callable[[Content], Parsed] = read_jsonc
    code: Kind | None = None  # the file is itself a program that the agent runs, of this kind
    inline: str = ""  # a pattern whose one matching group is a command in the file's text
    beside: Sequence["CapabilityFile"] = ()  # further files that count where this one exists
    is_page: bool = False  # a skill, command or subagent, whose settings are its front matter
    is_shared: bool = False  # it mostly serves other programs, so only the declared keys count
    needs_sign: bool = False  # it counts only where the agent is in use
    is_shipped: bool = False  # part of a plugin, whose commands run in other people's projects


def code_in(folder: str, *endings: str, kind: Kind = "plugin") -> list[CapabilityFile]:
    """Declare a folder of programs that the agent runs."""
    return [CapabilityFile(f"{folder}/**{ending}", code=kind) for ending in endings or [""]]
