"""A solution as the native stress test takes it: a command, or a function that runs one trial."""

import contextlib
import inspect
import os
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from reprlib import repr as brief
from typing import Any, TypeAlias

from .._containers import BYTES, is_collection, is_path
from .._errors import InputError
from .alarm import TimeUp, within
from .results import Submission
from .streams import Output, TooMuchOutput, redirected

Command: TypeAlias = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
Solution: TypeAlias = Callable[..., object] | Command | Submission
# The output, with the cause and the description of a failure.
Run: TypeAlias = tuple[str, tuple[str, str] | None]

_FOLDER = os.path.dirname(__file__)


@contextlib.contextmanager
def runnable(solution: Solution) -> Iterator[list[str] | Callable[[str, float, int], Run]]:
    if not isinstance(solution, Submission):
        yield _Function(solution).run if callable(solution) else _command(solution)
        return
    if solution.language != "python":
        raise InputError(
            f"a submission in {solution.language} has to be compiled; save it, and give the program's path"
        )
    with tempfile.TemporaryDirectory() as folder:
        solution.save(path := os.path.join(folder, "submission.py"))
        yield _command(path)


def _command(solution: Command) -> list[str]:
    if isinstance(solution, str | os.PathLike):
        path = os.fspath(solution)
        if not os.path.isfile(path):
            raise InputError(f"there is no file {brief(path)}; give a command as a list, such as ['python3', 'a.py']")
        return [sys.executable, os.path.abspath(path)] if path.endswith(".py") else [os.path.abspath(path)]
    if isinstance(solution, list | tuple) and all(map(is_path, solution)):
        return [os.fspath(word) for word in solution]
    raise InputError(f"a solution is a function, the path of a program, or a command as a list, not {brief(solution)}")


class _Function:
    def __init__(self, function: Callable[..., object]) -> None:
        if inspect.iscoroutinefunction(function):
            raise InputError("a solution cannot be an async function; wrap it with asyncio.run")
        self._function = function
        self._takes_text = _takes_text(function)

    def run(self, given: str, seconds: float, most_output: int) -> Run:
        printed, returned = Output(most_output), Output(most_output)

        def call() -> bool:
            result = self._function(given) if self._takes_text else self._function()
            # A function that prints may well return an exit code.
            if result is None or (not self._takes_text and printed.tell()):
                return False
            _write(result, returned)
            return True

        failure, output = None, printed
        late = "timeout", f"It ran for more than {seconds:g} s."
        with redirected(given, printed):
            started = time.monotonic()
            try:
                output = returned if within(seconds, call) else printed
            except KeyboardInterrupt:
                raise
            except TimeUp:
                failure = late
            except TooMuchOutput:
                failure = "wrong", f"It was ended after {most_output} bytes of output."
            except SystemExit as ending:
                failure = None if ending.code in (None, 0) else ("crash", f"It exited with {brief(ending.code)}.")
            except BaseException as error:
                failure = "crash", _crash(error)
            # It may have caught the alarm, or have been out of its reach.
            failure = late if time.monotonic() - started > seconds else failure
        return output.text(), failure


def _takes_text(function: Callable[..., object]) -> bool:
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        return True
    has_rest = any(it.kind is it.VAR_POSITIONAL for it in signature.parameters.values())
    for arguments in [("",), ()] if has_rest else [(), ("",)]:
        try:
            signature.bind(*arguments)
        except TypeError:
            continue
        return bool(arguments)
    raise InputError(f"a solution takes the whole input as one text, or takes nothing and reads it; not {signature}")


def _write(result: Any, output: Output) -> None:
    """A collection gives a line for each item, and a collection within it a word for each."""
    if isinstance(result, BYTES):
        output.write(result)
    elif is_collection(result) and not isinstance(result, Mapping):
        for line in result:
            output.write(_encoded(" ".join(map(str, line if is_collection(line) else [line])) + "\n"))
    else:
        output.write(_encoded(str(result)))


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")


def _crash(error: BaseException) -> str:
    summary = "".join(traceback.format_exception_only(error)).strip()[:1000]
    frames = [it for it in traceback.extract_tb(error.__traceback__) if os.path.dirname(it.filename) != _FOLDER]
    place = "".join(f"\nin {it.name}, line {it.lineno}: {it.line}".rstrip(": ") for it in frames[-1:])
    return _encoded(f"It raised {summary}{place}").decode()
