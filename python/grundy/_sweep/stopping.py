"""How a running task learns that its sweep has ended. An executor can cancel only the tasks that have not begun."""

import contextlib
import functools
import os
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor


@contextlib.contextmanager
def abandonment(executor: Executor) -> Iterator[Callable[[], bool]]:
    """A function for the tasks of this executor to call, which holds once the block is left."""
    if isinstance(executor, ThreadPoolExecutor):
        ended = threading.Event()
        try:
            yield ended.is_set
        finally:
            ended.set()
    elif isinstance(executor, ProcessPoolExecutor):
        with tempfile.TemporaryDirectory(prefix="grundy-sweep-") as marker:
            yield functools.partial(_is_gone, marker, os.getpid())
    else:
        yield _is_cancelled_in_dask


def _is_gone(marker: str, owner: int) -> bool:
    import psutil

    try:
        # Touching it keeps a cleaner of old temporary files from ending a long sweep.
        os.utime(marker)
        # A process that was killed has left its marker behind.
        return psutil.Process(owner).status() == psutil.STATUS_ZOMBIE
    except (FileNotFoundError, psutil.NoSuchProcess):
        return True
    except PermissionError:
        # On Windows another task may have the marker open.
        return False


def _is_cancelled_in_dask() -> bool:
    """Dask marks a running task whose future was cancelled, or whose client is gone."""
    try:
        worker = sys.modules["distributed"].get_worker()
        return bool(worker.state.tasks[worker.get_current_task()].state == "cancelled")
    except (KeyError, ValueError, AttributeError):
        # This is some other executor.
        return False
