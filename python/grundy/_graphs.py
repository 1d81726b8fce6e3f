"""A graph in any of Python's usual forms, as the text of an edge file."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from numbers import Number
from reprlib import repr as brief
from typing import Any

from ._containers import (
    is_bit,
    is_collection,
    is_data_frame,
    is_networkx_edges,
    is_networkx_graph,
    is_series,
    unwrapped,
)
from ._edge_rows import is_matrix, refuse_other_readings
from ._errors import InputError
from ._names import NamedRows, Names, hashable, require_collection

# Titles of the columns where edges start and end.
_TITLES = [("source", "target"), ("from", "to"), ("src", "dst"), ("u", "v"), ("node1", "node2"), ("parent", "child")]


def read_graph(value: Any, game: str) -> NamedRows:
    """The graph as `game` sees it, or an `InputError` if the value could be two different graphs."""
    graph = _Graph(is_directed=game == "token-graph", counts_repeats=game == "hackenbush")
    graph.add(value)
    # With the vertices first, the first edge cannot pass for column titles.
    vertices = [(name,) for name in graph.names]
    return NamedRows.of(f"{len(vertices)} vertices and {len(graph.edges)} edges", vertices + graph.edges, graph.names)


def read_contest_graph(value: Any) -> NamedRows:
    """Rows that start with a contest's header, which the native half checks."""
    require_collection(value, "graph", "a path or a list of rows")
    if isinstance(value, Mapping) or is_networkx_graph(value) or is_networkx_edges(value) or is_data_frame(value):
        raise InputError(f"a {type(value).__name__} has no header row; leave out `header`")
    names = Names("graph")
    rows = [[names.add(str(cell)) for cell in (row if is_collection(row) else [row])] for row in value]
    return NamedRows.of(f"{len(rows)} rows", rows, names)


class _Graph:
    def __init__(self, is_directed: bool, counts_repeats: bool) -> None:
        self.is_directed = is_directed
        self.counts_repeats = counts_repeats
        self.names = Names("graph")
        self.edges: list[tuple[str, ...]] = []

    def add(self, value: Any) -> None:
        if is_networkx_graph(value):
            self._add_vertices(value.nodes)
            self._add_networkx(value.edges(), not hasattr(value, "is_directed") or value.is_directed())
        elif is_networkx_edges(value):
            self._add_networkx(value, type(value).__name__.startswith(("Out", "In")))
        elif hasattr(value, "tocoo"):
            self._add_sparse_matrix(value.tocoo(copy=True))
        elif is_data_frame(value):
            self._add_data_frame(value)
        elif isinstance(value, Mapping):
            self._add_dict(value)
        elif is_series(value) and not all(isinstance(row, tuple) for row in value):
            raise InputError("a Series may map vertices to neighbours, or list edges; pass its to_dict() or tolist()")
        else:
            require_collection(value, "graph", "a path, a list of edges, a dict, a matrix or a NetworkX graph")
            self._add_rows([_row(row) for row in unwrapped(value)])

    def _add_vertices(self, vertices: Iterable[object]) -> None:
        for vertex in vertices:
            self.names.add(vertex)

    def _add_edge(self, start: object, end: object, both_ways: bool = False) -> None:
        ends = self.names.add(start), self.names.add(end)
        self.edges.append(ends)
        if both_ways and self.is_directed and ends[0] != ends[1]:
            self.edges.append(ends[::-1])

    def _add_neighbours(self, pairs: Iterable[tuple[object, object]]) -> None:
        """Pairs of a vertex and a neighbour, among which an undirected edge may be listed from one end or from both."""
        listed: Counter[tuple[str, ...]] = Counter()
        for vertex, neighbour in pairs:
            ends = self.names.add(vertex), self.names.add(neighbour)
            listed[ends] += 1
            if self.counts_repeats and ends[0] == ends[1] and listed[ends] > 1:
                raise InputError(
                    f"{vertex!r} is its own neighbour twice, which may be one loop or two; pass a list of edges"
                )
            if self.is_directed or ends[0] == ends[1] or listed[ends] > listed[ends[::-1]]:
                self.edges.append(ends)

    def _add_networkx(self, edges: Iterable[Sequence[object]], is_directed: bool) -> None:
        pairs = [(edge[0], edge[1]) for edge in edges]
        if is_directed and self.counts_repeats:
            arcs = set(pairs)
            for start, end in pairs:
                if start != end and (end, start) in arcs:
                    raise InputError(
                        f"the directed graph joins {start!r} and {end!r} both ways, which may be one edge or two; "
                        "pass its to_undirected() for one, or list(G.edges()) for two"
                    )
        for start, end in pairs:
            self._add_edge(start, end, both_ways=not is_directed)

    def _add_dict(self, graph: Mapping[Any, Any]) -> None:
        pairs = [(vertex, hashable(each)) for vertex, listed in graph.items() for each in _neighbours(vertex, listed)]
        _refuse_other_dicts(graph, pairs)
        self._add_vertices(graph)
        self._add_neighbours(pairs)

    def _add_matrix(self, vertices: Sequence[object], entries: Iterable[tuple[int, int, Any]]) -> None:
        pairs = []
        for row, column, entry in entries:
            if not is_bit(entry):
                raise InputError(
                    f"graph looks like an adjacency matrix, but holds {entry!r}; pass `matrix != 0` if that is a "
                    "weight, or else a list of edges as tuples"
                )
            if entry:
                pairs.append((vertices[row], vertices[column]))
        self._add_vertices(vertices)
        self._add_neighbours(pairs)

    def _add_dense_matrix(self, vertices: Sequence[object], rows: Sequence[Sequence[Any]]) -> None:
        self._add_matrix(vertices, ((i, j, entry) for i, row in enumerate(rows) for j, entry in enumerate(row)))

    def _add_sparse_matrix(self, matrix: Any) -> None:
        if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
            raise InputError(f"an adjacency matrix is square, and graph has the shape {matrix.shape}")
        matrix.sum_duplicates()
        entries = zip(matrix.row.tolist(), matrix.col.tolist(), matrix.data.tolist(), strict=True)
        self._add_matrix(range(matrix.shape[0]), entries)

    def _add_data_frame(self, frame: Any) -> None:
        titles, index = list(frame.columns), getattr(frame, "index", ())
        if len(set(titles)) < len(titles):
            raise InputError(f"graph has two columns with one title, among {brief(titles)}; rename one")
        is_untitled = titles == list(range(len(titles))) and list(index) == list(range(len(index)))
        if ends := _titles_of_ends(titles):
            self._add_columns(frame, ends)
        elif is_untitled:
            self._add_rows([list(row) for row in zip(*(frame[title] for title in titles), strict=True)])
        elif len(index) == len(titles) and set(index) == set(titles):
            self._add_dense_matrix(titles, frame.loc[titles].to_numpy().tolist())
        elif len(titles) == 2 and getattr(index, "name", None) is None:
            self._add_columns(frame, titles)
        else:
            raise InputError(
                f"graph has the columns {brief(titles)}, and it is not clear which hold the ends of edges; "
                "title those two `source` and `target`"
            )

    def _add_columns(self, frame: Any, titles: Sequence[object]) -> None:
        for start, end in zip(frame[titles[0]], frame[titles[1]], strict=True):
            self._add_edge(start, end)

    def _add_rows(self, rows: list[Any]) -> None:
        if is_matrix(rows):
            self._add_dense_matrix(range(len(rows)), rows)
            return
        refuse_other_readings(rows)
        for row in rows:
            ends = sorted(row, key=str) if isinstance(row, frozenset) else row if is_collection(row) else [row]
            if len(ends) == 1:
                self.names.add(ends[0])
            else:
                self._add_edge(ends[0], ends[1], both_ways=isinstance(row, frozenset))


