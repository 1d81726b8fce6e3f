"""A game, and the questions that it takes."""

import functools
import itertools
import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from . import _arguments, _native
from ._arguments import NO_LIMITS
from ._errors import InputError
from ._function_game import FunctionGame, OptionsFunction
from ._results import Analysis, Answer, Plot, Solution

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_OWN_OPTIONS = ("graph", "sets", "header", "root", "ground")


def games() -> dict[str, str]:
    """The name of every game that ships with grundy, and a line about it."""
    return dict(_native.catalog() + _native.own_games())


class Game:
    """A game: a name from `games()`, rules, a code, the path of a .game file, or a function from a position to its options.

    Keywords set params. A game with its own engine takes `graph`, `sets`, `header`, `root` and `ground` instead.

    Every method takes `time_limit` in seconds, `memory_limit` in bytes or as `"200M"`, and `threads`. It releases the
    GIL, and Ctrl-C interrupts it. What one call finds is kept for the next.
    """

    def __init__(self, game: str | os.PathLike[str] | OptionsFunction, /, **params: Any) -> None:
        self._game = game if callable(game) else os.fspath(game)
        self._params = params
        self._engine: _native.RulesGame | FunctionGame | dict[str, object]
        if callable(self._game):
            self._engine = FunctionGame(functools.partial(self._game, **params))
        elif self._game in dict(_native.own_games()):
            self._engine = _own_options(self._game, params)
        else:
            texts = [(name, _arguments.expression(value, name)) for name, value in params.items()]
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
        if isinstance(self._engine, FunctionGame):
            return self._engine.solve(positions, wanted, limits)
        if isinstance(self._engine, dict):
            texts = [self._own_position(position) for position in positions]
            return Solution._of(_native.solve_own(str(self._game), texts, self._engine, wanted, limits))
        return Solution._of(self._engine.solve([_arguments.position(each) for each in positions], wanted, limits))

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

        They are computed or proved, never conjectured. Raises `Stopped` if the budget runs out.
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
        return Answer._of(self._with_rules("ask").ask(question, _modulus(mod), limits))

    def prepare(self, question: str, *names: str, mod: int | str | None = None) -> "Prepared":
        """Checks a question once, with `names` for integers that are given later."""
        return Prepared(self._with_rules("prepare").prepare(question, names, _modulus(mod), NO_LIMITS))

    def analyze(
        self,
        *claims: str,
        time_limit: float | None = None,
        memory_limit: int | str | None = None,
        threads: int | None = None,
    ) -> Analysis:
        """Finds and proves laws, and decides the rules' own claims and these."""
        limits = _arguments.limits(time_limit, memory_limit, threads)
        return Analysis._of(self._with_rules("analyze").analyze(claims, limits))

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

    def _own_position(self, position: object) -> str:
        if "graph" in self._params:
            return str(position)
        numbers = position if isinstance(position, list | tuple) else [position]
        return ", ".join(_arguments.expression(number, "a position") for number in numbers)


class Prepared:
    """A question with free names, from `Game.prepare`. Call it with a value for each."""

    def __init__(self, question: _native.PreparedQuestion) -> None:
        self._question = question

    def __call__(
        self,
        *values: int,
        time_limit: float | None = None,
        memory_limit: int | str | None = None,
        threads: int | None = None,
    ) -> Answer:
        texts = [_arguments.expression(value, "a value") for value in values]
        return Answer._of(self._question.answer(texts, _arguments.limits(time_limit, memory_limit, threads)))

    def each(
        self,
        rows: Iterable[Iterable[int]],
        *,
        time_limit: float | None = None,
        memory_limit: int | str | None = None,
        threads: int | None = None,
    ) -> Answer:
        """The list of answers for many rows of values, in one call."""
        text = "\n".join(" ".join(_arguments.expression(value, "a value") for value in row) for row in rows)
        return Answer._of(self._question.answer_rows(text, _arguments.limits(time_limit, memory_limit, threads)))


def _sizes(to: int | Sequence[int]) -> list[int]:
    return [_arguments.natural(last, "the size of a table") for last in (to if isinstance(to, Iterable) else [to])]


def _modulus(mod: int | str | None) -> str | None:
    return None if mod is None else _arguments.expression(mod, "mod")


def _own_options(game: str, given: dict[str, Any]) -> dict[str, object]:
    for name in given:
        if name not in _OWN_OPTIONS:
            raise InputError(f"`{game}` has no params, so it takes no `{name}`; it may take {', '.join(_OWN_OPTIONS)}")
    options: dict[str, object] = {name: _arguments.file_or_rows(given.get(name), name) for name in ("graph", "sets")}
    options |= {name: None if given.get(name) is None else str(given[name]) for name in ("root", "ground")}
    # Edges that come from Python have no header, whatever they look like.
    return options | {"header": given.get("header", False if isinstance(options["graph"], tuple) else None)}
