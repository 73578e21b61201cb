"""Start-up: the first kind of file that has any text wins, and the other kinds send nothing."""

from loadlint.agents.hermes.prompt import Piece, Prompt, Section, cut, excerpt, length
from loadlint.agents.hermes.settings import GLOBAL_NAMES, HermesSettings, settings_for
from loadlint.agents.hermes.text import read, refusal, without_front_matter
from loadlint.loading.environment import Environment, remembered, typical_absolute
from loadlint.loading.files import File
from loadlint.loading.plan import Budget, Delivery, When, unusable, withheld
from loadlint.snapshot.node import Node
from loadlint.text.content import first_bad_byte
from loadlint.text.paths import depth, downwards, name_of, parent, relative

OWN = (File(".hermes.md", own=True), File("HERMES.md", own=True))
CHAIN = (File("AGENTS.override.md", "override"), File("AGENTS.md"), File("agents.md"))
CLAUDE = (File("CLAUDE.md"), File("claude.md"))
CURSOR = (File(".cursorrules"), File(".cursor/rules/**.mdc", "rule"))
FILES = (*OWN, *CHAIN, *CLAUDE, *CURSOR)
GAP = Piece("\n\n")


def names(files: tuple[File, ...], old: bool) -> tuple[str, ...]:
    """Return the files' names, without the override for the old loader."""
    return tuple(file.pattern for file in files if not old or file.role != "override")


def _obstacle(file: Node, top: str, old: bool, winner: Node | None, when: When) -> Delivery | None:
    """Return why Hermes passes over a file, or None if it takes the file."""
    if not file.is_file:
        return unusable(file, when)
    if not old and (reason := refusal(file, top)):
        return withheld(file, when, "link", reason)
    if read(file, old).body:
        return withheld(file, when, "hidden", by=winner) if winner else None
    if first_bad_byte(file.content) is not None:
        return withheld(file, when, "encoding", "it is not UTF-8")
    return withheld(file, when, "blank")


@remembered
def choose(
    environment: Environment,
    folder: str,
    names: tuple[str, ...],
    boundary: str,
    winner: Node | None = None,
    when: When = "start-up",
) -> tuple[Node | None, list[Delivery]]:
    """Return the first file with text, unless `winner` hides it, and the files passed over."""
    first, passed_over, old = None, [], settings_for(environment).old
    for file in environment.present(folder, names):
        if blocked := _obstacle(file, boundary, old, winner or first, when):
            passed_over.append(blocked)
        else:
            first = file
    return first, passed_over


@remembered
def section_of(environment: Environment, path: str, front_matter: bool = True) -> Section:
    file, old = environment.look(path), settings_for(environment).old
    text = read(file, old)
    return Section(file, text if front_matter else without_front_matter(text), old)


@remembered
def _cut_alone(environment: Environment, section: Section, label: str, cap: int) -> list[Piece]:
    path = section.file.path
    spelled = environment.absolute(path) if environment.home else typical_absolute(path)
    return cut(section.with_heading(label), cap, label + spelled)


