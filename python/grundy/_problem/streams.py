"""Standard input and output for a solution that runs in this process."""

import builtins
import contextlib
import io
import os
import sys
import tempfile
import threading
from collections.abc import Iterator
from typing import Any

# The streams are the whole process's, so solutions on different threads take turns.
_TURN = threading.RLock()


class TooMuchOutput(BaseException):
    """`except Exception` lets it pass."""


class Output(io.BytesIO):
    """What a solution has printed. It outlives a solution that closes it."""

    def __init__(self, most: int) -> None:
        super().__init__()
        self._most = most

    def write(self, data: Any) -> int:
        count = super().write(data)
        if self.tell() > self._most:
            self.truncate(self._most)
            self.seek(self._most)
            raise TooMuchOutput
        return count

    def close(self) -> None:
        pass

    def text(self) -> str:
        return self.getvalue().decode(errors="replace")


@contextlib.contextmanager
def redirected(given: str, output: Output) -> Iterator[None]:
    with _TURN, _as_descriptor_0(given.encode()):
        # A notebook has its own `input`, which would ask the user.
        saved = sys.stdin, sys.stdout, builtins.input
        try:
            sys.stdin = io.TextIOWrapper(io.BytesIO(given.encode()), encoding="utf-8")
            sys.stdout = io.TextIOWrapper(output, encoding="utf-8", write_through=True)
            builtins.input = _input
            yield
        finally:
            sys.stdin, sys.stdout, builtins.input = saved


def _input(prompt: object = "", /) -> str:
    sys.stdout.write(str(prompt))
    if not (line := sys.stdin.readline()):
        raise EOFError("EOF when reading a line")
    return line.removesuffix("\n")


@contextlib.contextmanager
def _as_descriptor_0(given: bytes) -> Iterator[None]:
    """For `open(0)`, and for `input = sys.stdin.readline` at the top of a module."""
    try:
        saved = os.dup(0)
    except OSError:
        yield
        return
    with contextlib.ExitStack() as stack:
        stack.callback(os.close, saved)
        file = stack.enter_context(tempfile.TemporaryFile(buffering=0))
        file.write(given)
        file.seek(0)
        stack.callback(os.dup2, saved, 0)
        os.dup2(file.fileno(), 0)
        try:
            yield
        finally:
            # What the real `sys.stdin` has read ahead must not reach the next run.
            if file.tell() and sys.__stdin__ is not None:
                with contextlib.suppress(OSError, ValueError):
                    sys.__stdin__.read()
