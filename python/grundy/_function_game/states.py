"""Whole positions as numbers. A state is a sum of parts with the player to move."""

from collections.abc import Hashable, Iterator

from .. import _arguments
from .numbering import Loop, Numbering, loop_through
from .options import Ending, Option, Sum

# The search refuses scores far below this, and a machine word holds it.
_TOO_LARGE = 2**62


class States:
    def __init__(self, numbering: Numbering) -> None:
        self._numbering = numbering
        self._convention = numbering.convention
        self._sums: list[tuple[int, ...]] = []
        self._numbers: dict[tuple[int, ...], int] = {}

    def state(self, parts: list[int], mover: int) -> int:
        key = tuple(sorted(parts))
        number = self._numbers.setdefault(key, len(self._sums))
        if number == len(self._sums):
            self._sums.append(key)
        return 2 * number + mover

    def moves(self, parts: list[int], mover: int, every_copy: bool) -> Iterator[tuple[Hashable, Option, int | Ending]]:
        numbering, other = self._numbering, 1 - mover if self._convention.players else mover
        for at, part in enumerate(parts):
            if at and parts[at - 1] == part and not every_copy:
                continue
            position, rest = numbering.positions[part], parts[:at] + parts[at + 1 :]
            if at:
                numbering.allowance.check()
            for option in map(numbering.checked, numbering.options(position, mover)):
                if isinstance(option.target, Ending):
                    yield position, option, option.target
                else:
                    left = rest + numbering.numbers(option.target)
                    yield position, option, self.state(left, mover if option.again else other)

    def steps(self, state: int) -> list[tuple[int | None, int, bool]]:
        parts, mover = list(self._sums[state // 2]), state % 2
        steps: list[tuple[int | None, int, bool]] = [
            (None, after.value, False) if isinstance(after, Ending) else (after, _word(option.gain), option.again)
            for _, option, after in self.moves(parts, mover, every_copy=False)
        ]
        return steps or [(None, _word(self._result_when_stuck(parts, mover)), True)]

    def _result_when_stuck(self, parts: list[int], mover: int) -> int:
        if not self._convention.scoring:
            return 1 if self._convention.misere else -1
        if (payoff := self._convention.payoff) is None:
            return 0
        total = sum(_arguments.integer(payoff(self._numbering.positions[part]), "a payoff") for part in parts)
        return -total if mover else total

    def loop_error(self, cycle: list[int]) -> Loop:
        sums = [[self._numbering.positions[part] for part in self._sums[state // 2]] for state in cycle[:13]]
        return loop_through([repr(parts[0] if len(parts) == 1 else Sum(*parts)) for parts in sums], self._convention)


def _word(score: int) -> int:
    return score if -_TOO_LARGE < score < _TOO_LARGE else _TOO_LARGE
