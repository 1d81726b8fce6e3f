"""Grundy values, where both players have the same moves under normal play."""

from collections.abc import Hashable, Sequence
from functools import reduce
from operator import xor

from .. import _native
from .._arguments import NO_LIMITS
from .numbering import Numbering
from .options import parts_of
from .verdict import Tried, Verdict


class Impartial:
    def __init__(self, numbering: Numbering) -> None:
        self._numbering = numbering
        self._search = _native.FunctionSearch(numbering.sums, numbering.loop_error)

    def values(self, parts: Sequence[Hashable]) -> list[int]:
        return self._search.values([self._numbering.number(part) for part in parts], self._numbering.allowance)

    def verdict(self, parts: Sequence[Hashable], needs_moves: bool) -> Verdict:
        values = self.values(parts)
        total = reduce(xor, values, 0)
        verdict = Verdict(1 if total else -1, total, is_impartial=True)
        if needs_moves:
            # Every option has its value by now, so the limits have nothing left to stop.
            self._numbering.allowance, verdict.moves = _native.Allowance(NO_LIMITS), []
            for part, value in zip(parts, values, strict=True):
                for option in map(self._numbering.checked, self._numbering.options(part, 0)):
                    after = reduce(xor, self.values(parts_of(option.target)), total ^ value)
                    verdict.moves.append(Tried(part, option, -1 if after else 1, after))
        return verdict
