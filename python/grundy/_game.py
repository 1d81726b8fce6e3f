"""A game, and the questions that it takes."""

import functools
import itertools
import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from . import _arguments, _native
from ._arguments import NO_LIMITS
from ._builtin_game import BuiltinGame
from ._errors import InputError
from ._function_game import FunctionGame, OptionsFunction
from ._results import Analysis, Answer, Plot, Solution
from ._rows import read_rows

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


def games() -> dict[str, str]:
    """The name of every game that ships with grundy, and a line about it."""
    return dict(_native.catalog() + _native.builtin_games())


class Game:
    """A game: a name from `games()`, rules, a code, the path of a .game file, or a function from a position to its options.

    Keywords set params. A built-in game takes `graph`, `graph_format`, `sets`, `header`, `root` and `ground` instead.

    Every method takes `time_limit` in seconds, `memory_limit` in bytes or as `"200M"`, and `threads`. It releases the
    GIL, and Ctrl-C interrupts it. What one call finds is kept for the next.
    """

    def __init__(self, game: str | os.PathLike[str] | OptionsFunction, /, **params: Any) -> None:
        self._game = game if callable(game) else os.fspath(game)
        self._params = params
        self._engine: _native.RulesGame | FunctionGame | BuiltinGame
        if callable(self._game):
            self._engine = FunctionGame(functools.partial(self._game, **params))
        elif self._game in dict(_native.builtin_games()):
            self._engine = BuiltinGame(self._game, params)
            self._params = self._engine.keywords
        else:
            # Pickling and sweeps read the params again, which a generator would not survive.
            self._params = {name: _arguments.plain(value, name) for name, value in params.items()}
            texts = [(name, _arguments.expression(value, name)) for name, value in self._params.items()]
            self._engine = _native.RulesGame(self._game, texts, NO_LIMITS)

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
        time_limit: float | None = None,
        memory_limit: int | str | None = None,
        threads: int | None = None,
    ) -> Solution:
        """Solves the sum of the positions. Each is a number, a tuple of fields, a list, or text such as `"3 * heap(5)"`."""
        limits = _arguments.limits(time_limit, memory_limit, threads)
        wanted = _arguments.natural(moves, "moves"), bool(value_only), bool(explain)
        if isinstance(self._engine, FunctionGame | BuiltinGame):
            return self._engine.solve(positions, wanted, limits)
        return self._engine.solve(*_arguments.positions(positions, self._engine.field_is_list()), wanted, limits)

    def table(
        self,
        to: int | Sequence[int],
        *,
        of: str | None = None,
        laws: bool = True,
        time_limit: float | None = None,
        memory_limit: int | str | None = None,
        threads: int | None = None,
    ) -> "NDArray[np.int64]":
        """The values with every field from 0 to `to` inclusive, one axis a field; -1 where a part does not exist.

        They are computed or proved, never conjectured. Raises `Stopped` if the budget runs out. A negative
        entry, such as a loss in a game without values, is an error; tabulate `of="wins(...)"` instead.
        """
        # Imported here, so that the command starts quickly.
        import numpy as np

        limits, sizes = _arguments.limits(time_limit, memory_limit, threads), _sizes(to)
        if isinstance(self._engine, FunctionGame) and of is None:
            axes = [range(last + 1) for last in sizes]
            values = self._engine.values(itertools.product(*axes) if isinstance(to, Iterable) else axes[0], limits)
            return np.array(values, dtype=np.int64).reshape([len(axis) for axis in axes])
        shape, entries = self._with_rules("table").table((sizes, of, bool(laws)), limits)
        return np.frombuffer(entries, dtype=np.int64).reshape(shape)

    def plot(
        self,
        to: int | Sequence[int],
        *,
        of: str | None = None,
        time_limit: float | None = None,
        memory_limit: int | str | None = None,
        threads: int | None = None,
    ) -> Plot:
        """A picture of `table(to)`, which must have one or two axes."""
        limits = _arguments.limits(time_limit, memory_limit, threads)
        return Plot(*self._with_rules("plot").plot((_sizes(to), of, True), limits))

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

    def prepare(self, question: str, *names: str, mod: int | str | None = None) -> "Prepared":
        """Checks a question once, with `names` for integers that are given later."""
        return Prepared(self._with_rules("prepare").prepare(question, names, _modulus(mod), NO_LIMITS), names)

    def analyze(
        self,
        *claims: str,
        time_limit: float | None = None,
        memory_limit: int | str | None = None,
        threads: int | None = None,
    ) -> Analysis:
        """Finds and proves laws, and decides the rules' own claims and these."""
        limits = _arguments.limits(time_limit, memory_limit, threads)
        return self._with_rules("analyze").analyze(claims, limits)

    def export(
        self,
        to: Literal["cpp", "python", "rust", "mona", "dot"],
        *,
        time_limit: float | None = None,
        memory_limit: int | str | None = None,
        threads: int | None = None,
    ) -> str:
        """The best law as source text, headed by its status. Raises `Stopped` if there is none."""
        return self._with_rules("export").export(to, _arguments.limits(time_limit, memory_limit, threads))

    def _with_rules(self, call: str) -> _native.RulesGame:
        if not isinstance(self._engine, _native.RulesGame):
            raise InputError(f"`{call}` needs a game in the rules language, and {self!r} is not one")
        return self._engine


class Prepared:
    """A question with free names, from `Game.prepare`. Call it with a value for each."""

    def __init__(self, question: _native.PreparedQuestion, names: Sequence[str]) -> None:
        self._question = question
        self._names = names

    def __call__(
        self,
        *values: int,
        time_limit: float | None = None,
        memory_limit: int | str | None = None,
        threads: int | None = None,
    ) -> Answer:
        given = [_arguments.number_or_text(value, "a value") for value in values]
        return self._question.answer(given, _arguments.limits(time_limit, memory_limit, threads))

    def each(
        self,
        rows: Iterable[Any],
        *,
        time_limit: float | None = None,
        memory_limit: int | str | None = None,
        threads: int | None = None,
    ) -> Answer:
        """The list of answers for many rows of values, in one call. Dicts and data frames are read by name."""
        given = read_rows(rows, self._names)
        return self._question.answer_rows(given, _arguments.limits(time_limit, memory_limit, threads))


def _sizes(to: int | Sequence[int]) -> list[int]:
    if isinstance(to, set | frozenset):
        raise InputError("the sizes of a table cannot be a set, which has no order; write a tuple")
    sizes = _arguments.plain(to, "the size of a table")
    listed = sizes if isinstance(sizes, list | range) else [sizes]
    return [_arguments.natural(last, "the size of a table") for last in listed]


def _modulus(mod: int | str | None) -> int | str | None:
    return None if mod is None else _arguments.number_or_text(mod, "mod")
