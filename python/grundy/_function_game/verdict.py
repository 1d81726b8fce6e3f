"""What a search finds, and the `Solution` that says so."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from .._arguments import Wanted
from .._results import Move, Solution, Winner
from .._value import Outcome, Value
from .convention import Convention
from .options import Option

_REASON = "It is worked out in full from the function."

_OUTCOMES = {"next": "Whoever moves first wins.", "previous": "Whoever moves first loses."}


class Tried(NamedTuple):
    """A move in `part`. `result` is its maker's score, or else 1, 0 or -1; `length` is the remoteness after it."""

    part: Hashable
    option: Option
    result: int
    value: int | Value | None = None
    length: int = 0


@dataclass
class Verdict:
    """`result` is the mover's. `moves` is None if they were not all judged."""

    result: int
    value: int | Value | None = None
    outcome: Outcome | None = None
    remoteness: int | None = None
    moves: list[Tried] | None = None
    remarks: list[str] = field(default_factory=list)
    is_impartial: bool = False


def unknown(reason: str) -> Solution:
    return Solution("unknown", reasons=[reason], text=f"The winner is not known.\nStatus: unknown\n  {reason}")


def solution(verdict: Verdict, convention: Convention, mover: int, wanted: Wanted) -> Solution:
    (listed, value_only, explain), tried, result = wanted, verdict.moves, verdict.result
    winning = best = None
    if tried is not None and not value_only:
        # In a loopy game only a move that hurries a win is sure to make progress.
        ranked = sorted(tried, key=lambda it: (-it.result, it.length if it.result > 0 else -it.length))
        winning, best = [it for it in ranked if it.result > 0], [it for it in ranked if it.result == result]
    shown = (winning if winning or verdict.is_impartial else best) or []
    found = Solution(
        status="computed",
        winner=_winner(result),
        value=verdict.value,
        winning_moves=None if winning is None else len(winning),
        moves=[_move(it) for it in shown[:listed]],
        explained=[_explained(it, convention) for it in tried] if explain and tried is not None else None,
        reasons=[_REASON, *verdict.remarks],
        winner_name=convention.players[mover ^ (result < 0)] if convention.players and result else None,
        outcome=verdict.outcome,
        score=result if convention.scoring else None,
        best_moves=None if best is None else len(best),
        remoteness=verdict.remoteness,
        text="",
    )
    return replace(found, text="\n".join(_lines(found)))


def _winner(result: int) -> Winner:
    return "first" if result > 0 else "second" if result else "draw"


def _move(tried: Tried) -> Move:
    option = tried.option
    extras = f" gain {option.gain}" * bool(option.gain) + " again" * option.again
    notation = f"{tried.part!r} -> {option.target!r}{extras}"
    return Move(option.rule, tried.part, option.target, notation=notation, gain=option.gain, again=option.again)


def _explained(tried: Tried, convention: Convention) -> Move:
    score = tried.result if convention.scoring else None
    return replace(_move(tried), winner=_winner(tried.result), value=tried.value, score=score)


def _lines(it: Solution) -> Sequence[str]:
    name = "" if it.winner_name is None else f", {it.winner_name},"
    lines = ["It is a draw." if it.winner == "draw" else f"The {it.winner} player{name} wins."]
    lines += [_OUTCOMES.get(it.outcome, "The same player wins whoever moves first.")] if it.outcome else []
    lists_best = it.winner != "first" and bool(it.moves)
    figures = {
        "Score, as the first player's final lead": it.score,
        "Moves until the end": it.remoteness,
        "Value": it.value,
        "Winning moves": it.winning_moves,
        "Best moves": it.best_moves if lists_best else None,
    }
    lines += [f"{title}: {figure}" for title, figure in figures.items() if figure is not None]
    lines += [f"  {move.notation}" for move in it.moves]
    return [*lines, "Status: computed", *(f"  {reason}" for reason in it.reasons)]
