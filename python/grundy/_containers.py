"""Telling Python's containers apart, without importing the libraries that they come from."""

import os
from collections.abc import Iterable
from numbers import Number
from typing import Any

BYTES = (bytes, bytearray, memoryview)

_BITS: tuple[object, ...] = (0, 1)


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def is_collection(value: object) -> bool:
    """Whether it holds items. Text, bytes and NumPy arrays of no axes are single values."""
    # The usual types are settled first, as a check against an abstract class is slow.
    if type(value) in (tuple, list, int, str):
        return type(value) in (tuple, list)
    return isinstance(value, Iterable) and not isinstance(value, (str, *BYTES)) and getattr(value, "ndim", 1) != 0


def is_bit(value: object) -> bool:
    return isinstance(value, Number) and value in _BITS


def is_data_frame(value: object) -> bool:
    """Iterating over one gives its columns or their titles, and never its rows."""
    return hasattr(value, "columns") and hasattr(value, "to_numpy")


def is_series(value: object) -> bool:
    return hasattr(value, "to_numpy") and hasattr(value, "keys") and not is_data_frame(value)


def is_networkx_graph(value: object) -> bool:
    return isinstance(getattr(value, "nodes", None), Iterable) and hasattr(value, "edges")


def is_networkx_edges(value: object) -> bool:
    """`G.edges` is a mapping too, and the views of edges share no base class."""
    return type(value).__module__.startswith("networkx.") and "Edge" in type(value).__name__


def unwrapped(value: Any) -> Any:
    """A NumPy array or scalar as Python's own lists and numbers."""
    return value.tolist() if type(value).__module__.startswith("numpy") and hasattr(value, "tolist") else value