class Startup:
    def __init__(self, environment: Environment, settings: HermesSettings, folder: str) -> None:
        self.environment, self.settings, self.folder = environment, settings, folder
        root = environment.git_root(folder)
        self.root = folder if root is None else root
        self.chain = downwards(self.root, folder)
        self.prompt = Prompt()
        self.winner: Node | None = None
        self.passed_over: list[Delivery] = []

    def build(self) -> Prompt:
        self._home_files()
        self.prompt.budget = Budget(0, self.settings.cap.size, "characters")
        self._own_file()
        self._chain()
        if file := self._first(self.folder, names(CLAUDE, self.settings.old)):
            self._send_alone(file, front_matter=True)
        self._cursor_rules()
        self.prompt.deliveries += self.passed_over
        return self.prompt

    def _usable(self, file: Node, hidden_by: Node | None) -> bool:
        if blocked := _obstacle(file, self.root, self.settings.old, hidden_by, "start-up"):
            self.passed_over.append(blocked)
        return not blocked

    def _first(self, folder: str, names: tuple[str, ...]) -> Node | None:
        first, passed_over = choose(self.environment, folder, names, self.root, self.winner)
        self.passed_over += passed_over
        return first

    def _send_alone(self, file: Node, *, front_matter: bool) -> None:
        section = section_of(self.environment, file.path, front_matter)
        pieces = section.with_heading(name_of(file.path))
        self.prompt.send_alone(section, pieces, self.settings.cap)
        self.prompt.budget = Budget(length(pieces), self.settings.cap.size, "characters")
        self.winner = file

    def _home_files(self) -> None:
        settings = self.settings
        if not settings.home:
            return
        if soul := self._first(settings.home, ("SOUL.md",)):
            section = Section(soul, read(soul, settings.old), settings.old, blocks=settings.old)
            self.prompt.send_alone(section, [section.body("SOUL.md")], settings.cap)
        if settings.global_context and (file := self._first(settings.home, GLOBAL_NAMES)):
            as_project = Startup(
                self.environment, settings._replace(home=None), self.folder
            ).build()
            sent = (d.file.real for d in as_project.deliveries if d.spans or d.triggers)
            if file.real not in map(self.environment.absolute, sent):
                self._send_alone(file, front_matter=False)
                self.winner = None

    def _own_file(self) -> None:
        nearest, own = None, names(OWN, self.settings.old)
        for folder in reversed(self.chain):
            for file in self.environment.present(folder, own):
                if self._usable(file, nearest):
                    self._send_alone(file, front_matter=False)
                if file.is_file:  # even a blank one ends the search
                    nearest = nearest or file

    def _chain(self) -> None:
        old, cap, known = self.settings.old, self.settings.cap, names(CHAIN, self.settings.old)
        sizes: dict[Section, int] = {}
        pieces: list[Piece] = []
        earlier: dict[str, Node] = {}
        for folder in [self.folder] if old else self.chain:
            if not (file := self._first(folder, known)):
                continue
            if (same := earlier.setdefault(read(file, old).body, file)) is not file:
                self.passed_over.append(withheld(file, "start-up", "duplicate", by=same))
                continue
            label = "../" * (depth(self.folder) - depth(folder)) + name_of(file.path)
            section = section_of(self.environment, file.path)
            kept = section.with_heading(label)
            if (size := length(kept)) > cap.size:
                self.prompt.note_overflow(file, size, cap, "start-up")
                kept = _cut_alone(self.environment, section, label, cap.size)
            pieces += [GAP, *kept] if sizes else kept
            sizes[section] = size + len(GAP.text)
        if sizes:
            sizes[section] -= len(GAP.text)  # none follows the last
            self._send_together(sizes, pieces, is_joined=len(sizes) > 1)
            self.winner = section.file

    def _cursor_rules(self) -> None:
        legacy, rules = (self.environment.find(self.folder, each.pattern) for each in CURSOR)
        # Subfolders of the rules folder are not read.
        rules = [file for file in rules if depth(parent(file.path)) == depth(self.folder) + 2]
        sizes: dict[Section, int] = {}
        pieces: list[Piece] = []
        for file in legacy + rules:
            if self._usable(file, self.winner):
                section = section_of(self.environment, file.path)
                own = [*section.with_heading(relative(file.path, self.folder)), GAP]
                sizes[section] = length(own)
                pieces += own
        if sizes:
            self._send_together(sizes, pieces, is_joined=True)

    def _send_together(
        self, sizes: dict[Section, int], pieces: list[Piece], *, is_joined: bool
    ) -> None:
        """Send several sections. If they are joined, one cap cuts them all."""
        cap, total = self.settings.cap.size, length(pieces)
        self.prompt.budget = Budget(sum(sizes.values()), cap, "characters")
        if is_joined and total > cap:
            shares = tuple((section.file, size) for section, size in sizes.items())
            middle = excerpt(pieces, int(cap * 0.7), total - int(cap * 0.2))
            losers = tuple(dict.fromkeys(piece.section.file for piece in middle if piece.section))
            self.prompt.overflows.append(self.settings.cap.overflow(shares, losers))
            pieces = cut(pieces, cap)
        self.prompt.send(list(sizes), pieces, "start-up")
