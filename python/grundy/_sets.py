"""A family of winning sets from Python, as the text of a file of sets."""

from collections.abc import Mapping
from reprlib import repr as brief
from typing import Any

from ._containers import is_bit, is_collection, is_data_frame, is_networkx_edges, is_networkx_graph, unwrapped
from ._errors import InputError
from ._names import NamedRows, Names, require_collection


def read_sets(value: Any) -> NamedRows:
    """The sets, or an `InputError` if the value could be two different families."""
    sets = [_cells(each) for each in _members(value)]
    if _is_incidence_matrix(sets):
        raise InputError("sets looks like a matrix of 0 and 1; list the cells of each set, as row.nonzero()[0] does")
    names = Names("sets")
    rows = [[names.add(cell) for cell in cells] for cells in sets]
    if isinstance(value, Mapping) and not is_networkx_edges(value) and set(map(names.find, value)) & set(names):
        raise InputError("the keys of sets are cells too, so it may be a graph; pass its values() if they are the sets")
    return NamedRows.of(f"{len(rows)} sets", rows, names)


def _members(value: Any) -> Any:
    if is_networkx_graph(value):
        raise InputError("sets is a graph; pass G.edges if each edge is a winning set")
    if is_networkx_edges(value):
        return [edge[:2] for edge in value]
    if is_data_frame(value) or hasattr(value, "tocoo"):
        raise InputError(f"a {type(value).__name__} can hold sets in several ways; pass a list of each set's cells")
    require_collection(value, "sets", "a path or a list of sets")
    if isinstance(value, set | frozenset):
        return sorted(value, key=lambda each: [str(cell) for cell in _cells(each)])
    return value.values() if isinstance(value, Mapping) else unwrapped(value)


def _cells(member: Any) -> list[Any]:
    if not is_collection(member) or isinstance(member, Mapping):
        raise InputError(f"sets holds {brief(member)}, which is not a set; write each set as a list of its cells")
    # The order of a set of strings changes from run to run, and so would the order of the moves.
    cells = sorted(member, key=str) if isinstance(member, set | frozenset) else list(unwrapped(member))
    if not cells:
        raise InputError("sets holds an empty set, which would be won before play starts; leave it out")
    return cells


def _is_incidence_matrix(sets: list[list[Any]]) -> bool:
    """As sets of the cells 0 and 1, its rows would name a cell twice."""
    is_binary = all(is_bit(cell) for cells in sets for cell in cells)
    return is_binary and any(len(set(cells)) < len(cells) for cells in sets)
