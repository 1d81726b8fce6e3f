"""Solves two-player combinatorial games from their rules, and never passes off a guess as a fact.

>>> import grundy
>>> solution = grundy.Game("legendre", k=3).solve(10**18, 7)
>>> solution.winner, solution.status
('first', 'proved')
"""

from ._certificates import Verification, verify
from ._errors import GrundyError, InputError, Stopped
from ._function_game import Ending, Option, Sum
from ._game import Game, games
from ._match import Choice, Match
from ._native import VERSION
from ._plot import Plot, Thermograph
from ._prepared import Prepared
from ._problem import Problem, problems
from ._problem.results import Counterexample, Judgement, StressReport, Submission, Test, TestSet
from ._results import Analysis, Answer, Claim, Law, Move, Quotient, Solution
from ._sweep import octal_codes, sweep
from ._table import Table
from ._value import Value, evaluate

__version__ = VERSION

WIN, DRAW, LOSE = Ending.WIN, Ending.DRAW, Ending.LOSE

__all__ = [
    "DRAW",
    "LOSE",
    "WIN",
    "Analysis",
    "Answer",
    "Choice",
    "Claim",
    "Counterexample",
    "Ending",
    "Game",
    "GrundyError",
    "InputError",
    "Judgement",
    "Law",
    "Match",
    "Move",
    "Option",
    "Plot",
    "Prepared",
    "Problem",
    "Quotient",
    "Solution",
    "Stopped",
    "StressReport",
    "Submission",
    "Sum",
    "Table",
    "Test",
    "TestSet",
    "Thermograph",
    "Value",
    "Verification",
    "evaluate",
    "games",
    "octal_codes",
    "problems",
    "sweep",
    "verify",
]
