"""Whether rows are edges, an adjacency matrix, or something that could be read in two ways.

A row is a lone vertex, a tuple, a frozenset or a list. Tuples are how people write edges, so they get the benefit of
the doubt; lists and the rows of arrays do not.
"""

from collections.abc import Mapping, Sequence
from numbers import Integral, Number
from reprlib import repr as brief
from typing import Any

from ._containers import is_bit, is_collection
from ._errors import InputError

_AS_LISTS = "pass dict(enumerate(graph)) if these are adjacency lists, or else write each edge as a tuple"


def is_matrix(rows: Sequence[Any]) -> bool:
    size = len(rows)
    if size < 2 or not all(isinstance(row, tuple | list) and len(row) == size for row in rows):
        return False
    if not all(isinstance(entry, Number) for row in rows for entry in row):
        return False
    if size > 3 or all(isinstance(entry, bool) for row in rows for entry in row):
        return True
    is_binary = all(is_bit(entry) for row in rows for entry in row)
    if size == 3 and is_binary:
        return True
    if (size == 3 or is_binary) and not all(isinstance(row, tuple) for row in rows):
        raise InputError(
            f"graph may be {size} edges or an adjacency matrix; write each edge as a tuple, or pass a matrix of booleans"
        )
    return False


def refuse_other_readings(rows: Sequence[Any]) -> None:
    """Passes rows that can only be lone vertices and edges, each perhaps with a weight or a dict of attributes."""
    groups = [row for row in rows if is_collection(row)]
    if not groups and (len(rows) > 1 or any(len(str(row).split()) > 1 for row in rows)):
        raise InputError(f"graph is {brief(rows)}, with no edges; write an edge as (u, v) and a lone vertex as (v,)")
    if not all(groups):
        raise InputError(f"graph has an empty row; {_AS_LISTS}")
    if len(groups) == len(rows) and _may_be_adjacency_lists(rows):
        raise InputError(f"graph may be edges, or the neighbours of each vertex; {_AS_LISTS}")
    if len(rows) == 2 and all(isinstance(row, list) and len(row) > 2 and _are_whole(row) for row in rows):
        raise InputError("graph may hold an edge in each column; pass zip(*graph) if so, or write each edge as a tuple")
    has_pairs = any(len(row) == 2 for row in groups)
    for row in groups:
        if len(row) > 2 and not _is_edge_with_data(row, has_pairs):
            raise InputError(
                f"graph has the row {brief(row)}, but an edge is two vertices, with a weight on every edge or on none; "
                "give adjacency lists as a dict"
            )
        if len(row) == 2 and _is_vertex_with_neighbours(*row):
            raise InputError(f"graph has the row {brief(row)}; pass dict(graph) if it lists a vertex's neighbours")


def _are_whole(cells: Sequence[object]) -> bool:
    return all(isinstance(cell, Integral) for cell in cells)


def _may_be_adjacency_lists(rows: Sequence[Any]) -> bool:
    if all(len(row) == 2 and not isinstance(row, list) for row in rows):
        return False
    # A neighbour may come with its weight, and vertices may be counted from 1.
    lists = [[cell[0] if isinstance(cell, tuple) and len(cell) == 2 else cell for cell in row] for row in rows]
    if not all(_are_whole(row) and min(row) >= 0 and max(row) <= len(rows) for row in lists):
        return False
    if len(rows) > 1 and any(len(row) != 2 and not isinstance(row, tuple) for row in rows):
        return True
    arcs = {(vertex, neighbour) for vertex, row in enumerate(lists) for neighbour in row}
    return all(start != end and (end, start) in arcs for start, end in arcs)


def _is_edge_with_data(row: Any, has_pairs: bool) -> bool:
    if isinstance(row, frozenset):
        return False
    # An edge of a multigraph has its key before its attributes.
    if len(row) <= 4 and isinstance(row[-1], Mapping):
        return True
    return len(row) == 3 and not has_pairs and (row[2] is None or isinstance(row[2], Number))


def _is_vertex_with_neighbours(first: object, second: object) -> bool:
    return is_collection(second) and not isinstance(second, tuple | frozenset) and type(first) is not type(second)
