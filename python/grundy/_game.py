"""A game, and the questions that it takes."""

import functools
import math
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal

from . import _arguments, _native
from ._arguments import NO_LIMITS
from ._builtin_game import BuiltinGame
from ._errors import InputError
from ._function_game import FunctionGame, OptionsFunction
from ._match import Match
from ._plot import Plot
from ._prepared import Prepared
from ._results import Analysis, Answer, Solution
from ._rules_game import RulesGame
from ._table import Table, array_of, table_of

if TYPE_CHECKING:
    from numpy.typing import NDArray


def games() -> dict[str, str]:
    """The name of every game that ships with grundy, and a line about it."""
    return dict(_native.catalog() + _native.builtin_games())


class Game:
    """A game: a name from `games()`, rules, a code, the path of a .game file, or a function from a position to its options.

    Keywords set params, and `misere` and `first` are the command line's options. A built-in game takes `graph`,
    `graph_format`, `sets`, `header`, `root` and `ground`. A function also takes `players`, `loopy`, `scoring` and
    `payoff`. A param, or a keyword of the function, that has one of these names gets the value itself.

    Every method takes `time_limit` in seconds, `memory_limit` in bytes or as `"200M"`, and `threads`. It releases the
    GIL, and Ctrl-C interrupts it. What one call finds is kept for the next.
    """

    def __init__(self, game: str | os.PathLike[str] | OptionsFunction, /, **params: Any) -> None:
        self._game = game if callable(game) else os.fspath(game)
        self._params = params
        self._engine: RulesGame | FunctionGame | BuiltinGame
        if callable(self._game):
            self._engine = FunctionGame(self._game, params)
        elif self._game in dict(_native.builtin_games()):
            self._engine = BuiltinGame(self._game, params)
            self._params = self._engine.keywords
        else:
            self._engine = RulesGame(self._game, params)
            self._params = self._engine.keywords

    def __repr__(self) -> str:
        return f"Game({', '.join([repr(self._game), *(f'{name}={value!r}' for name, value in self._params.items())])})"

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(Game, self._game, **self._params), ()

    @property
    def rules(self) -> str:
        """The text of the rules."""
        return self._with_rules("rules").rules()

    def solve(
        self,
        *positions: Any,
        moves: int = 10,
        value_only: bool = False,
        explain: bool = False,
        first: Any = None,
        file: Any = None,
        header: bool | None = None,
        time_limit: float | None = None,
        memory_limit: int | str | None = None,
        threads: int | None = None,
    ) -> Solution:
        """Solves the sum of the positions. Each is a number, a tuple of fields, a list, or text such as `"3 * heap(5)"`.

        `first` names the player who starts. `file` is a file of further parts, and `header` says whether it has one.
        """
        limits = _arguments.limits(time_limit, memory_limit, threads)
        wanted = _arguments.natural(moves, "moves"), bool(value_only), bool(explain)
        if not isinstance(self._engine, FunctionGame):
            return _native.solve(self._engine.start(positions, first, file, header), wanted, limits)
        if file is not None or header is not None:
            raise InputError("a game that is a function reads no file; give its positions")
        return self._engine.solve(positions, first, wanted, limits)

    def play(
        self,
        *positions: Any,
        second: bool = False,
        first: str | None = None,
        file: Any = None,
        header: bool | None = None,
        time_limit: float | None = None,
        memory_limit: int | str | None = None,
        threads: int | None = None,
    ) -> Match:
        """A match against perfect play from the positions of `solve`. With `second`, grundy is to move."""
        if isinstance(self._engine, FunctionGame):
            raise InputError("`play` needs a game with rules or a built-in one; `solve` gives a function's best moves")
        limits = _arguments.limits(time_limit, memory_limit, threads)
        return Match(_native.Match(self._engine.start(positions, first, file, header), bool(second), limits), limits)

    def table(
        self,
        to: int | Sequence[int],
        *,
        of: str | None = None,
        laws: bool = True,
        time_limit: float | None = None,
        memory_limit: int | str | None = None,
        threads: int | None = None,
    ) -> "NDArray[Any]":
        """The values with every field from 0 to `to` inclusive, one axis a field; -1 where a part does not exist.

        A game with `players` has objects of `Value`, or None. One without values has the mover's scores, or outcomes
        as 1, 0 and -1; where entries have signs, parts that do not exist are masked. Entries are computed or proved,
        never conjectured. Raises `Stopped` if the budget runs out.
        """
        limits, sizes = _arguments.limits(time_limit, memory_limit, threads), _sizes(to)
        if not isinstance(self._engine, FunctionGame):
            return array_of(self._with_rules("table").table((sizes, of, bool(laws)), False, limits))
        # Imported here, so that the command starts quickly.
        import numpy as np

        if not (shape := [last + 1 for last in sizes]):
            raise InputError("a table needs the size of at least one axis")
        entries = self._engine.entries(_cells(shape) if isinstance(to, Iterable) else range(shape[0]), of, limits)
        return np.array(entries, dtype=np.int64 if isinstance(entries[0], int) else object).reshape(shape)

    def tabulate(
        self,
        to: int | Sequence[int],
        *,
        of: str | None = None,
        laws: bool = True,
        summary_only: bool = False,
        time_limit: float | None = None,
        memory_limit: int | str | None = None,
        threads: int | None = None,
    ) -> Table:
        """`table(to)` with its status, its figures and its formats. `summary_only` keeps no entries."""
        limits, request = _arguments.limits(time_limit, memory_limit, threads), (_sizes(to), of, bool(laws))
        return table_of(self._with_rules("tabulate").table(request, bool(summary_only), limits), bool(summary_only))

    def plot(
        self,
        to: int | Sequence[int],
        *,
        of: str | None = None,
        laws: bool = True,
        time_limit: float | None = None,
        memory_limit: int | str | None = None,
        threads: int | None = None,
    ) -> Plot:
        """A picture of `table(to)`, which must have one or two axes."""
        limits = _arguments.limits(time_limit, memory_limit, threads)
        return Plot(*self._with_rules("plot").plot((_sizes(to), of, bool(laws)), limits))

    def ask(
        self,
        question: str,
        *,
        mod: int | str | None = None,
        time_limit: float | None = None,
        memory_limit: int | str | None = None,
        threads: int | None = None,
    ) -> Answer:
        """Answers a question in the rules language; `mod` reduces the answer."""
        limits = _arguments.limits(time_limit, memory_limit, threads)
        return self._with_rules("ask").ask(question, _modulus(mod), limits)

    def prepare(self, question: str, *names: str, mod: int | str | None = None) -> Prepared:
        """Checks a question once, with `names` for integers that are given later."""
        return Prepared(self._with_rules("prepare").prepare(question, names, _modulus(mod), NO_LIMITS), names)

    def analyze(
        self,
        *claims: str,
        for_all: str | Iterable[str] = (),
        up_to: int | None = None,
        time_limit: float | None = None,
        memory_limit: int | str | None = None,
        threads: int | None = None,
    ) -> Analysis:
        """Finds and proves laws, and decides the rules' own claims and these.

        `for_all` names params for every value of which they are to hold. `up_to` asks only for the misère quotient of
        the heaps up to that size.
        """
        limits = _arguments.limits(time_limit, memory_limit, threads)
        names = [name.strip() for name in (for_all.split(",") if isinstance(for_all, str) else for_all)]
        last = None if up_to is None else _arguments.natural(up_to, "up_to")
        return self._with_rules("analyze").analyze((claims, names, last), limits)

    def certificate(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        time_limit: float | None = None,
        memory_limit: int | str | None = None,
        threads: int | None = None,
    ) -> str:
        """The proof of the best law, for `verify`; it is also saved to `path`. Raises `Stopped` if there is none."""
        text = self._with_rules("certificate").certificate(_arguments.limits(time_limit, memory_limit, threads))
        if path is not None:
            _native.write_file(path, text.encode())
        return text

    def keep_checkpoint(self, path: str | os.PathLike[str], *, every: float = 60) -> None:
        """Saves the values of a take-and-break game every so many seconds, and resumes from the file if it exists."""
        self._with_rules("keep_checkpoint").keep_checkpoint(path, _arguments.seconds(every, "every"))

    def export(
        self,
        to: Literal["cpp", "python", "rust", "mona", "dot"],
        *,
        values: bool = False,
        kind: str | None = None,
        time_limit: float | None = None,
        memory_limit: int | str | None = None,
        threads: int | None = None,
    ) -> str:
        """The best law as source text, headed by its status. Raises `Stopped` if there is none.

        `values` insists on a law of values, and `kind` on a law of that kind of part.
        """
        limits = _arguments.limits(time_limit, memory_limit, threads)
        return self._with_rules("export").export(to, bool(values), kind, limits)

    def _with_rules(self, call: str) -> _native.RulesGame:
        if not isinstance(self._engine, RulesGame):
            raise InputError(f"`{call}` needs a game in the rules language, and {self!r} is not one")
        return self._engine.native


def _cells(shape: list[int]) -> Iterator[tuple[int, ...]]:
    """Unlike `itertools.product`, it does not list each axis first."""
    strides = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    for index in range(math.prod(shape)):
        yield tuple(index // stride % size for stride, size in zip(strides, shape, strict=True))


def _sizes(to: int | Sequence[int]) -> list[int]:
    if isinstance(to, set | frozenset):
        raise InputError("the sizes of a table cannot be a set, which has no order; write a tuple")
    sizes = _arguments.plain(to, "the size of a table")
    listed = sizes if isinstance(sizes, list | range) else [sizes]
    return [_arguments.natural(last, "the size of a table") for last in listed]


def _modulus(mod: int | str | None) -> int | str | None:
    return None if mod is None else _arguments.number_or_text(mod, "mod")
