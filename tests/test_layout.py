"""Imports point one way, and rules know roles rather than names."""

import ast
import re
import shutil
import textwrap

import pytest

from loadlint.agents import all_agents
from support import ROOT

PACKAGE, RULES = ROOT / "lint/loadlint", ROOT / "rules/loadlint_rules"
# Each may import only what stands after it.
LAYERS = """
    __main__ __init__ action commands lsp verify api workspace report views fix checker rule
    compare remedies losses project agents loading config snapshot text cores errors
""".split()


def nodes(file):
    return ast.walk(ast.parse(file.read_text(encoding="utf-8")))


def imports(file):
    for node in nodes(file):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("layer", sorted({path.stem for path in PACKAGE.glob("[a-z]*")} - {"py"}))
def test_imports_point_down(layer):
    allowed = {*LAYERS[LAYERS.index(layer) :], "__version__"}
    files = [*PACKAGE.glob(f"{layer}.py"), *PACKAGE.glob(f"{layer}/**/*.py")]
    assert files
    used = [(file.name, name.split(".")) for file in files for name in imports(file)]
    assert [use for use in used if use[1][0] == "loadlint" and use[1][1] not in allowed] == []
    knows_rules = {file for file, parts in used if parts[0] == "loadlint_rules"}
    assert knows_rules == ({"registry.py"} if layer == "checker" else set())


def test_rules_import_nothing_that_runs_or_shows_them():
    names = {name for file in RULES.rglob("*.py") for name in imports(file)}
    layers = {name.split(".")[1] for name in names if name.startswith("loadlint.")}
    assert layers <= set(LAYERS[LAYERS.index("rule") :])


def test_rules_name_no_agent_and_no_file_of_one():
    names = {name for agent in all_agents() for name in (agent.name, *agent.patterns)}
    for file in RULES.glob("*.py"):
        texts = {node.value for node in nodes(file) if isinstance(node, ast.Constant)}
        assert (file.name, texts & names) == (file.name, set())


def test_the_manuals_walk_through_works(repo, tmp_path):
    """A rule and an agent, each one new file, with no edit elsewhere."""
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    rule, agent = map(textwrap.dedent, re.findall(r"(?s)```python\n(.*?) *```", page))
    for package in (PACKAGE, RULES):
        shutil.copytree(package, tmp_path / "site" / package.name)
    (tmp_path / "site/loadlint_rules/some_rule.py").write_text(rule)
    (tmp_path / "site/loadlint/agents/some.py").write_text(agent)
    repo.stage({"SOME.md": "Be brief.\n", "AGENTS.md": "Test it.\n", ".claude/rules/a.md": ""})
    shown = repo.run("lint", PYTHONPATH=tmp_path / "site").out
    assert "error[shadowed-file] Some Agent" in shown
    assert "warning[some-rule]" in shown
