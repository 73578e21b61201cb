"""Runs one installed agent on a copy of the project, and compares it with its model."""

import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from loadlint.config.schema import Config
from loadlint.errors import LoadlintError
from loadlint.loading.agent import Agent
from loadlint.loading.environment import Environment
from loadlint.loading.plan import Launch, Plan
from loadlint.project.project import Project
from loadlint.snapshot.disk import DiskSnapshot
from loadlint.text.paths import inside, join, locate, parent
from loadlint.verify import cases, copy, markers, sandbox, tables
from loadlint.verify.cases import Case, Files
from loadlint.verify.launchers import LAUNCHERS
from loadlint.verify.lines import Mismatch, differences, tally

PROBE = "loadlint-probe"
MOST_READS = 10
CODEX_TRUST = ".codex/config.toml"
EMPTY_REPOSITORY = {".git/HEAD": "ref: refs/heads/main\n", ".git/objects/x": "", ".git/refs/.x": ""}


class Verdict(NamedTuple):
    """The result of comparing one real agent with its model."""

    version: str
    modelled: str  # the version that the prediction is for
    files: int  # how many the model predicts to arrive
    lines: int
    left_out: list[str]  # those that arrive in the project, but not in the copy
    older_loader: str | None  # the value of the agent's `version` option that had to be assumed
    differences: Sequence[Mismatch] = ()
    case: Case | None = None  # None where markers make the difference vanish


class Capture(NamedTuple):
    """What the model predicted and what the agent sent in one run, with the text of each file."""

    plan: Plan
    sent: str
    texts: dict[str, str]

    def differences(self, own_words: Counter[str] | None) -> list[Mismatch]:
        return differences(self.texts, self.plan.prompt(), self.sent, own_words)


