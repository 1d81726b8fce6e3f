"""How play goes in a game that is a function."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from .. import _arguments
from .._containers import is_collection
from .._errors import InputError

_KEYWORDS = ("players", "first", "misere", "loopy", "scoring", "payoff")


@dataclass(frozen=True)
class Convention:
    players: tuple[Any, ...] = ()
    first: Any = None
    misere: bool = False
    loopy: bool = False
    scoring: bool = False
    payoff: Callable[[Any], int] | None = None

    @property
    def adds_values(self) -> bool:
        """Whether it does unless a move turns out to end the game or earn another turn."""
        return not (self.misere or self.loopy or self.scoring)

    def mover(self, first: object = None) -> int:
        """0 or 1, for the player who starts."""
        name = self.first if first is None else first
        if name is None:
            return 0
        if name not in self.players:
            known = f"its players are {self.players!r}" if self.players else "name the sides with players=(a, b)"
            raise InputError(f"the game has no player {name!r}; {known}")
        return self.players.index(name)


def split(function: Callable[..., Any], keywords: Mapping[str, Any]) -> tuple[Convention, dict[str, Any]]:
    """The convention, and the keywords that go to the function: all others, and any that it can take itself."""
    own = {name: value for name, value in keywords.items() if name in _KEYWORDS and not _takes(function, name)}
    convention, params = _convention(own), {name: value for name, value in keywords.items() if name not in own}
    if convention.players and not _accepts(function, None, None, **params):
        raise InputError("with players, the function takes the position and the player to move, and then its keywords")
    return convention, params


def _accepts(function: Callable[..., Any], /, *arguments: object, **keywords: object) -> bool:
    try:
        inspect.signature(function).bind(*arguments, **keywords)
    except TypeError:
        return False
    except ValueError:
        # It has no signature to go by.
        pass
    return True


def _takes(function: Callable[..., Any], keyword: str) -> bool:
    try:
        inspect.signature(function).bind_partial(None, **{keyword: None})
    except (TypeError, ValueError):
        return False
    return True


def _convention(given: Mapping[str, Any]) -> Convention:
    named, payoff = given.get("players"), given.get("payoff")
    players = tuple(named) if named is not None and is_collection(named) else ()
    if named is not None and (len(players) != 2 or players[0] == players[1] or isinstance(named, set | frozenset)):
        raise InputError(f"players must be two different names in order, such as ('left', 'right'), not {named!r}")
    misere, loopy, scoring = (_arguments.flag(given.get(name, False), name) for name in ("misere", "loopy", "scoring"))
    if payoff is not None and not callable(payoff):
        raise InputError(f"payoff must be a function from a position to a whole number, not {payoff!r}")
    if payoff is not None and not players:
        raise InputError("a payoff goes to the first-named player, so it needs two named sides; give players=(a, b)")
    convention = Convention(players, given.get("first"), misere, loopy, scoring or payoff is not None, payoff)
    if convention.scoring and (misere or loopy):
        raise InputError("a scoring game cannot be misere or loopy")
    convention.mover()
    return convention
