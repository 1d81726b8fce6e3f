"""Contest problems: judging an input, writing a submission, making tests and stress-testing a solution."""

import functools
import os
from typing import IO, Any, Literal

from .. import _arguments, _native
from .._errors import InputError
from .._game import Game
from .results import Judgement, StressReport, Submission, TestSet
from .solutions import Solution, runnable

_MOST_TESTS = 10**6


def problems() -> dict[str, str]:
    """The name of every problem that ships with grundy, and a line about it."""
    stated = {name: summary for name, summary in _native.catalog() if "\noutput " in Game(name).rules}
    return dict(sorted((stated | dict(_native.named_problems())).items()))


class Problem:
    """A contest problem: rules with `input` and `output`, as text, a path or a `Game`, or a name from `problems()`.

    Keywords are those of `Game`, and every method takes its limits.
    """

    def __init__(self, problem: str | os.PathLike[str] | Game, /, **params: Any) -> None:
        if isinstance(problem, Game) and params:
            raise InputError("a Game has its params already; give them there")
        self._problem, self._params = problem, params
        is_named = isinstance(problem, str) and problem in dict(_native.named_problems()) and not params
        self._name = str(problem) if is_named else None
        if not is_named:
            # A fault in the rules shows at once.
            _ = self._stated

    @functools.cached_property
    def game(self) -> Game:
        """The game of the rules."""
        return self._problem if isinstance(self._problem, Game) else Game(self._problem, **self._params)

    @functools.cached_property
    def _stated(self) -> _native.Problem:
        if self._name and (self._name not in dict(_native.catalog()) or "\noutput " not in self.game.rules):
            raise InputError(f"`{self._name}` is built in and has no problem file, so it takes only `judge`")
        return self.game._with_rules("Problem").problem()

    def __repr__(self) -> str:
        return f"Problem({self._name or self.game!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Problem, (self._name or self.game,)

    def judge(
        self,
        input: str | bytes | os.PathLike[str] | IO[Any],
        *,
        time_limit: float | None = None,
        memory_limit: int | str | None = None,
        threads: int | None = None,
    ) -> Judgement:
        """The output for an input, which is text, bytes, a `Path` or an open file."""
        limits, given = _arguments.limits(time_limit, memory_limit, threads), _arguments.content(input, "input")
        return _native.judge_named(self._name, given, limits) if self._name else self._stated.judge(given, limits)

    def submission(
        self,
        language: Literal["cpp", "python", "rust"],
        *,
        time_limit: float | None = None,
        memory_limit: int | str | None = None,
        threads: int | None = None,
    ) -> Submission:
        """A whole program that needs only the standard library. Raises `Stopped` if none can be written."""
        return self._stated.submission(language, _arguments.limits(time_limit, memory_limit, threads))

    def generate(
        self,
        out: str | os.PathLike[str] | None = None,
        *,
        tests: int = 30,
        seed: int = 0,
        effort: float | None = None,
        allow_conjectured: bool = False,
        replace: bool = False,
        time_limit: float | None = None,
        memory_limit: int | str | None = None,
        threads: int | None = None,
    ) -> TestSet:
        """Makes tests with their answers, and saves them to the folder `out` if that is given.

        `effort` is about how many seconds' worth of work goes into them. Raises `Stopped` if the budget runs out.
        """
        if not (out is None or isinstance(out, str | os.PathLike)):
            raise InputError(f"out must be the path of a folder, not {out!r}; the number of tests is `tests=`")
        options = *_tests(tests, seed, effort), _arguments.flag(allow_conjectured, "allow_conjectured")
        made = self._stated.generate(options, _arguments.limits(time_limit, memory_limit, threads))
        if out is not None:
            made.save(out, replace=replace)
        return made

    def stress(
        self,
        solution: Solution,
        *,
        tests: int = 100,
        seed: int = 0,
        effort: float | None = None,
        solution_time_limit: float = 10,
        time_limit: float | None = None,
        memory_limit: int | str | None = None,
        threads: int | None = None,
    ) -> StressReport:
        """Runs a solution on generated inputs until it fails, and shrinks that input.

        The solution is a function from the input to the output, a function without arguments that reads standard input
        and prints, the path of a program, a command as a list, or a `Submission` in Python. An exception is a `crash`.
        A function that runs longer than `solution_time_limit` is interrupted, as soon as it is back in Python code.
        """
        if not (seconds := _arguments.seconds(solution_time_limit, "solution_time_limit")):
            raise InputError("no solution could keep to a solution_time_limit of 0")
        options, limits = (*_tests(tests, seed, effort), False), _arguments.limits(time_limit, memory_limit, threads)
        with runnable(solution) as run:
            return self._stated.stress(run, seconds, options, limits)


def _tests(tests: int, seed: int, effort: float | None) -> tuple[int, int, float | None]:
    count, start = _arguments.integer(tests, "tests"), _arguments.integer(seed, "seed")
    if not 1 <= count <= _MOST_TESTS:
        raise InputError(f"tests must lie between 1 and {_MOST_TESTS}")
    if not 0 <= start < 2**64:
        raise InputError("seed must lie between 0 and 2**64 - 1")
    return count, start, None if effort is None else _arguments.seconds(effort, "effort")
