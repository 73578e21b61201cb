"""Whether one file or line reaches one agent in one launch, and what stands in its way."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from loadlint.loading.agent import Agent
from loadlint.loading.imports import attempts, included, walk
from loadlint.loading.plan import Delivery, Import, Launch, Plan, Reason
from loadlint.loading.skills.skill import SKILL_FILE
from loadlint.project.arrival import WORDS, arriving_lines, reasons_against
from loadlint.project.project import Project
from loadlint.project.prompt_files import prompt_files
from loadlint.project.readers import declaration, instructed_folder
from loadlint.project.runs import Run
from loadlint.snapshot.node import Edit, Node
from loadlint.text.content import Span, without
from loadlint.text.markdown import body_start
from loadlint.text.paths import inside, name_of, parent, upwards
from loadlint.text.phrases import folder_name

REFUSALS = {
    "needs-approval": "it lies outside the launch folder, so its import in {host} awaits approval",
    "too-deep": "its import in {host} is too deep: {detail}",
    "dropped": "its import in {host} is dropped: {detail}",
}


class Obstacle(NamedTuple):
    """The reason why some text does not arrive."""

    reason: Reason
    file: Node  # the file that was asked about, or the one that would import it
    folder: str | None = None  # a launch there would meet the file
    is_never_met: bool = False  # the agent's model knows of no launch that meets the file


class WhyQuery:
    """A question about one file or line, agent and launch. `line` is None for the whole file."""

    def __init__(
        self, project: Project, agent: Agent, launch: Launch, file: Node, line: Span | None
    ) -> None:
        self.project, self.agent, self.launch = project, agent, launch
        self.file, self.line = file, line

    def launched(self, launch: Launch) -> "WhyQuery":
        return WhyQuery(self.project, self.agent, launch, self.file, self.line)

    def after(self, edits: Iterable[Edit], path: str) -> "WhyQuery":
        """Ask again once the tree is edited, and the text stands in `path`."""
        project = self.project.after(edits)
        file, line = project.look(path), None
        if self.line:
            start = file.content.text.rfind(self.text)
            line = Span(start, start + len(self.text))
        return WhyQuery(project, self.agent, self.launch, file, line)

    @property
    def text(self) -> str:
        """The text that was asked about: the line, or the file without its front matter."""
        content = self.file.content
        return content.slice(self.line or Span(body_start(content), len(content.text)))

    @cached_property
    def run(self) -> Run:
        return self.project.run(self.agent, self.launch)

    @property
    def plan(self) -> Plan:
        return self.run.plan

    def met(self, file: Node) -> list[Delivery]:
        return [each for each in self.plan.deliveries if each.file.real == file.real]

    @cached_property
    def delivery(self) -> Delivery | None:
        """The delivery that brings the text from its own file."""
        return next(filter(self._brings, self.met(self.file)), None)

    def _brings(self, delivery: Delivery) -> bool:
        missing = without(self.line, sorted(delivery.spans)) if self.line else delivery.lost
        return bool(delivery.spans) and not any(map(self.file.content.shows, missing))

    @cached_property
    def twins(self) -> list[Delivery]:
        """The deliveries that bring the same text from other files, if all of it comes that way."""
        wanted = {line.strip() for line in self.text.split("\n") if WORDS.match(line)}
        found = []
        for delivery in self.plan.deliveries:
            if wanted and (shared := wanted & arriving_lines(delivery).keys()):
                found.append(delivery)
                wanted -= shared
        return [] if wanted else found

    @property
    def arrives(self) -> bool:
        return bool(self.delivery or self.twins)

    @property
    def gap_in_model(self) -> str | None:
        """Say why loadlint cannot tell whether the agent reads a file that its model never met."""
        environment, agent, path = self.project.environment, self.agent, self.file.path
        if self.met(self.file) or not self.obstacle.is_never_met:
            return None
        above = instructed_folder(path[1:])
        is_above = os.path.isabs(path) and inside(environment.absolute("")[1:], above)
        if is_above and declaration(agent, path):
            return "loadlint does not follow it above the repository's root"
        if name_of(path) == SKILL_FILE and not agent.skills.searches:
            return "loadlint has no model of its skills"
        if not any(file.real == self.file.real for file, _ in prompt_files(environment)):
            is_at_home = os.path.isabs(path) and not agent.own_folders.isdisjoint(path.split("/"))
            return "loadlint has no model of this file in the home" if is_at_home else None
        if any(environment.present(up, [f".{agent.name}-plugin"]) for up in upwards(parent(path))):
            if agent.skills.plugins:
                return "no plugin that loads lists it, and loadlint models only those listings"
            return "loadlint has no model of its plugins"
        # The model is whole for the folders that it searches, and for single files.
        folders = {
            "/".join(pair)
            for pair in pairwise(path.split("/")[:-1])
            if pair[0] in agent.own_folders
        }
        searched = {
            each.pattern.partition("/*")[0] for each in (*agent.loader.files, *agent.skills.files)
        }
        return "loadlint has no model of this kind of file" if folders - searched else None

    @cached_property
    def obstacle(self) -> Obstacle:
        """What keeps the text out. Ask only about text that does not arrive."""
        if failure := self.plan.failure:
            return Obstacle(Reason("setting", f"it refuses to start: {failure}"), self.file)
        for file in self._importers_and_itself():
            if found := self._refused(file) or self._recorded(file) or self._elsewhere(file):
                return found
        for misplaced in self.project.inventory.misplaced_files(self.agent):
            if misplaced.candidate.file.real == self.file.real:
                return Obstacle(Reason("place", f"it {misplaced.reason}"), self.file)
        return Obstacle(Reason("place", self._never_read()), self.file, is_never_met=True)

    def _importers_and_itself(self) -> Iterator[Node]:
        """Yield the file, then one that would import it, and so on up to one of the agent's own."""
        file: Node | None = self.file
        seen = set()
        while file and file.real not in seen:
            yield file
            seen.add(file.real)
            file = self._importers.get(file.real)

    @cached_property
    def _importers(self) -> dict[str, Node]:
        """Map a real path to the first file that would import or include it."""
        environment, imports = self.project.environment, self.agent.loader.imports
        own = self.project.inventory.files(self.agent)
        found = {
            file.real: host
            for host, _, declared in own
            if declared.includes
            for file in included(environment, declared.includes, host)
        }
        if not imports:
            return found
        entered = set()

        def attempts_in(file: Node, hops: int) -> list[Import] | None:
            if file.real in entered:
                return None
            entered.add(file.real)
            return attempts(environment, imports, file, "", False)

        # This launch's files come first, since they are the closest to bringing the text.
        tops = [each.file for each in self.plan.deliveries if not each.inert_imports]
        tops += (each.file for each in own if each.declared.imports)
        return found | {
            file.real: cause.host
            for top in tops
            if "@" in top.content.text
            for file, cause, _ in walk(environment, top, attempts_in)
            if cause
        }

    def _recorded(self, file: Node) -> Obstacle | None:
        # A delivery that brings some of the file explains more than one that skips it.
        met = sorted(self.met(file), key=lambda each: (not each.spans, each.fate == "duplicate"))
        if not met or (file is not self.file and any(each.spans for each in met)):
            return None
        reason = met[0].reason
        if self.line and file is self.file:
            reason = next(reasons_against(met, self.line), None)
        return Obstacle(reason, file) if reason else None

    def _refused(self, file: Node) -> Obstacle | None:
        """Blame a refused import, even for a hidden file, since the import was to mend that."""
        if any(each.spans or each.fate == "waiting" for each in self.met(file)):
            return None
        for attempt in (each for segment in self.plan.segments for each in segment.imports):
            is_refused = attempt.target is not None and attempt.outcome in REFUSALS
            if is_refused and self.project.look(attempt.target or "").real == file.real:
                host = self.project.environment.show(attempt.host.path)
                detail = REFUSALS[attempt.outcome].format(host=host, detail=attempt.detail)
                folder = self.launch.folder
                while not inside(file.real, folder):
                    folder = parent(folder)
                is_outside = attempt.outcome == "needs-approval"
                return Obstacle(Reason("place", detail), file, folder if is_outside else None)
        return None

    def _elsewhere(self, file: Node) -> Obstacle | None:
        """Explain a file of the agent's that only a read or another launch would find."""
        inventory, here = self.project.inventory, self.launch.folder
        own = (each for each in inventory.files(self.agent) if each.file.real == file.real)
        # Nobody starts an agent inside an agent's own folder.
        own = (each for each in own if inventory.counts(each) or inventory.skips(each.file.path))
        for folder in dict.fromkeys(each.folder for each in own if not self.met(file)):
            where = folder_name(folder)
            after_read = self.launched(Launch(here, (*self.launch.reads, folder + "/")))
            if later := after_read.met(file):
                comes = any(each.spans or each.fate == "waiting" for each in later)
                waiting = Reason("waiting", f"a read in {where}")
                return Obstacle(waiting if comes else later[0].reason or waiting, file, folder)
            if folder != here and self.launched(Launch(folder)).met(file):
                side = "above" if inside(here, folder) else "beside"
                side = "below" if inside(folder, here) else side
                detail = f"{where} lies {side} the launch folder"
                return Obstacle(Reason("place", detail), file, folder)
        return None

    def _never_read(self) -> str:
        clause = "it does not look for this file"
        if self.agent.loader.imports:
            clause += ", and nothing that it loads imports it"
        sent = (each.file for each in self.plan.deliveries if each.spans)
        if host := next((each for each in sent if self.file.path in each.content.text), None):
            shown = self.project.environment.show(host.path)
            clause += f"; {shown} names it, which leaves it to the model to open"
        return clause
