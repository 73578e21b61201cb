"""Work that is shared among cores gives what one process gives."""

import json
import os
import sys

import pytest

from support import ATTACK, fill

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs a second Linux core"
)
SCRIPT = """if True:
    import os, signal, sys
    from loadlint import cores

    first, (began, begin) = os.getpid(), os.pipe()

    def work(items):
        if os.getpid() != first:
            os.write(begin, b"!")
            {in_helper}
        return [(item * item, os.getpid() != first) for item in items]

    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # as some callers leave it
    cores.allow_forks()
    shared = cores.SharedWork(work, dict.fromkeys(range(40), 100_000))
    os.read(began, 1)
    squares, helped = zip(*shared.results.values())
    print(list(squares) == [item * item for item in range(40)], any(helped))
"""


@pytest.mark.parametrize(
    ("in_helper", "helped"),
    [("pass", True), ("raise ValueError", False), ("os.kill(os.getpid(), signal.SIGKILL)", False)],
)
def test_every_item_gets_its_result_whatever_becomes_of_a_helper(repo, in_helper, helped):
    done = repo.run(sys.executable, "-c", SCRIPT.format(in_helper=in_helper))
    assert done == (0, f"True {helped}\n", "")


def test_a_program_that_imports_loadlint_is_never_forked(repo, monkeypatch):
    monkeypatch.delattr(os, "fork")
    repo.stage({f"skills/s{n}/SKILL.md": fill(8000, f"S{n}") + ATTACK for n in range(3)})
    assert len(repo.found()) == 3


def test_the_command_finds_the_same_with_helpers(repo):
    faults = [ATTACK, "Tidy.\U000e0068\U000e0069\n", "<!-- " + ATTACK + "-->\n", ""]
    repo.stage(
        {f"skills/s{n}/SKILL.md": fill(3000, f"S{n}") + "\n" + faults[n % 4] for n in range(16)}
    )
    alone = json.loads(repo.lint("--format", "json").out)
    assert len(alone["findings"]) >= 12
    assert json.loads(repo.run("lint", "--format", "json").out) == alone
