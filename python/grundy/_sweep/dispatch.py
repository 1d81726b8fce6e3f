"""Dealing the games of a sweep out to an executor, whose tasks each hand one game to a worker process."""

import contextlib
import queue
import warnings
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from typing import Any
from urllib.parse import urlsplit

from .. import _native
from .._arguments import Limits
from .processes import POLL_SECONDS, analyse_in_worker, end_idle_workers
from .records import Record, failure
from .stopping import abandonment

# Enough to keep a large cluster busy, and few enough that an interrupted sweep leaves little queued.
_IN_FLIGHT = 512

# How long an interrupted sweep waits for its running games to stop.
_STOP_SECONDS = 2.0


def results(executor: Any, jobs: Sequence[Record], limits: Limits) -> Generator[Record, None, None]:
    """The record of each job, as it arrives. Closing the generator stops the games."""
    if not jobs:
        return
    with contextlib.ExitStack() as stack:
        stack.callback(end_idle_workers)
        if executor is None:
            executor = stack.enter_context(ThreadPoolExecutor(_native.cores()))
        at_once = _tasks_a_machine(executor)
        if isinstance(executor, ThreadPoolExecutor | ProcessPoolExecutor):
            at_once = min(at_once or _native.cores(), len(jobs))
            limits = _with_memory_share(limits, at_once)
        elif hasattr(executor, "get_executor"):
            executor = executor.get_executor(pure=False)
        unfinished = deque(jobs)
        yield from _run(executor, unfinished, limits, at_once)
        if unfinished:
            warnings.warn("the process pool is broken, so the sweep goes on without it", RuntimeWarning, stacklevel=3)
            yield from _run(stack.enter_context(ThreadPoolExecutor(at_once)), unfinished, limits, at_once)


def _tasks_a_machine(executor: Any) -> int | None:
    """The most tasks that the executor runs at once on one machine, if it tells."""
    if not hasattr(executor, "nthreads"):
        return getattr(executor, "_max_workers", None)
    threads: Counter[str | None] = Counter()
    for address, count in executor.nthreads().items():
        threads[urlsplit(address).hostname] += count
    return max(threads.values(), default=None)


def _with_memory_share(limits: Limits, at_once: int | None) -> Limits:
    seconds, memory, threads = limits
    return seconds, memory or _native.spare_memory() // (at_once or _native.cores()), threads


def _task(job: Record, limits: Limits, at_once: int | None, is_abandoned: Callable[[], bool]) -> Record:
    # On a cluster, only the machine that runs the game knows its memory.
    return analyse_in_worker(job, _with_memory_share(limits, at_once), is_abandoned)


def _run(executor: Executor, jobs: deque[Record], limits: Limits, at_once: int | None) -> Iterator[Record]:
    """Takes all the jobs, but leaves those that a broken process pool did not finish."""
    running: dict[Future[Record], Record] = {}
    done: queue.SimpleQueue[Future[Record]] = queue.SimpleQueue()
    dropped: list[Record] = []

    def failed(job: Record, error: BaseException) -> Iterator[Record]:
        if isinstance(error, BrokenExecutor) and isinstance(executor, ProcessPoolExecutor):
            dropped.append(job)
        else:
            yield failure(job, error)

    with contextlib.ExitStack() as stack:
        stack.callback(lambda: wait([future for future in running if not future.done()], _STOP_SECONDS))
        is_abandoned = stack.enter_context(abandonment(executor))
        stack.callback(lambda: [future.cancel() for future in reversed(running)])
        while jobs or running:
            if jobs and len(running) < _IN_FLIGHT:
                job = jobs.popleft()
                try:
                    future = executor.submit(_task, job, limits, at_once, is_abandoned)
                except Exception as error:
                    yield from failed(job, error)
                else:
                    running[future] = job
                    future.add_done_callback(done.put)
                continue
            try:
                # On Windows, Ctrl-C does not interrupt a wait without a timeout.
                future = done.get(timeout=POLL_SECONDS)
            except queue.Empty:
                continue
            job = running.pop(future)
            raised = RuntimeError("cancelled") if future.cancelled() else future.exception()
            yield from [future.result()] if raised is None else failed(job, raised)
    jobs.extend(dropped)
