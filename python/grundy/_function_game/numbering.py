"""The user's function, with numbers for its positions. The native searches see only those."""

import itertools
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

from .. import _native
from .._arguments import NO_LIMITS
from .._errors import InputError
from .convention import Convention
from .options import WHOLE_MOVES, Ending, Option, Sum, parts_of

# The limits are checked after this many options of one position, as a generator may never end.
_BATCH = 4096

_COMPOUND = (Sum, *WHOLE_MOVES)


class ValuesDoNotAdd(Exception):
    """A search for values has met a move that ends the game, or earns another turn."""


class TooManyCalls(Exception):
    """Work that is not needed for the winner has had its share."""


class Loop(InputError):
    """Play never ends."""


class Numbering:
    def __init__(self, function: Callable[..., Iterable[Any]], convention: Convention) -> None:
        self.convention = convention
        self.positions: list[Hashable] = []
        self.allowance = _native.Allowance(NO_LIMITS)
        self.calls_left: int | None = None
        self.has_split = False
        self._function = function
        self._numbers: dict[Hashable, int] = {}

    def number(self, position: Hashable) -> int:
        try:
            number = self._numbers.setdefault(position, len(self.positions))
        except TypeError:
            raise InputError(f"the position {position!r} is not hashable; use a tuple or a frozenset") from None
        if number == len(self.positions):
            self.positions.append(position)
        return number

    def numbers(self, target: Hashable) -> list[int]:
        return [self.number(part) for part in parts_of(target)]

    def options(self, position: Hashable, mover: int) -> Sequence[Any]:
        """What the function gives."""
        if self.calls_left is not None:
            self.calls_left -= 1
            if self.calls_left < 0:
                raise TooManyCalls
        players = self.convention.players
        given = self._function(position, players[mover]) if players else self._function(position)
        if isinstance(given, list | tuple):
            return given
        if given is None or isinstance(given, WHOLE_MOVES):
            raise _NoOptions(f"the function gave {given!r} for {position!r}; it must give a list of options, or []")
        options: list[Any] = []
        rest = iter(given)
        while len(batch := list(itertools.islice(rest, _BATCH))) == _BATCH:
            options += batch
            self.allowance.check()
        return options + batch

    def checked(self, option: Any) -> Option:
        """Any option as an `Option` that the convention allows."""
        checked = option if isinstance(option, Option) else Option(option)
        if checked.gain and not self.convention.scoring:
            raise InputError(f"a move gains {checked.gain}, but the game has no scores; give scoring=True")
        if isinstance(checked.target, Ending) and self.convention.scoring:
            raise InputError(f"a scoring game has no {checked.target!r}; end it with a position that has no move")
        return checked

    def sums(self, part: int, mover: int = 0) -> list[list[int]]:
        """The parts that each move leaves, in a game whose values add."""
        options = self.options(self.positions[part], mover)
        return [self.numbers(self._plain(it)) if isinstance(it, _COMPOUND) else [self.number(it)] for it in options]

    def sums_of_both(self, part: int) -> list[list[list[int]]]:
        sides = [self.sums(part, mover) for mover in (0, 1)]
        if not self.has_split and any(len(parts) > 1 for side in sides for parts in side):
            self.has_split, self.calls_left = True, None
        return sides

    def _plain(self, option: Sum | Option | Ending) -> Hashable:
        if isinstance(option, Sum):
            return option
        checked = self.checked(option)
        if checked.again or isinstance(checked.target, Ending):
            raise ValuesDoNotAdd
        return checked.target

    def loop_error(self, cycle: list[int]) -> Loop:
        return loop_through([repr(self.positions[number]) for number in cycle[:13]], self.convention)


class _NoOptions(InputError, TypeError):
    """It is what iterating over the result would raise too."""


def loop_through(cycle: list[str], convention: Convention) -> Loop:
    steps = [*cycle[:12], *["..."] * (len(cycle) > 12), cycle[0]]
    hint = "" if convention.scoring else "; give loopy=True if endless play is a draw"
    return Loop(f"play never ends: the function loops through {' -> '.join(steps)}{hint}")