class AgentRun:
    """One comparison of an installed agent with its model, for one launch."""

    def __init__(
        self, project: Project, agent: Agent, program: sandbox.Program, launch: Launch
    ) -> None:
        self.project, self.agent, self.program = project, agent, program
        self.version = sandbox.version_of(program)
        self.options = copy.options(project, agent)
        self.older_loader = self._older_loader()
        if self.older_loader:
            self.options["version"] = self.older_loader
        self.trusted = "." if self.options.get("trusted", True) else None
        self.in_git = project.tree.look(".git").exists
        self.instructions = copy.instructions(project)
        self.settings = copy.settings(project, agent, self.instructions)
        reads = (self._path_to_read(path) for path in launch.reads or self._nested(launch.folder))
        self.launch = Launch(launch.folder, tuple(dict.fromkeys(reads)))

    def _older_loader(self) -> str | None:
        release = self.version.rpartition(".")[0]
        known = self.agent.settings.options.get("version", {}).get("enum", ())
        return release if release in known and not self._modelled().startswith(release) else None

    def _modelled(self) -> str:
        return str(self.options.get("version", self.agent.evidence.version))

    def _nested(self, top: str) -> list[str]:
        """Return the shallowest folders below the launch folder that have a file of their own."""
        folders = (launch.folder for launch in self.project.launches(self.agent))
        below = [folder + "/" for folder in folders if inside(folder, top) and folder != top]
        return sorted(below, key=lambda folder: folder.count("/"))[:MOST_READS]

    def _path_to_read(self, path: str) -> str:
        """Return a path to read. Reading an instruction file would look like loading it."""
        is_taken = path.endswith("/") or path in self.instructions or path in self.settings
        return join(parent(path), PROBE) if is_taken else path

    def run(self) -> Verdict:
        real = self._capture(self.instructions)
        on_original = self.agent.load(self.project.environment, self.launch)
        wanted = {each.file.path for each in on_original.deliveries if each.spans}
        arriving = [each.file for each in real.plan.deliveries if each.spans]
        verdict = Verdict(
            self.version,
            modelled=self._modelled(),
            files=len({file.real for file in arriving}),
            lines=tally(real.plan.prompt()).total(),
            left_out=sorted(wanted - {file.path for file in arriving}),
            older_loader=self.older_loader,
        )
        if not (suspected := real.differences(own_words=None)):
            return verdict
        # The run with markers records the case. It also shows which lines are the agent's own.
        files = self._marked(real, suspected)
        control = self._capture(files)
        marks = tuple(tally("\n".join(control.texts.values())))
        sent = tally(control.sent).elements()
        own_words = Counter(k for k in sent if not (k.startswith(marks) or k.endswith(marks)))
        if not real.differences(own_words):
            return verdict
        # Tags and fences get no marker, so only a run without them shows the agent's own.
        plain = files | {path: {"text": f"- {PROBE}\n"} for path in control.texts}
        always = tally(self._capture(plain).sent)
        case = self._case(files, control) if control.differences(always) else None
        return verdict._replace(differences=real.differences(own_words | always), case=case)

    def _with_surroundings(self, instructions: Files) -> Files:
        probes: Files = {path: {"text": "\n"} for path in self.launch.reads}
        files = instructions | self.settings | probes
        for path in files:
            if ".." in path.split("/"):  # git refuses to check such a tree out
                raise LoadlintError(f"the path {path} would leave the copy")
        return files

    def _capture(self, instructions: Files) -> Capture:
        with tempfile.TemporaryDirectory(prefix="loadlint-") as folder:
            scratch = Path(folder).resolve()
            self._refuse_files_above(scratch)
            root = scratch / "repo"
            cases.write(root, self._with_surroundings(instructions))
            cases.write(root, EMPTY_REPOSITORY if self.in_git else {})
            (root / self.launch.folder).mkdir(parents=True, exist_ok=True)
            tree = DiskSnapshot(str(root), self.project.tree.eager_paths, tracked=lambda path: True)
            config = Config(tuning={self.agent.name: self.options})
            plan = self.agent.load(Environment(tree, config), self.launch)
            texts = {
                path: tree.look(path).content.text
                for path, spec in instructions.items()
                if "symlink" not in spec
            }
            visit = sandbox.Visit(self.launch.folder, self.launch.reads, self.trusted, self.options)
            outcome = sandbox.run(self.program, scratch, visit)
        refused_as_predicted = plan.failure and outcome.status
        if not outcome.finished and not refused_as_predicted:
            raise LoadlintError(outcome.trouble)
        return Capture(plan, outcome.prompt, texts)

    def _marked(self, real: Capture, found: Sequence[Mismatch]) -> Files:
        """Return the files that play a part in this launch, with markers for their text."""
        paths = {each.file.path for each in real.plan.deliveries} | {each.path for each in found}
        imports = (each for segment in real.plan.segments for each in segment.imports)
        paths |= {each.target for each in imports if each.target}
        links = {
            path: locate(parent(path), spec["symlink"]) or ""
            for path, spec in self.instructions.items()
            if "symlink" in spec
        }
        paths |= {links[path] for path in paths & links.keys()}
        paths |= {path for path, target in links.items() if target in paths}
        words = markers.vocabulary([*paths, *self.launch.reads])
        in_characters = real.plan.budget and real.plan.budget.unit == "characters"
        files = {path: self.instructions[path] for path in sorted(paths & links.keys())}
        for number, path in enumerate(sorted(paths & real.texts.keys()), 1):
            text = real.texts[path]
            size = len(text if in_characters else cases.content(self.instructions[path]))
            files[path] = markers.marked(text, size, f"F{number}L", words)
        return files

    def _case(self, files: Files, control: Capture) -> Case:
        case: Case = {
            "id": f"{self.agent.name}/verify-{self.version}",
            "agent": self.agent.name,
            "version": self.version,
            "git": self.in_git,
            "cwd": self.launch.folder or ".",
            "touch": list(self.launch.reads),
            "config": {self.agent.name: self.options} if self.options else {},
            "files": self._with_surroundings(files),
        }
        # Recordings assume that the folder is trusted, except that Codex's cases must say so.
        if self.trusted and (trust := LAUNCHERS[self.agent.name].trust.get(CODEX_TRUST)):
            case["home"] = {CODEX_TRUST: {"text": tables.dump(CODEX_TRUST, trust)}}
        case["observed"] = cases.observe(case, control.sent)
        twice = {key for key, times in tally(control.sent).items() if times > 1 and key[:2] == "- "}
        repeated = [path for path, text in control.texts.items() if twice & tally(text).keys()]
        return case | {"repeated": repeated} if repeated else case

    def _refuse_files_above(self, scratch: Path) -> None:
        """Raise if the agent could find a file above the copy, since some search up to `/`."""
        names = {".env", *(pattern.partition("/")[0] for pattern in self.agent.patterns)}
        names |= set() if self.in_git else {".git"}
        for place in (folder / name for folder in scratch.parents for name in sorted(names)):
            if place.exists():
                raise LoadlintError(f"it would find {place} above the copy; set TMPDIR elsewhere")
