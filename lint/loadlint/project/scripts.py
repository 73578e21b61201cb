"""The scripts that hooks, servers and inline commands run, and those that skills hold."""

import re
from collections.abc import Iterator

from loadlint.loading.agent import Agent
from loadlint.loading.capabilities.capability import Capability
from loadlint.loading.skills.skill import SKILL_FILE, top_of
from loadlint.project.capabilities import Grant, Holder
from loadlint.project.project import Project
from loadlint.snapshot.node import Node
from loadlint.text.paths import inside, join, locate, name_of, parent, upwards
from loadlint.text.settings import read_json
from loadlint.text.shell import SCRIPT_ENDINGS, Command, commands_in, unquoted

ANY_ROOT = r"(?:\$\w+|\$\{.*\}|\$\(.*\)|%\w+%|\$env:\w+)/"
PROJECT_ROOT = (
    r"(?:\$\{?\w+_PROJECT_DIR(?::-[^}]*)?\}?|\$\{workspaceFolder\}|\$\(git rev-parse.*\))/"
)
PLUGIN_ROOT = r"\$\{?(?:\w*PLUGIN_ROOT|extensionPath)\}?/"
# With any of these, the author has allowed for a missing file, or the line may work elsewhere.
GUARDS = r"\[ +!? *-\w |\btest +-\w |\|\||\b(?:if|cd|pushd|command -v|which|Test-Path)\s"
NAMED_IN_A_SCRIPT = r"(?m)^[ \t]*(?:from|import) +\.*([\w.]+)|(?<![\w./-])([\w.-]*+[/.]?[\w./-]*+)"
IMPORT_ENDINGS = ("", ".js", ".ts", ".mjs", ".cjs")
PROJECT_SIGNS = "package.json pyproject.toml setup.py go.mod Cargo.toml pom.xml Gemfile".split()
SKILL_PARTS = ("scripts", "references", "reference")
LONGEST_PATH = 1000  # characters
INSTALLED = {"node_modules", ".git", ".venv", "venv", "__pycache__"}


def is_script(file: Node) -> bool:
    return file.real.lower().endswith(SCRIPT_ENDINGS) or file.content.data.startswith(b"#!")


def all_grants(project: Project) -> list[Grant]:
    """Return every capability: those in settings, the programs, and the scripts."""
    grants = project.grants_with_code
    scripts = [each for grant in grants for each in _scripts_run_by(project, grant)]
    for holder in skill_holders(project):
        held = filter(is_script, files_of_skill(project, holder))
        why = f"in the skill {name_of(holder.folder) or 'at the root'}"
        scripts += (_script(file, why, holder) for file in held)
    programs = {grant.file.real for grant in grants if grant.holder.declared.code}
    once = {(g.file.real, g.capability.label): g for g in reversed(scripts)}
    found = [*grants, *(grant for grant in once.values() if grant.file.real not in programs)]
    return sorted(found, key=lambda grant: (grant.file.real, grant.line))


def _script(file: Node, why: str, holder: Holder) -> Grant:
    content = file.content
    value = content.size if content.unreadable else content.data.replace(b"\r\n", b"\n")
    return Grant(Capability("script", file.real, why, value), file, holder)


def skill_holders(project: Project) -> list[Holder]:
    """Return each skill's file once, with the agents in use that search for it."""
    found: dict[str, Holder] = {}
    for holder in project.holders_with_code:
        if holder.declared.pattern == SKILL_FILE:
            found.setdefault(holder.file.real, holder)
    return [
        holder._replace(agents=_searching(project, holder) or holder.agents)
        for holder in found.values()
    ]


def _searching(project: Project, skill: Holder) -> tuple[Agent, ...]:
    return tuple(
        agent
        for agent in project.agents
        if any(f"/{top_of(each)}/" in f"/{skill.file.path}" for each in agent.skills.files)
    )


def files_of_skill(project: Project, skill: Holder) -> list[Node]:
    """Return the files in a skill's folder. In a folder of source code, not all are its own."""
    environment, top = project.environment, parent(skill.file.real)
    is_download = not top and not any(map(project.tree.holds, PROJECT_SIGNS))
    is_apart = is_download or "skill" in top.lower()
    folders = [top] if is_apart else [join(top, name) for name in SKILL_PARTS]
    paths = [path for folder in folders for path in project.tree.paths_below(folder, None, False)]
    if not is_apart:
        words = set(re.findall(r"(?<![\w./-])[\w./-]++", skill.file.content.text))
        named = (word.strip("/").rstrip(".") for word in sorted(words) if "." in word[1:-1])
        paths += filter(None, (locate(top, word) for word in named))
    own = (path for path in paths if INSTALLED.isdisjoint(path.split("/")))
    return [file for file in map(environment.look, dict.fromkeys(own)) if file.is_file]


def files_named_by(project: Project, grant: Grant) -> Iterator[Node]:
    """Yield the project's files that the commands name, as a program or as an argument."""
    for line in grant.capability.commands:
        commands = list(commands_in(line))
        folders = _folders(grant, commands)
        for word in dict.fromkeys(unquoted(word) for each in commands for word in each.words):
            path = _place(project, folders, word) if re.search(r"[./]", word) else None
            if path and (file := project.look(path)).is_file:
                yield file


