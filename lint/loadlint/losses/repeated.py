"""Text that an agent is sent twice at start-up."""

from collections import Counter
from collections.abc import Iterator

from loadlint.loading.plan import Delivery
from loadlint.project.project import Project
from loadlint.project.runs import FileOutcome, segments_of
from loadlint.text.content import Content, once
from loadlint.text.markdown import body_start
from loadlint.text.paths import parent


def repeats(project: Project) -> Iterator[tuple[Delivery, list[FileOutcome]]]:
    """Yield, for each path that repeats a text, the text's first delivery and the repeats."""
    found: dict[str, tuple[Delivery, list[FileOutcome]]] = {}
    for agent in project.agents:
        runs = project.runs_of(agent)
        sent = {
            segment: [each for each in segment.deliveries if each.arrives_at_startup]
            for segment in segments_of(runs)
        }
        times = Counter(_text(each) for deliveries in sent.values() for each in deliveries)
        # Only a text that stands twice among all segments can stand twice in one launch.
        suspects = {each: [d for d in sent[each] if times[_text(d)] > 1] for each in sent}
        for run in runs:
            first: dict[str, Delivery] = {}
            again: dict[str, Delivery] = {}
            for delivery in (each for segment in run.plan.segments for each in suspects[segment]):
                earlier = first.get(_text(delivery))
                if earlier and not _is_own_folder(earlier, delivery):
                    again.setdefault(delivery.file.path, delivery)
                first.setdefault(_text(delivery), delivery)
            for path, delivery in again.items():
                _, outcomes = found.setdefault(path, (first[_text(delivery)], []))
                outcomes.append(FileOutcome(agent, delivery, [run]))
    yield from found.values()


def _text(delivery: Delivery) -> str:
    return _body(delivery.file.content)


@once
def _body(content: Content) -> str:
    """Return the text without what a copy may change: its front matter and line endings."""
    return content.text[body_start(content) :].replace("\r\n", "\n").strip() or content.text


def _is_own_folder(earlier: Delivery, again: Delivery) -> bool:
    """Return True if the repeat comes only from a launch in the folder of a link's target."""
    link, target = earlier.file, again.file
    is_direct = not earlier.importer and not again.importer
    return is_direct and link.real == target.path and parent(link.path) != parent(target.path)
