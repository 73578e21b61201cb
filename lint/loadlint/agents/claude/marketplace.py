"""The plugins of a repository: those that a marketplace offers, and those that stand alone."""

from collections.abc import Iterator, Sequence
from typing import Any

from loadlint.agents.claude.plugin import MANIFEST, MARK, Entry, read_plugin, unreadable
from loadlint.loading.environment import Environment
from loadlint.loading.files import Fault
from loadlint.loading.skills.skill import Package, Plugins
from loadlint.snapshot.node import Node
from loadlint.text.paths import join, locate
from loadlint.text.settings import Parsed, read_json

MARKETPLACE = f"{MARK}/marketplace.json"


def _read(environment: Environment, folders: Sequence[str]) -> Package:
    faults: list[tuple[Node, Fault]] = []
    plugins: list[tuple[str, Entry | None]] = []
    for folder in folders:
        if (file := environment.look(join(folder, MARKETPLACE))).is_file:
            for found in _entries(environment, folder, file):
                if isinstance(found, Fault):
                    faults.append((file, found))
                else:
                    plugins.append(found)
    offered = {folder for folder, _ in plugins}
    alone = (folder for folder in folders if environment.look(join(folder, MANIFEST)).is_file)
    plugins += ((folder, None) for folder in alone if folder not in offered)
    packages = [read_plugin(environment, folder, entry) for folder, entry in plugins]
    # Several entries may share one folder, and each deliver some of its skills.
    skills = {(s.file.path, s.name): s for each in packages for s in each.skills}
    delivered = {skill.file.real for skill in skills.values()}
    misplaced = (m for each in packages for m in each.misplaced if m.file.real not in delivered)
    faults += (fault for each in packages for fault in each.faults)
    return Package([*skills.values()], [*dict.fromkeys(faults)], [*dict.fromkeys(misplaced)])


def _entries(environment: Environment, top: str, file: Node) -> Iterator[tuple[str, Entry] | Fault]:
    """Yield the folder and the entry of each local plugin, or else why it cannot be installed."""
    parsed = read_json(file.content)
    if fault := unreadable(file, "Claude Code installs no plugin of this marketplace"):
        yield fault
    tables: Any = parsed.get("plugins")
    for table in tables if isinstance(tables, list) else ():
        name, source = (Parsed(table).get(key) for key in ("name", "source"))
        if not isinstance(source, str):
            continue  # it lies in another repository
        cannot, place = f"Claude Code cannot install `{name}`", f'"{source}"'
        base = parsed.get("metadata", "pluginRoot")
        is_spelled = source.startswith("./") or source == "."
        if not is_spelled and not isinstance(base, str):
            yield Fault(
                place, f"{cannot}: its `source` does not start with ./", f"write ./{source}"
            )
            continue
        folder = locate(top, source if is_spelled else f"{base}/{source}")
        if folder is None or environment.tree.ignores(folder + "/"):
            continue  # a build makes it
        if (node := environment.look(folder)).kind == "folder":
            yield folder, Entry(file, table, shares_folder=folder == top)
        elif not node.is_out_of_sight:
            remedy = "write the plugin's folder as its `source`, or remove the entry"
            yield Fault(place, f"{cannot}: there is no folder {folder}", remedy)


PLUGINS = Plugins(MARK, _read)
