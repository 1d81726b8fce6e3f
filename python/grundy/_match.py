"""A game against perfect play."""

from dataclasses import dataclass
from html import escape
from typing import Literal

from . import _arguments, _native
from ._errors import InputError
from ._results import Move, Solution, Status, Winner


@dataclass(frozen=True)
class Choice:
    """A best move. `winner` is `first` if it wins, and None if the budget ran out and the move is merely legal."""

    status: Status
    move: Move
    winner: Winner | None


class Match:
    """A game in progress between you and grundy, from `Game.play`. Its limits apply to each call apart."""

    def __init__(self, match: _native.Match, limits: _arguments.Limits) -> None:
        self._match = match
        self._limits = limits

    @property
    def board(self) -> str:
        """The position, as text for people."""
        return self._match.board()

    @property
    def to_move(self) -> Literal["you", "grundy"]:
        return self._match.to_move()

    @property
    def names(self) -> tuple[str, ...] | None:
        """In a game with `players`, your side and grundy's."""
        return None if (names := self._match.names()) is None else tuple(names)

    @property
    def points(self) -> tuple[int, ...] | None:
        """In a scoring game, what you and grundy have gained so far."""
        return None if (points := self._match.points()) is None else tuple(points)

    @property
    def winner(self) -> Literal["you", "grundy", "draw"] | None:
        """None until the game is over."""
        return self._match.winner(self._limits)

    def moves(self, limit: int = 1000) -> list[Move]:
        """The first legal moves of the side to move."""
        return self._match.moves(_arguments.natural(limit, "limit"), self._limits)

    def move(self, move: Move | str) -> None:
        """Makes a move for the side to move, typed as in `grundy play`. An illegal one raises and changes nothing."""
        notation = move.notation if isinstance(move, Move) else move
        if not isinstance(notation, str):
            raise InputError(f"a move is text or a Move, not {move!r}. {self._match.move_help()}")
        self._match.play(notation.strip(), self._limits)

    def hint(self) -> Choice:
        """A best move for the side to move."""
        return self._match.hint(self._limits)

    def reply(self) -> Choice:
        """Makes the move of `hint`."""
        choice = self.hint()
        self.move(choice.move)
        return choice

    def why(self) -> Solution:
        """Who wins now, where `first` is the side to move."""
        return self._match.why(self._limits)

    def undo(self) -> bool:
        """Takes back your last move and any reply, and says whether there was one."""
        return self._match.undo()

    def __str__(self) -> str:
        winner, points = self.winner, self.points
        endings = {"you": "You win.", "grundy": "grundy wins.", "draw": "It is a draw."}
        turn = f"Your move. {self._match.move_help()}" if self.to_move == "you" else "It is grundy's move."
        score = [f"Score: you {points[0]}, grundy {points[1]}."] if points else []
        return "\n".join([self.board.rstrip(), *score, endings[winner] if winner else turn])

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return f"<pre>{escape(str(self))}</pre>"
