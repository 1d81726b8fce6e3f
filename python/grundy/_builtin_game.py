"""Built-in games, which have no rules: boards, graphs and families of sets."""

from collections.abc import Mapping, Sequence
from typing import Any

from . import _arguments
from ._containers import is_path
from ._errors import InputError
from ._graphs import read_contest_graph, read_graph
from ._names import NamedRows
from ._rules_game import player
from ._sets import read_sets

_KEYWORDS = ("graph", "graph_format", "sets", "header", "root", "ground", "misere", "first")
_GRAPH_FORMATS = ("edges", "adjacency", "graph6", "dimacs", "dot")


class BuiltinGame:
    def __init__(self, game: str, given: Mapping[str, Any]) -> None:
        _check_keywords(game, given)
        self._game = game
        # Values are read now, and kept as read: a generator runs only once, and a list may change later.
        self.keywords = dict(given)
        if _is_unread(graph := given.get("graph")):
            self.keywords["graph"] = read_contest_graph(graph) if given.get("header") else read_graph(graph, game)
        if _is_unread(sets := given.get("sets")):
            self.keywords["sets"] = read_sets(sets)

    def start(self, positions: Sequence[object], first: object, file: object, header: bool | None) -> tuple[Any, ...]:
        text = _numbers if self.keywords.get("graph") is None else self._vertex
        options = self._options() | {"file": None if file is None else _arguments.file(file, "file")}
        options |= {name: value for name, value in (("first", player(first)), ("header", header)) if value is not None}
        return self._game, list(map(text, positions)), options

    def _options(self) -> dict[str, object]:
        options = {name: self.keywords.get(name) for name in _KEYWORDS}
        # Edges and sets that come from Python have no header, whatever they look like.
        if isinstance(options["graph"] or options["sets"], NamedRows):
            options["header"] = bool(options["header"])
        for name, value in options.items():
            if isinstance(value, NamedRows):
                options[name] = name, value.text
            elif name in ("root", "ground") and value is not None:
                options[name] = self._vertex(value)
        return options | {"misere": _arguments.flag(options["misere"], "misere"), "first": player(options["first"])}

    def _vertex(self, vertex: object) -> str:
        graph = self.keywords.get("graph")
        return graph.names.find(vertex) if isinstance(graph, NamedRows) else str(vertex)


def _is_unread(value: object) -> bool:
    return not (value is None or is_path(value) or isinstance(value, NamedRows))


def _check_keywords(game: str, given: Mapping[str, Any]) -> None:
    for name in given:
        if name not in _KEYWORDS:
            raise InputError(
                f"`{game}` has no params, so it takes no `{name}`; it may take {', '.join(_KEYWORDS[:-2])}"
            )
    if (graph_format := given.get("graph_format")) is not None:
        if graph_format not in _GRAPH_FORMATS:
            raise InputError(f"graph_format is {graph_format!r}; write one of {', '.join(_GRAPH_FORMATS)}")
        if not is_path(given.get("graph")):
            raise InputError("graph_format is the format of a file; leave it out unless graph is a path")


def _numbers(position: object) -> str:
    if isinstance(position, set | frozenset):
        raise InputError("a position cannot be a set, as the order of its numbers matters; write a list")
    numbers = _arguments.plain(position, "a position")
    listed = numbers if isinstance(numbers, list | range) else [numbers]
    return ", ".join(_arguments.expression(number, "a position") for number in listed)
