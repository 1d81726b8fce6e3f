"""Python values as the numbers, text and limits that the native half takes."""

import operator
import os
from collections.abc import Mapping, Sequence
from numbers import Real
from reprlib import repr as brief
from typing import Any, TypeAlias

from . import _native
from ._containers import BYTES, is_bit, is_collection, is_data_frame, unwrapped
from ._errors import InputError

Limits: TypeAlias = tuple[float | None, int | None, int | None]
# How many moves to list, whether to skip them, and whether to explain all.
Wanted: TypeAlias = tuple[int, bool, bool]
# A path, or a name with what the file would hold.
Input: TypeAlias = str | os.PathLike[str] | tuple[str, str | bytes]
Plain: TypeAlias = str | int | range | list[Any]

NO_LIMITS: Limits = (None, None, None)


def integer(value: Any, name: str) -> int:
    """An int, a NumPy integer, or a float that is small enough to be exact."""
    try:
        return operator.index(value)
    except TypeError:
        pass
    if isinstance(value, float) and value.is_integer():
        # The literal 1e18 is exact, but 1e18 + 1 has the same value, so no large float can be trusted.
        if abs(value) <= 2**53:
            return int(value)
        raise InputError(f"{name} is the float {value!r}, which may be rounded; write an int such as 10**18")
    raise InputError(f"{name} must be a whole number, not {value!r}")


def natural(value: object, name: str, least: int = 0) -> int:
    number = integer(value, name)
    if not least <= number < 2**63:
        raise InputError(f"{name} must lie between {least} and 2**63")
    return number


def flag(value: Any, name: str) -> bool:
    """Text such as "no" would pass for true."""
    if not (value is None or is_bit(unwrapped(value))):
        raise InputError(f"{name} must be True or False, not {brief(value)}")
    return bool(value)


def seconds(value: Any, name: str) -> float:
    if not (isinstance(value, Real) and float(value) >= 0):
        raise InputError(f"{name} must be a number of seconds, not {brief(value)}")
    return min(float(value), 1e9)


def content(value: Any, name: str) -> Input:
    """Text, bytes, an open file or a `Path`."""
    if isinstance(value, os.PathLike):
        return value
    given = value.read() if hasattr(value, "read") else value
    if isinstance(given, str):
        # Bytes that a file could not decode arrive as lone surrogates.
        return name, given if given.isascii() else given.encode(errors="replace")
    if isinstance(given, BYTES):
        return name, bytes(given)
    raise InputError(f"{name} must be text, bytes, a Path or an open file, not {brief(value)}")


def file(value: Any, name: str) -> Input:
    """The same, where text is a path."""
    return value if isinstance(value, str) else content(value, name)


def plain(value: Any, name: str) -> Plain:
    """A copy that holds only text, ints, ranges and lists. A set becomes the list of its items in increasing order."""
    if type(value) is int or isinstance(value, str | range):
        return value
    if isinstance(value, Mapping) or is_data_frame(value):
        kind = type(value).__name__
        raise InputError(f"{name} cannot be a {kind}, whose keys would pass for its values; write a list or a tuple")
    if not is_collection(value):
        return integer(value, name)
    items = [plain(item, name) for item in value]
    if isinstance(value, set | frozenset):
        try:
            return sorted(items)
        except TypeError:
            raise InputError(f"{name} is a set of items that have no order; write a list") from None
    return items


def expression(value: object, name: str) -> str:
    """Text stays as it is; numbers, ranges and lists are written in the rules language."""
    return _written(plain(value, name))


def _written(value: Plain) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, int):
        # Python refuses to write very long numbers in decimal.
        return str(value) if value.bit_length() < 2000 else hex(value)
    if isinstance(value, range) and value.step == 1:
        return f"{value.start}..<{value.stop}"
    return f"[{', '.join(map(_written, value))}]"


def number_or_text(value: object, name: str) -> int | str:
    given = plain(value, name)
    return given if isinstance(given, int) else _written(given)


def positions(values: Sequence[object], is_list: list[bool]) -> tuple[list[list[Any]], list[str]]:
    """The fields of each part of the first kind, and as text, whatever is not plainly such parts.

    A tuple is the fields of one part. Where no field is a list, a list holds parts, or the fields of one.
    """
    parts: list[list[Any]] = []
    texts = []
    for value in values:
        fields = [plain(field, "a position") for field in (value if isinstance(value, tuple) else (value,))]
        found = [fields]
        if not any(is_list) and len(fields) == 1 and isinstance(items := fields[0], list) and items:
            found = items if isinstance(items[0], list) else [[it] for it in items] if len(is_list) == 1 else [items]
        if fields and all(_fits(part, is_list) for part in found):
            parts += found
        else:
            texts.append(", ".join(map(_written, fields)))
    return parts, texts


def _fits(part: object, is_list: list[bool]) -> bool:
    return (
        isinstance(part, list)
        and [isinstance(field, list) for field in part] == is_list
        and all(isinstance(item, int) for field in part for item in (field if isinstance(field, list) else (field,)))
    )


def limits(time_limit: float | None, memory_limit: int | str | None, threads: int | None) -> Limits:
    if time_limit is not None and not time_limit >= 0:
        raise InputError(f"time_limit must be a number of seconds, not {time_limit!r}")
    if isinstance(memory_limit, str):
        if (size := _native.memory_size(memory_limit)) is None:
            raise InputError(f"memory_limit is {memory_limit!r}; write bytes, or a size from '1M' up, such as '4G'")
        memory_limit = size
    return (
        time_limit,
        None if memory_limit is None else natural(memory_limit, "memory_limit", least=2**20),
        None if threads is None else natural(threads, "threads", least=1),
    )
