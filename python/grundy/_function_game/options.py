"""What a game's function may give as its options."""

import enum
import itertools
from collections.abc import Hashable
from dataclasses import KW_ONLY, dataclass

from .. import _arguments
from .._errors import InputError


class Ending(enum.Enum):
    """An option that ends the whole game, with this result for the player who takes it."""

    WIN = 1
    DRAW = 0
    LOSE = -1

    def __repr__(self) -> str:
        return self.name


@dataclass(frozen=True, init=False)
class Sum:
    """An option that splits into independent positions. `Sum()` is the empty position."""

    parts: tuple[Hashable, ...]

    def __init__(self, *parts: Hashable) -> None:
        object.__setattr__(self, "parts", tuple(itertools.chain.from_iterable(map(parts_of, parts))))

    def __repr__(self) -> str:
        return f"Sum({', '.join(map(repr, self.parts))})"


@dataclass(frozen=True)
class Option:
    """A move to a position, a `Sum` or an ending. Its maker scores `gain`, and moves next too if `again` holds."""

    target: Hashable
    _: KW_ONLY
    gain: int = 0
    again: bool = False
    rule: str = "move"

    def __post_init__(self) -> None:
        if type(self.gain) is not int:
            object.__setattr__(self, "gain", _arguments.integer(self.gain, "a gain"))
        if type(self.again) is not bool:
            object.__setattr__(self, "again", bool(self.again))


# A tuple, as a union would be built again for each option.
WHOLE_MOVES = (Option, Ending)


def parts_of(target: Hashable) -> tuple[Hashable, ...]:
    if isinstance(target, Sum):
        return target.parts
    if isinstance(target, WHOLE_MOVES):
        raise InputError(f"{target!r} is a whole move, so it cannot be a position or stand in a Sum")
    return (target,)
