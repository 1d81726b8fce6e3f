"""Interrupting Python code that has run too long."""

import contextlib
import ctypes
import signal
import threading
import time
from collections.abc import Callable, Iterator
from typing import TypeVar

T = TypeVar("T")

# The code may catch what is raised, so it is raised again this often.
_AGAIN_SECONDS = 0.05


class TimeUp(BaseException):
    """`except Exception` lets it pass."""


def within(seconds: float, work: Callable[[], T]) -> T:
    """Raises `TimeUp` inside `work` once the time has passed. A call into C is not interrupted until it returns."""
    has_signals = hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
    # A list, since its items can be changed with no Python code that the alarm could interrupt.
    is_armed = [False]
    with (_by_signal if has_signals else _by_thread)(max(seconds, 1e-6), is_armed):
        try:
            is_armed[0] = True
            return work()
        finally:
            is_armed[0] = False


@contextlib.contextmanager
def _by_signal(seconds: float, is_armed: list[bool]) -> Iterator[None]:
    def ring(*_: object) -> None:
        if is_armed[0]:
            raise TimeUp

    started, handler = time.monotonic(), signal.signal(signal.SIGALRM, ring)
    delay, interval = signal.setitimer(signal.ITIMER_REAL, min(seconds, 1e8), _AGAIN_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, signal.SIG_DFL if handler is None else handler)
        if delay:
            signal.setitimer(signal.ITIMER_REAL, max(delay - (time.monotonic() - started), 1e-6), interval)


@contextlib.contextmanager
def _by_thread(seconds: float, is_armed: list[bool]) -> Iterator[None]:
    """Unlike a signal, this does not end a wait such as `time.sleep`."""
    target, is_over = ctypes.c_ulong(threading.get_ident()), threading.Event()

    def ring() -> None:
        delay = min(seconds, threading.TIMEOUT_MAX)
        while not is_over.wait(delay):
            delay = _AGAIN_SECONDS
            if is_armed[0]:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(target, ctypes.py_object(TimeUp))

    ringer = threading.Thread(target=ring, daemon=True)
    ringer.start()
    try:
        yield
    finally:
        is_over.set()
        # So that a late ring lands here, and not in the caller's own code.
        ringer.join()
