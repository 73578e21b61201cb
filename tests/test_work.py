"""Speed, as counted work. The timings are in benchmarks/."""

import os
import sys

import pytest

from loadlint.snapshot.git.libgit2 import Libgit2
from support import OTHER, RULES, link


def test_healthy_repository_loads_no_heavy_library(repo):
    repo.stage(
        {
            "AGENTS.md": RULES,
            "CLAUDE.md": "# Rules\n\nThey are shared.\n\n@AGENTS.md\n",
            "src/app.py": "pass\n",
        }
    )
    code = "import sys, loadlint.commands as c; c.main([]); print(*sys.modules)"
    loaded = set(repo.run(sys.executable, "-c", code).out.split())
    assert "pygit2" in loaded
    assert not loaded & {"ruamel.yaml", "markdown_it", "sarif_om", "regex"}


@pytest.mark.parametrize("flags", [[], ["--since", "HEAD"]])
def test_each_instruction_blob_is_read_once_and_no_other(repo, monkeypatch, flags):
    for n in range(10):
        repo.write({f"p{n}/AGENTS.md": OTHER, f"p{n}/CLAUDE.md": link("AGENTS.md")})
        repo.write({f"p{n}/app.py": f"x = {n}\n", f"p{n}/README.md": f"Package {n}\n"})
    repo.commit({"AGENTS.md": RULES}).stage({"p0/AGENTS.override.md": RULES})
    read, keys = Libgit2.read, []
    monkeypatch.setattr(Libgit2, "read", lambda self, key: keys.append(key) or read(self, key))
    assert repo.found(*flags) == [("committed-override", "p0/AGENTS.override.md")]
    assert len(keys) == 3


@pytest.mark.parametrize("source", ["--staged", "--worktree"])
def test_ignored_dependencies_are_not_crawled(repo, monkeypatch, source):
    repo.stage({"AGENTS.md": RULES, ".gitignore": "node_modules\n"})
    repo.write({"node_modules/left/AGENTS.md": ""})
    scandir, seen = os.scandir, []
    monkeypatch.setattr(os, "scandir", lambda path: seen.append(str(path)) or scandir(path))
    assert repo.found(source) == []
    assert seen
    assert not any("node_modules" in path for path in seen)


def test_the_command_leaves_the_standard_modules_as_they_are(repo):
    code = """if True:
        import sys
        from loadlint.commands import main, process

        def main_and_then_list(arguments):
            main(arguments)
            standard = sys.stdlib_module_names & sys.modules.keys()
            print([name for name in standard if not sys.modules[name].__spec__], flush=True)
            return 7

        process.run_and_exit(main_and_then_list)
    """
    done = repo.stage({"AGENTS.md": RULES}).run(sys.executable, "-c", code)
    assert (done.code, done.out.splitlines()[-1]) == (7, "[]")
