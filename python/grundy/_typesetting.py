"""The notation of values, as a notebook shows it."""

import re
from html import escape

_TOKEN = re.compile(r"(\d+)/(\d+)|(\+-|Tiny|Miny|[{}|^v*])")

_LATEX = {
    "+-": r"\pm ",
    "Tiny": r"\operatorname{Tiny}",
    "Miny": r"\operatorname{Miny}",
    "{": r"\{",
    "}": r"\}",
    "|": r"\mid ",
    "^": r"{\uparrow}",
    "v": r"{\downarrow}",
    "*": r"{\ast}",
}
_SIGNS = {"+-": "±", "^": "↑", "v": "↓", "|": " | "}


def latex(notation: str) -> str:
    return _TOKEN.sub(lambda token: _LATEX[token[3]] if token[3] else rf"\frac{{{token[1]}}}{{{token[2]}}}", notation)


def html(notation: str) -> str:
    """With signs that `Value` reads back, so that it can be copied."""
    return escape(_TOKEN.sub(lambda token: _SIGNS.get(token[0], token[0]), notation))
