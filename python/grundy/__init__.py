"""Solves two-player combinatorial games from their rules, and never passes off a guess as a fact.

>>> import grundy
>>> solution = grundy.Game("legendre", k=3).solve(10**18, 7)
>>> solution.winner, solution.status
('first', 'proved')
"""

from ._errors import GrundyError, InputError, Stopped
from ._function_game import Sum
from ._game import Game, Prepared, games
from ._native import VERSION
from ._results import Analysis, Answer, Claim, Law, Move, Plot, Solution
from ._sweep import octal_codes, sweep

__version__ = VERSION

__all__ = [
    "Analysis",
    "Answer",
    "Claim",
    "Game",
    "GrundyError",
    "InputError",
    "Law",
    "Move",
    "Plot",
    "Prepared",
    "Solution",
    "Stopped",
    "Sum",
    "games",
    "octal_codes",
    "sweep",
]
