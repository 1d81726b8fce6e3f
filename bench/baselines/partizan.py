"""Prints the temperature that cgt-tools gives a board. Usage: partizan.py GAME BOARD, with `|` between rows."""

import importlib
import sys

# It is installed only for the benchmark, so type checkers cannot find it.
cgt = importlib.import_module("cgt_py")

game, board = sys.argv[1:]
if game == "snort":
    width = board.index("|")
    cells = width * (board.count("|") + 1)
    across = [(cell, cell + 1) for cell in range(cells) if (cell + 1) % width]
    position = cgt.Snort(cells, across + [(cell, cell + width) for cell in range(cells - width)])
else:
    position = getattr(cgt, game.title())(board)
print(repr(position.canonical_form.temperature).split("'")[1])
