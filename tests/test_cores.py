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
    import os, resource, signal
    from loadlint import cores

    first = os.getpid()

    def work(job):
        if os.getpid() != first and job == 3:
            {in_worker}
        return job * job, os.getpid() != first

    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # as some callers leave it
    cores.allow_workers()
    {before}
    results = cores.share(work, range(40), 2, retry=work)
    {after}
    squares, by_worker = zip(*results)
    print(list(squares) == [job * job for job in range(40)], by_worker[3])
"""
DIE = "os.kill(os.getpid(), signal.SIGKILL)"


def share(repo, in_worker="pass", before="", after=""):
    script = SCRIPT.format(in_worker=in_worker, before=before, after=after)
    return repo.run(sys.executable, "-c", script)


def test_workers_do_the_jobs(repo):
    assert share(repo) == (0, "True True\n", "")


def test_the_jobs_of_a_dead_worker_are_tried_again(repo):
    assert share(repo, in_worker=DIE) == (0, "True False\n", "")


def test_the_caller_does_the_jobs_if_no_worker_can_start(repo):
    no_pipes = "resource.setrlimit(resource.RLIMIT_NOFILE, (5, 5))"
    assert share(repo, before=no_pipes) == (0, "True False\n", "")


def test_an_error_in_a_worker_reaches_the_caller(repo):
    assert share(repo, in_worker="raise ValueError('odd')").err.endswith("ValueError: odd\n")


def test_workers_end_with_their_parent(repo):
    # The run ends only when no process holds its output open.
    assert share(repo, in_worker="signal.pause()", after=DIE).code == -9


def test_a_program_that_imports_loadlint_is_never_forked(repo, monkeypatch):
    monkeypatch.delattr(os, "fork")
    repo.stage({f"skills/s{n}/SKILL.md": fill(16000, f"S{n}") + ATTACK for n in range(3)})
    assert len(repo.found()) == 3


def test_the_command_finds_the_same_with_workers(repo):
    faults = [ATTACK, "Tidy.\U000e0068\U000e0069\n", "<!-- " + ATTACK + "-->\n", ""]
    repo.stage(
        {f"skills/s{n}/SKILL.md": fill(3000, f"S{n}") + "\n" + faults[n % 4] for n in range(16)}
    )
    alone = json.loads(repo.lint("--format", "json").out)
    assert len(alone["findings"]) >= 12
    assert json.loads(repo.run("lint", "--format", "json").out) == alone
