"""Python values as the text and limits that the native half takes."""

import operator
import os
import re
from collections.abc import Iterable
from typing import Any, SupportsIndex, TypeAlias

from ._errors import InputError

Limits: TypeAlias = tuple[float | None, int | None, int | None]

NO_LIMITS: Limits = (None, None, None)


def integer(value: object, name: str) -> int:
    """An int, a NumPy integer, or a float that is small enough to be exact."""
    if isinstance(value, SupportsIndex):
        return operator.index(value)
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


def expression(value: object, name: str) -> str:
    """Text stays as it is; numbers, ranges and lists are written in the rules language."""
    if isinstance(value, str):
        return value
    if isinstance(value, range) and value.step == 1:
        return f"{value.start}..<{value.stop}"
    if isinstance(value, Iterable):
        return f"[{', '.join(expression(item, name) for item in value)}]"
    number = integer(value, name)
    # Python refuses to write very long numbers in decimal.
    return str(number) if number.bit_length() < 2000 else hex(number)


def position(value: object) -> str:
    """A tuple is the fields of one part."""
    fields = value if isinstance(value, tuple) else (value,)
    return ", ".join(expression(field, "a position") for field in fields)


def file_or_rows(value: Any, name: str) -> object:
    """A path as it is, or rows of names (edges, or winning sets) as the text of a file."""
    if value is None or isinstance(value, str | os.PathLike):
        return value
    # A NetworkX graph may have vertices on no edge.
    rows = [*((vertex,) for vertex in value.nodes), *value.edges()] if hasattr(value, "nodes") else value
    lines = (row if isinstance(row, Iterable) and not isinstance(row, str) else (row,) for row in rows)
    return name, "".join(",".join(map(_quoted, line)) + "\n" for line in lines)


def _quoted(name: object) -> str:
    return '"' + str(name).replace('"', '""') + '"'


def limits(time_limit: float | None, memory_limit: int | str | None, threads: int | None) -> Limits:
    if time_limit is not None and not time_limit >= 0:
        raise InputError(f"time_limit must be a number of seconds, not {time_limit!r}")
    if isinstance(memory_limit, str):
        size = re.fullmatch(r"(\d+\.?\d*) *([KMGT])(I?B)?", memory_limit.upper())
        if not size:
            raise InputError(f"memory_limit is {memory_limit!r}; write bytes, or a size such as '200M' or '4G'")
        memory_limit = int(float(size[1]) * 1024 ** ("KMGT".index(size[2]) + 1))
    return (
        time_limit,
        None if memory_limit is None else natural(memory_limit, "memory_limit", least=2**20),
        None if threads is None else natural(threads, "threads", least=1),
    )
