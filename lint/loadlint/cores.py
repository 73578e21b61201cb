"""Share jobs among the machine's cores, and get every result even if the workers fail."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

FORKS = sys.platform == "linux"  # elsewhere a fork is missing or unsafe, and workers start slowly

_may_start_workers = False


def allow_workers(is_allowed: bool = True) -> None:
    """Allow worker processes. Only the command does: another program may not survive a fork."""
    global _may_start_workers
    _may_start_workers = is_allowed


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def share(
    work: Callable[[Job], Result], jobs: Sequence[Job], workers: int, retry: Callable[[Job], Result]
) -> Iterator[Result]:
    """Start the jobs now, and return their results in order as they are asked for.

    If no worker can start, this process does the jobs. If one dies, `retry` does the lost jobs.
    """
    if not workers or not _may_start_workers or threading.active_count() > 1:  # forks lose threads
        return map(work, jobs)
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    if sys.platform != "win32":  # with SIGCHLD ignored, the pool never sees a worker end
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    try:
        pool = ProcessPoolExecutor(workers, get_context("fork" if FORKS else None), _set_up_worker)
        futures = [pool.submit(work, job) for job in jobs]
    except (OSError, RuntimeError):  # the system has no semaphore, process or thread to spare
        return map(work, jobs)

    def results() -> Iterator[Result]:
        for job, future in zip(jobs, futures, strict=True):
            is_lost = isinstance(future.exception(), BrokenExecutor)
            if is_lost or future is futures[-1]:
                pool.shutdown()
            yield retry(job) if is_lost else future.result()

    return results()


def _set_up_worker() -> None:
    allow_workers(False)
    if sys.platform != "win32":
        os.nice(5)  # the command's own process has the longest way to go
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the command answers Ctrl-C
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """Exit with the parent, or this worker would wait for ever and hold its output open."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
