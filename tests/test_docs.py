"""The manual's commands, examples, links and generated parts."""

import json
import re
import shlex
from pathlib import Path
from xml.etree import ElementTree

import pytest

from loadlint.agents import all_agents
from loadlint.checker.registry import all_rules
from loadlint.commands.init.command import WORKFLOW
from loadlint.workspace import config_schema
from scripts import demo, generate
from support import ROOT, fill, link, run


def blocks(language, pages=generate.PAGES):
    fence = rf"(?ms)^```{language}\n(.*?)^```"
    return [block for page in pages for block in re.findall(fence, page.read_text())]


def prose(source):
    return re.sub(r"(?ms)^```.*?^```", "", source.read_text())


def page(name):
    return (ROOT / "docs" / name).read_text()


TUTORIAL = ROOT / "docs/tutorial.md"
OTHER_PAGES = [each for each in generate.PAGES if each != TUTORIAL]
COMMANDS = [
    line
    for block in blocks("sh", OTHER_PAGES)
    for line in block.splitlines()
    if line.startswith("lint")
]


@pytest.fixture
def example(repo, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    repo.commit({}).git("update-ref", "refs/remotes/origin/main", "HEAD")
    return repo.stage(demo.FILES)


@pytest.mark.parametrize("command", COMMANDS)
def test_command_runs(example, command):
    done = example.lint(*shlex.split(command, comments=True)[1:])
    assert done.code in (0, 1), done.err
    assert done.out or "--output" in command


def test_the_tutorial_prints_what_it_shows(tmp_path):
    """A `text` block holds some of what the commands above it print."""
    folder = tmp_path
    for commands, shown in re.findall(
        r"(?ms)^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", TUTORIAL.read_text()
    ):
        printed = " ".join(run(folder, "bash", "-c", f"exec 2>&1; {commands}").out.split())
        assert " ".join(shown.split()) in printed
        folder = tmp_path / "shop"
    assert "The costliest section" in (folder / "map.html").read_text()


def test_our_own_workflow_is_valid():
    schema, workflow = "--builtin-schema=vendor.github-workflows", ".github/workflows/ci.yml"
    assert run(ROOT, "check-jsonschema", schema, workflow).code == 0


def test_python_example_runs(example, capsys, monkeypatch):
    monkeypatch.chdir(example.root)
    (code,) = blocks("python")
    exec(code, {})
    assert "truncated-file" in capsys.readouterr().out


def test_yaml_examples_are_valid(repo, tmp_path):
    (workflow,), (hooks,), (config,) = (
        blocks("yaml", [ROOT / f"docs/{name}.md"]) for name in ("action", "hook", "config")
    )
    assert workflow == WORKFLOW.format(action="OWNER/loadlint@REVISION")
    repo.stage({"workflow.yml": workflow, "hooks.yaml": hooks, ".loadlint.yaml": config})
    schema = "--builtin-schema=vendor.github-workflows"
    assert repo.run("check-jsonschema", schema, "workflow.yml").code == 0
    assert (
        repo.run("pre-commit", "validate-config", "hooks.yaml", PRE_COMMIT_HOME=tmp_path).code == 0
    )
    assert repo.found("--fail-on=error") == [("unused-ignore", ".loadlint.yaml")] * 2


def test_demo_shows_four_faults(capsys):
    with demo.inside_example():
        assert demo.main([]) == 1
    assert "3 errors and 1 warning" in capsys.readouterr().out


def test_generated_parts_are_current():
    stale = [path.name for path, text in generate.texts().items() if path.read_text() != text]
    assert stale == [], "run `make docs`"
    drawn = ElementTree.parse(generate.PICTURE).iterfind(".//{*}text")
    words = "".join(element.text or "" for element in drawn).split()
    assert "".join(words) == "$lint" + "".join(generate.on_terminal("lint").split())


def test_links_lead_somewhere():
    links = [
        (source, *target.partition("#")[::2])
        for source in generate.PAGES
        for target in re.findall(r"\]\(([^)]+)\)(?!`)", prose(source))
    ]
    assert len(links) > len(all_rules())
    for source, path, anchor in links:
        headings = re.findall(
            r"(?m)^#+ (.+)", (source.parent / (path or source)).read_text(errors="replace")
        )
        assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_every_key_and_agent_is_documented(example):
    def keys(value):
        inner = (
            value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
        )
        return set(value if isinstance(value, dict) else ()).union(*map(keys, inner))

    reports = (example.lint(c, "--format", "json").out for c in ("check", "context", "map"))
    used = keys(list(map(json.loads, reports))) - {agent.name for agent in all_agents()}
    assert [key for key in used if f"`{key}`" not in page("output.md")] == []
    for key, shape in config_schema()["properties"].items():
        is_table = "properties" in shape and key != "rules"
        names = [f"{key}.{own}" for own in shape["properties"]] if is_table else [key]
        assert all(f"`{name}`" in page("config.md") for name in names)
    for agent in all_agents():
        (own_page,) = ROOT.glob(f"docs/agents/{agent.name}*.md")
        assert agent.evidence.version.split()[0] in own_page.read_text()


@pytest.mark.parametrize("agent", [agent.name for agent in all_agents()])
def test_layout_serves_every_agent(repo, agent):
    (tree,) = blocks("text", [ROOT / "docs/layout.md"])
    texts = {".": fill(330, "R"), "api": fill(330, "N")}
    rows = (line.partition(" -> ") for line in tree.splitlines())
    repo.stage({p: link(to) if to else texts[str(Path(p).parent)] for p, _, to in rows})
    repo.stage({"api/app.py": "pass\n"})

    def copies(*launch):
        prompt = repo.lint("context", *launch, "--agent", agent, "--print").out
        return [prompt.count(text.strip()) for text in texts.values()]

    title = next(each.title for each in all_agents() if each.name == agent).split(" (")[0]
    rows = re.findall(r"(?m)^\| (.+) \| (.+) \| (.+) \|$", page("layout.md"))
    (promised,) = (row[1:] for row in rows if title in row[0].split(", "))
    counts = {"both": [1, 1], "the root's": [1, 0], "that of `api/`": [0, 1]}
    assert [copies("api"), copies("--touch", "api/app.py")] == [counts[cell] for cell in promised]
    assert repo.found("--agent", agent, notes=True) == []


def test_own_instructions_pass():
    assert run(ROOT, "lint", "--worktree", "--fail-on=warning", "AGENTS.md").code == 0