def _row(row: Any) -> Any:
    """A lone vertex as it is, and any other row as a tuple, a frozenset or a list."""
    if type(row) is tuple:
        return row
    row = unwrapped(row)
    if isinstance(row, Mapping):
        ends = _titles_of_ends(row)
        if not ends:
            raise InputError(f"graph has the row {brief(row)}; name the ends of an edge `source` and `target`")
        return row[ends[0]], row[ends[1]]
    if isinstance(row, set | frozenset):
        return frozenset(row)
    return [unwrapped(cell) for cell in row] if is_collection(row) and not isinstance(row, tuple) else row


def _titles_of_ends(titles: Iterable[object]) -> list[object]:
    known = {title.strip().lower(): title for title in titles if isinstance(title, str)}
    return next(([known[start], known[end]] for start, end in _TITLES if start in known and end in known), [])


def _neighbours(vertex: object, listed: Any) -> Iterable[object]:
    if not is_collection(listed):
        raise InputError(
            f"graph maps {vertex!r} to {brief(listed)}; map each vertex to a list of neighbours, or pass a list of edges"
        )
    if isinstance(listed, set | frozenset):
        # The order of a set of strings changes from run to run, and so would the order of the moves.
        return sorted(listed, key=str)
    if not isinstance(listed, Mapping):
        return list(listed)
    return [neighbour for neighbour, data in listed.items() for _ in range(_edge_count(vertex, neighbour, data))]


def _edge_count(vertex: object, neighbour: object, data: Any) -> int:
    """A dict of dicts holds an edge's weight or attributes, or for a multigraph the attributes of each edge by key."""
    data = unwrapped(data)
    if isinstance(data, Number) and (not data or data != data):
        raise InputError(
            f"graph gives {vertex!r} and {neighbour!r} the weight {data!r}, which may mean that there is no edge; "
            "list the neighbours without weights"
        )
    is_keyed = isinstance(data, Mapping) and data and all(isinstance(each, Mapping) for each in data.values())
    return len(data) if is_keyed else 1


def _refuse_other_dicts(graph: Mapping[Any, Any], pairs: Sequence[tuple[object, object]]) -> None:
    """Columns, weighted neighbours and dicts keyed by edges would all pass for oddly named vertices."""
    titles = _titles_of_ends(graph)
    lengths = {sum(start == title for start, _ in pairs) for title in titles}
    if len(lengths) == 1 and not any(end in titles for _, end in pairs):
        raise InputError(f"graph may hold the columns {titles}; pass the two zipped, or a list of edges")
    if graph and all(isinstance(key, tuple) and len(key) == 2 for key in graph) and _holds_only_empty_dicts(graph):
        raise InputError("the keys of graph may be edges; pass list(graph) if so, or else map each to []")
    depths = {_depth(vertex) for vertex in graph}
    for vertex, neighbour in pairs:
        if _depth(neighbour) not in depths:
            raise InputError(
                f"the neighbour {brief(neighbour)} of {vertex!r} is unlike any key of graph; list the neighbours "
                "without weights, or make it a key too if it is a vertex"
            )


def _holds_only_empty_dicts(graph: Mapping[Any, Any]) -> bool:
    return all(isinstance(listed, dict) and not listed for listed in graph.values())


def _depth(name: object) -> int:
    return 1 + max(map(_depth, name), default=0) if isinstance(name, tuple) else 0
