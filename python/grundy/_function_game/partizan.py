"""Canonical forms, where two sides have their own moves under normal play."""

import contextlib
from collections.abc import Hashable, Sequence

from .. import _native
from .._arguments import Wanted
from .._errors import Stopped
from .._value import Outcome, Value
from .numbering import Numbering
from .verdict import Tried, Verdict

# The form of a sum can be exponentially larger than its parts, and the winner does not wait for it. About a second.
_STEPS_FOR_A_SUM = 10**8

OUTCOMES: dict[tuple[bool, bool], Outcome] = {
    (True, False): "left",
    (False, True): "right",
    (True, True): "next",
    (False, False): "previous",
}


class Partizan:
    def __init__(self, numbering: Numbering) -> None:
        self._numbering = numbering
        self._search = _native.FormSearch(numbering.sums_of_both, numbering.loop_error)

    def values(self, parts: Sequence[Hashable], allowance: _native.Allowance) -> list[Value]:
        return self._search.totals([[self._numbering.number(part)] for part in parts], allowance)

    def verdict(self, parts: Sequence[Hashable], mover: int, wanted: Wanted) -> Verdict:
        (_, value_only, explain), allowance = wanted, self._numbering.allowance
        numbers = [self._numbering.number(part) for part in parts]
        wins = self._search.wins(numbers, [(0, [], []), (1, [], [])], allowance)
        verdict = Verdict(1 if wins[mover] else -1, outcome=OUTCOMES[wins[0], wins[1]])
        try:
            [verdict.value] = self._search.totals(
                [numbers], allowance if value_only else allowance.part(_STEPS_FOR_A_SUM)
            )
        except Stopped as stop:
            verdict.remarks.append(f"The value is not known: {stop}.")
        if explain or not value_only:
            try:
                verdict.moves = self._moves(numbers, mover, explain and verdict.value is not None)
            except Stopped as stop:
                verdict.remarks.append(f"The moves are not counted: {stop}.")
        return verdict

    def _moves(self, parts: list[int], mover: int, needs_values: bool) -> list[Tried]:
        numbering, positions = self._numbering, self._numbering.positions
        moves = [
            (at, option, numbering.numbers(option.target))
            for at, part in enumerate(parts)
            for option in map(numbering.checked, numbering.options(positions[part], mover))
        ]
        replies = [(1 - mover, [parts[at]], left) for at, _, left in moves]
        losses = self._search.wins(parts, replies, numbering.allowance)
        values: Sequence[Value | None] = [None] * len(moves)
        if needs_values:
            with contextlib.suppress(Stopped):
                sums = [parts[:at] + left + parts[at + 1 :] for at, _, left in moves]
                values = self._search.totals(sums, numbering.allowance.part(_STEPS_FOR_A_SUM))
        return [
            Tried(positions[parts[at]], option, -1 if loses else 1, value)
            for (at, option, _), loses, value in zip(moves, losses, values, strict=True)
        ]
