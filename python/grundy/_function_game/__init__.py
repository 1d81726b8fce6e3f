"""Games that are a Python function from a position to its options."""

import itertools
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import xor
from typing import Any, TypeAlias

from . import _native
from ._arguments import NO_LIMITS, Limits
from ._errors import InputError, Stopped
from ._results import Move, Solution

OptionsFunction: TypeAlias = Callable[[Any], Iterable[Any]]

_REASON = "It is worked out in full from the function."


@dataclass(frozen=True, init=False)
class Sum:
    """An option that splits into independent positions. `Sum()` is the empty position."""

    parts: tuple[Hashable, ...]

    def __init__(self, *parts: Hashable) -> None:
        object.__setattr__(self, "parts", tuple(itertools.chain.from_iterable(map(_parts, parts))))

    def __repr__(self) -> str:
        return f"Sum({', '.join(map(repr, self.parts))})"


def _parts(option: Hashable) -> tuple[Hashable, ...]:
    return option.parts if isinstance(option, Sum) else (option,)


class _Numbering:
    """Gives each position a number, for the native search."""

    def __init__(self, function: OptionsFunction) -> None:
        self.function = function
        self.positions: list[Hashable] = []
        self.numbers: dict[Hashable, int] = {}

    def number(self, position: Hashable) -> int:
        try:
            number = self.numbers.setdefault(position, len(self.positions))
        except TypeError:
            raise InputError(f"the position {position!r} is not hashable; use a tuple or a frozenset") from None
        if number == len(self.positions):
            self.positions.append(position)
        return number

    def options(self, number: int) -> list[list[int]]:
        return [[self.number(part) for part in _parts(option)] for option in self.function(self.positions[number])]

    def describe_loop(self, cycle: list[int]) -> str:
        steps = [repr(self.positions[number]) for number in cycle[:12]] + ["..."] * (len(cycle) > 12)
        return f"play never ends: the function loops through {' -> '.join([*steps, steps[0]])}"


class FunctionGame:
    def __init__(self, function: OptionsFunction) -> None:
        self._numbering = _Numbering(function)
        self._search = _native.FunctionSearch(self._numbering.options, self._numbering.describe_loop)

    def values(self, positions: Iterable[Hashable], limits: Limits) -> list[int]:
        return self._search.values([self._numbering.number(position) for position in positions], limits)

    def solve(self, positions: Sequence[Hashable], wanted: tuple[int, bool, bool], limits: Limits) -> Solution:
        parts = Sum(*positions).parts
        try:
            values = self.values(parts, limits)
        except Stopped as stop:
            return Solution("unknown", reasons=[str(stop)], text=f"The winner is not known.\nStatus: unknown\n  {stop}")
        total, (listed, value_only, explain) = reduce(xor, values, 0), wanted
        every = [] if value_only and not explain else list(self._moves(parts, values, total))
        winning = [] if value_only else [Move(move.rule, move.source, move.target) for move in every if move.value == 0]
        lines = [f"The {'first' if total else 'second'} player wins.", f"Value: {total}"]
        lines += [] if value_only else [f"Winning moves: {len(winning)}"]
        lines += [f"  {move.source!r} -> {move.target!r}" for move in winning[:listed]]
        return Solution(
            status="computed",
            winner="first" if total else "second",
            value=total,
            winning_moves=None if value_only else len(winning),
            moves=winning[:listed],
            explained=every if explain else None,
            reasons=[_REASON],
            text="\n".join([*lines, "Status: computed", f"  {_REASON}"]),
        )

    def _moves(self, parts: Sequence[Hashable], values: Sequence[int], total: int) -> Iterable[Move]:
        for part, value in zip(parts, values, strict=True):
            for option in self._numbering.function(part):
                after = reduce(xor, self.values(_parts(option), NO_LIMITS), total ^ value)
                yield Move("move", part, option, "second" if after else "first", after)
