"""Games that are a Python function from a position to its options."""

import contextlib
import functools
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from .. import _native
from .._arguments import Limits, Wanted
from .._errors import InputError, Stopped
from .._results import Solution
from .convention import split
from .impartial import Impartial
from .numbering import Loop, Numbering, TooManyCalls, ValuesDoNotAdd
from .options import Ending, Option, Sum
from .partizan import OUTCOMES, Partizan
from .verdict import Verdict, solution, unknown
from .whole import Whole

__all__ = ["Ending", "FunctionGame", "Option", "OptionsFunction", "Sum"]

OptionsFunction: TypeAlias = Callable[..., Iterable[Any]]

# A canonical form needs every position, even those of moves out of turn, and the winner may need few of them. So the
# form of a position that never splits gets this many calls of the function, and this many steps: a few seconds.
_CALLS_FOR_A_FORM = 200_000
_STEPS_FOR_A_FORM = 3 * 10**8


class FunctionGame:
    def __init__(self, function: OptionsFunction, keywords: Mapping[str, Any]) -> None:
        self._convention, params = split(function, keywords)
        self._numbering = Numbering(functools.partial(function, **params) if params else function, self._convention)
        self._impartial = Impartial(self._numbering)
        self._partizan = Partizan(self._numbering)
        self._whole = Whole(self._numbering)

    def solve(self, positions: Sequence[Hashable], first: object, wanted: Wanted, limits: Limits) -> Solution:
        parts, mover = Sum(*positions).parts, self._convention.mover(first)
        self._numbering.allowance = _native.Allowance(limits)
        try:
            return solution(self._verdict(parts, mover, wanted), self._convention, mover, wanted)
        except Stopped as stop:
            return unknown(str(stop))

    def entries(self, positions: Iterable[Hashable], of: str | None, limits: Limits) -> list[Any]:
        """The value of each position, or where there is none, its score or outcome."""
        convention, self._numbering.allowance = self._convention, _native.Allowance(limits)
        if of not in (None, "outcome"):
            raise InputError(f"a game that is a function has no family {of!r}; `of` may be 'outcome'")
        # The table may be far too large to list, and then the limits have to end it.
        parts = []
        for count, position in enumerate(positions, 1):
            parts.append(position)
            if count % 4096 == 0:
                self._numbering.allowance.check()
        if of or not convention.adds_values:
            results = [self._whole.result([part], convention.mover())[0] for part in parts]
            return [(result > 0) - (result < 0) for result in results] if of else results
        try:
            if convention.players:
                return self._partizan.values(parts, self._numbering.allowance)
            return self._impartial.values(parts)
        except ValuesDoNotAdd:
            raise InputError("a game with endings or extra turns has no values; give of='outcome'") from None

    def _verdict(self, parts: Sequence[Hashable], mover: int, wanted: Wanted) -> Verdict:
        _, value_only, explain = wanted
        if self._convention.adds_values:
            with contextlib.suppress(ValuesDoNotAdd):
                if self._convention.players:
                    return self._verdict_with_sides(parts, mover, wanted)
                return self._impartial.verdict(parts, explain or not value_only)
        return self._whole.verdict(parts, mover, explain or not value_only)

    def _verdict_with_sides(self, parts: Sequence[Hashable], mover: int, wanted: Wanted) -> Verdict:
        _, value_only, explain = wanted
        obstacle = self._obstacle_to_forms(parts, insists=value_only or len(parts) > 1)
        if obstacle is None:
            return self._partizan.verdict(parts, mover, wanted)
        verdict = self._whole.verdict(parts, mover, explain or not value_only)
        verdict.remarks.append(f"The value is not known: {obstacle}.")
        with contextlib.suppress(TooManyCalls, Stopped, Loop), self._few_calls():
            results = {mover: verdict.result, 1 - mover: self._whole.result(parts, 1 - mover)[0]}
            verdict.outcome = OUTCOMES[results[0] > 0, results[1] > 0] if all(results.values()) else None
        return verdict

    def _obstacle_to_forms(self, parts: Sequence[Hashable], insists: bool) -> str | None:
        """Finds the form of each part, or says why not."""
        numbering = self._numbering
        try:
            if not (insists or numbering.has_split):
                try:
                    with self._few_calls():
                        self._partizan.values(parts, numbering.allowance.part(_STEPS_FOR_A_FORM))
                except (TooManyCalls, Stopped):
                    if not numbering.has_split:
                        return "it takes more work than the winner; value_only=True insists on it"
            self._partizan.values(parts, numbering.allowance)
        except Loop:
            return "moves that are made out of turn lead round a loop"
        return None

    @contextlib.contextmanager
    def _few_calls(self) -> Iterator[None]:
        self._numbering.calls_left = _CALLS_FOR_A_FORM
        try:
            yield
        finally:
            self._numbering.calls_left = None