def _folders(grant: Grant, commands: list[Command]) -> list[str]:
    """Return every folder from which a path in the commands may count, the likeliest first."""
    top = grant.holder.folder
    entered = [each.words[1] for each in commands[:20] if each.program == "cd" and each.words[1:]]
    inner = (
        locate(top, _without_root(unquoted(each))) for each in [grant.capability.folder, *entered]
    )
    around = [*upwards(parent(grant.file.path)), *upwards(parent(grant.file.real))]
    return list(dict.fromkeys([*filter(None, inner), top, *around]))


def _without_root(written: str) -> str:
    return re.sub(
        f"^(?:--?[\\w-]+=)?(?:{ANY_ROOT})?", "", written.replace("${/}", "/").replace("\\", "/")
    )


def _place(project: Project, folders: list[str], written: str) -> str | None:
    if len(written) > LONGEST_PATH:
        return None
    paths = (locate(folder, _without_root(written)) for folder in folders)
    return next((path for path in paths if path and project.tree.holds(path)), None)


def missing_scripts(project: Project, grant: Grant) -> Iterator[tuple[str, str]]:
    """Yield each script that a hook surely runs and the project lacks: as written, and its path."""
    holder = grant.holder
    # A skill may be copied to any project, and a plugin's entry may lie anywhere.
    if (
        grant.capability.kind != "hook"
        or holder.declared.is_page
        or grant.capability.folder not in ("", ".")
    ):
        return
    root = PLUGIN_ROOT if holder.declared.is_shipped else f"(?:{PROJECT_ROOT})?"
    for line in grant.capability.commands:
        commands = [] if re.search(GUARDS, line) else list(commands_in(line))
        for written in dict.fromkeys(each.runs for each in commands[:20]):
            found = re.fullmatch(rf"{root}([\w.@/-]+)", written)
            if not found or not (path := locate(holder.folder, found[1])):
                continue
            is_file = "/" in written or path.endswith(SCRIPT_ENDINGS)
            is_own = INSTALLED.isdisjoint(path.split("/")) and line.count(name_of(path)) == 1
            if is_file and is_own and not _place(project, _folders(grant, commands), written):
                yield found[1], path


def _scripts_run_by(project: Project, grant: Grant) -> Iterator[Grant]:
    capability, holder = grant.capability, grant.holder
    runners = {"mcp-server": "the MCP server", "hook": "the hook", "plugin": "the plugin"}
    runner = (
        f"{runners.get(capability.kind)} {grant.label}" if capability.label else grant.file.real
    )
    scripts = list(filter(is_script, files_named_by(project, grant)))
    yield from (_script(file, f"run by {runner}", holder) for file in scripts)
    for line in capability.commands:
        for command in commands_in(line):
            yield from _task(project, command, f"run by {runner}", holder)
    # A server's program may be the whole project, unless it lies in a tool's folder.
    if capability.kind == "hook" or all(script.real.startswith(".") for script in scripts):
        seen = {file.real for file in scripts}
        for script in scripts:
            for helper in _helpers_of(project, script, holder.folder):
                if helper.real not in seen:
                    seen.add(helper.real)
                    scripts += [helper] if inside(helper.real, parent(script.real)) else ()
                    yield _script(helper, f"named in {script.real}, for {runner}", holder)


def _helpers_of(project: Project, script: Node, top: str) -> Iterator[Node]:
    """Yield the scripts that a script imports, or names outside its comments."""
    text = re.sub(r"(?m)^[ \t]*(?:#|//|\*|echo\b).*|\$\w+", "", script.content.text)
    for module, word in dict.fromkeys(re.findall(NAMED_IN_A_SCRIPT, text)):
        if module:
            paths = [module.replace(".", "/") + end for end in (".py", "/__init__.py")]
        else:
            paths = [word + end for end in (IMPORT_ENDINGS if word.startswith(".") else [""])]
        for path in (path.lstrip("/") for path in paths if path.endswith(SCRIPT_ENDINGS)):
            beside = [parent(script.real)]
            place = _place(project, [*beside, top] if "/" in word else beside, path)
            place = place or _place(project, beside, name_of(path))
            if place and (file := project.look(place)).is_file:
                yield file


def _task(project: Project, command: Command, why: str, holder: Holder) -> Iterator[Grant]:
    """Yield the script of package.json, or the recipe of make or just, that a command runs."""
    words = (word for word in command.words[1:] if word != "run" and not word.startswith("-"))
    name, code = unquoted(next(words, "")), None
    if command.is_one_of("npm|pnpm|yarn|bun"):
        file = project.look(join(holder.folder, "package.json"))
        code = read_json(file.content).get("scripts", name) if file.is_file else None
    elif command.is_one_of("make|just") and name:
        file = project.look(
            join(holder.folder, {"make": "Makefile"}.get(command.program, "justfile"))
        )
        recipe = re.search(rf"(?m)^{re.escape(name)} *:(?!=).*(?:\n[ \t].*)*", file.content.text)
        code = recipe and recipe[0].partition(":")[2]
    if isinstance(code, str):
        task = Capability(
            "script", f"{command.program} {name}", f"{code.strip()} ({why})", code.split()
        )
        grant = Grant(task._replace(at=(name,), commands=[code]), file, holder)
        yield grant
        scripts = filter(is_script, files_named_by(project, grant))
        yield from (_script(script, why, holder) for script in scripts)
