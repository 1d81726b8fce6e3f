"""Results of whole positions, under any convention."""

from collections.abc import Hashable, Sequence

from .. import _native
from .._errors import Stopped
from .numbering import Numbering
from .options import Ending, Option
from .states import States
from .verdict import Tried, Verdict


class Whole:
    def __init__(self, numbering: Numbering) -> None:
        self._numbering, convention = numbering, numbering.convention
        self._states = states = States(numbering)
        self._search = _native.ResultSearch(states.steps, states.loop_error, convention.scoring, convention.loopy)

    def result(self, parts: Sequence[Hashable], mover: int) -> tuple[int, int | None]:
        """The mover's score, or else 1, 0 or -1; and in a loopy game the remoteness."""
        state = self._states.state([self._numbering.number(part) for part in parts], mover)
        return self._search.result(state, self._numbering.allowance)

    def verdict(self, parts: Sequence[Hashable], mover: int, needs_moves: bool) -> Verdict:
        result, length = self.result(parts, mover)
        verdict = Verdict(result, remoteness=length if result else None)
        if needs_moves:
            try:
                moves = self._states.moves([self._numbering.number(part) for part in parts], mover, every_copy=True)
                verdict.moves = [self._tried(*move) for move in moves]
            except Stopped as stop:
                verdict.remarks.append(f"The moves are not counted: {stop}.")
        return verdict

    def _tried(self, part: Hashable, option: Option, after: int | Ending) -> Tried:
        if isinstance(after, Ending):
            return Tried(part, option, after.value)
        result, length = self._search.result(after, self._numbering.allowance)
        return Tried(part, option, option.gain + (result if option.again else -result), length=length or 0)
