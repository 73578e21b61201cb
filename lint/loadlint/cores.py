"""Share one piece of work among the machine's cores.

Forked helpers begin at once. The caller goes on with other things, and takes the jobs that are
left when it asks for the results. Without helpers, it takes them all.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Generic, NoReturn, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_HELPERS = 3
WORTH_A_HELPER = 256 << 10  # bytes
SMALLEST_JOB = 384 << 10

_may_fork = False


def allow_forks() -> None:
    """For the command's own process. A program that imports loadlint may not survive a fork."""
    global _may_fork
    _may_fork = True


class SharedWork(Generic[Item, Result]):
    def __init__(self, work: Callable[[list[Item]], list[Result]], sizes: Mapping[Item, int]):
        """`work` returns one result for each item, and has no other effect that matters."""
        helpers = min(_spare_cores(), sum(sizes.values()) // WORTH_A_HELPER, len(sizes) - 1)
        self._work = work
        self._jobs = list(_jobs(sizes, helpers + 1)) if helpers > 0 else [list(sizes)]
        self._helpers: dict[int, int] = {}  # each one's process id, and the pipe of its answer
        if helpers > 0:
            self._tickets, inlet = os.pipe()  # one byte for each job that nobody has taken
            os.write(inlet, bytes(range(len(self._jobs))))
            os.close(inlet)
            self._hire(min(helpers, len(self._jobs)))

    @cached_property
    def results(self) -> dict[Item, Result]:
        done = self._with_helpers() if self._helpers else {}
        found: dict[Item, Result] = {}
        for number, job in enumerate(self._jobs):
            # The jobs of a helper that failed are done again here, where an error is reported.
            found.update(zip(job, done.get(number) or self._work(job), strict=True))
        return found

    def _hire(self, count: int) -> None:
        import signal

        signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # if it came ignored, no status would be kept
        for _ in range(count):
            answer, inlet = os.pipe()
            try:
                helper = os.fork()
            except OSError:  # no process is to be had, so this one does more
                os.close(answer)
            else:
                if not helper:
                    os.close(answer)
                    self._help(inlet)
                self._helpers[helper] = answer
            os.close(inlet)

    def _take_jobs(self) -> dict[int, list[Result]]:
        done = {}
        while ticket := os.read(self._tickets, 1):
            done[ticket[0]] = self._work(self._jobs[ticket[0]])
        return done

    def _help(self, inlet: int) -> NoReturn:
        try:
            import pickle

            with open(inlet, "wb") as pipe:
                pickle.dump(self._take_jobs(), pipe)
            os._exit(0)
        finally:
            os._exit(1)  # never back into the caller's code

    def _with_helpers(self) -> dict[int, list[Result]]:
        import pickle

        done = self._take_jobs()
        os.close(self._tickets)
        for helper, answer in self._helpers.items():
            with open(answer, "rb") as pipe:
                data = pipe.read()
            if os.waitpid(helper, 0)[1] == 0:
                done.update(pickle.loads(data))
        return done


def _spare_cores() -> int:
    # Elsewhere a fork is missing or unsafe, as it is beside other threads.
    if sys.platform != "linux" or not _may_fork or threading.active_count() > 1:
        return 0
    return min(len(os.sched_getaffinity(0)) - 1, MOST_HELPERS)


def _jobs(sizes: Mapping[Item, int], workers: int) -> Iterator[list[Item]]:
    """Each job is a share of what is left, so they are few and all workers end together."""
    left, job, size = sum(sizes.values()), [], 0
    for item in sizes:
        job.append(item)
        size += sizes[item]
        if size >= max(left // (2 * workers), SMALLEST_JOB):
            yield job
            left, job, size = left - size, [], 0
    if job:
        yield job
