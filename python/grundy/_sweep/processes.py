"""Worker processes, which each analyse one game at a time.

A budget measures the memory of a whole process, so only a game with a process to itself is charged for its own. Such a
game can also be stopped at once, and can crash alone. `multiprocessing` would import the user's script again in each
worker, and cannot start one from a worker of Dask.
"""

import contextlib
import json
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from pathlib import Path

from .._arguments import Limits
from .._errors import GrundyError
from .records import Record

POLL_SECONDS = 0.1

# A process of another executor is not told that the sweep is over, so a worker ends when it has waited this long.
_IDLE_SECONDS = 2.0

# After a longer game a worker may hold much memory that it has freed, and a new one costs little by comparison.
_REUSE_SECONDS = 1.0

_PROGRAM = "import sys; sys.path[:] = sys.argv[2:]; from grundy._sweep.worker import serve; serve(int(sys.argv[1]))"


class WorkerDied(GrundyError):
    """The process ended in the middle of a game."""


class _Worker:
    def __init__(self) -> None:
        # The paths are given, so `-S` can skip the site's start-up code, which is slow and may print.
        paths = [*(path for path in sys.path if path and isinstance(path, str)), str(Path(__file__).parents[2])]
        self._process = subprocess.Popen(
            [sys.executable, "-S", "-c", _PROGRAM, str(os.getpid()), *paths],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        # Windows cannot wait for a pipe with a timeout, so a thread reads it.
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            for line in pipe:
                self._replies.put(line)
        self._replies.put(b"")

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def analyse(self, job: Record, limits: Limits, is_abandoned: Callable[[], bool]) -> Record:
        assert self._process.stdin
        request = json.dumps([job, limits, os.getcwd()], default=float)
        # If the process is gone, the lack of a reply says so.
        with contextlib.suppress(OSError):
            self._process.stdin.write(request.encode() + b"\n")
            self._process.stdin.flush()
        while not is_abandoned():
            with contextlib.suppress(queue.Empty):
                return self._record_of(self._replies.get(timeout=POLL_SECONDS))
        raise CancelledError

    def _record_of(self, reply: bytes) -> Record:
        if reply.endswith(b"\n"):
            record: Record = json.loads(reply)
            return record
        code = self._process.wait()
        cause = f"was killed by signal {-code}" if code < 0 else f"exited with code {code}"
        raise WorkerDied(f"the process of this game {cause}; if memory ran out, give a smaller memory_limit")

    def end(self) -> None:
        assert self._process.stdin
        self._process.kill()
        with contextlib.suppress(OSError):
            self._process.stdin.close()
        self._process.wait()


# The workers of this process that have no game, each with the timer that will end it. Whoever pops one owns it.
_idle: dict[_Worker, threading.Timer] = {}

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


def analyse_in_worker(job: Record, limits: Limits, is_abandoned: Callable[[], bool]) -> Record:
    """Raises `WorkerDied`, or `CancelledError` soon after `is_abandoned` holds."""
    if is_abandoned():
        raise CancelledError
    worker = _take_idle() or _Worker()
    try:
        record = worker.analyse(job, limits, is_abandoned)
    except BaseException:
        worker.end()
        raise
    if record.get("seconds", 0) > _REUSE_SECONDS:
        worker.end()
    else:
        _keep_idle(worker)
    return record


def end_idle_workers() -> None:
    while worker := _take_idle():
        worker.end()


def _take_idle() -> _Worker | None:
    while True:
        try:
            worker, timer = _idle.popitem()
        except KeyError:
            return None
        timer.cancel()
        if worker.is_alive():
            return worker
        worker.end()


def _keep_idle(worker: _Worker) -> None:
    def end_if_idle() -> None:
        if _idle.pop(worker, None):
            worker.end()

    timer = threading.Timer(_IDLE_SECONDS, end_if_idle)
    timer.daemon = True
    _idle[worker] = timer
    timer.start()
