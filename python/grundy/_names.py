"""The names of vertices and cells, which are any Python values, as the text that the native half reads."""

import io
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from reprlib import repr as brief
from typing import Any

from ._containers import BYTES, is_collection, unwrapped
from ._errors import InputError


class Names:
    """Gives equal values, such as 1 and 1.0, one name, and unequal ones different names."""

    def __init__(self, argument: str) -> None:
        self._argument = argument
        self._texts: dict[Hashable, str] = {}
        self._values: dict[str, Hashable] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def add(self, value: object) -> str:
        value = hashable(value)
        try:
            if known := self._texts.get(value):
                return known
        except TypeError:
            raise InputError(f"{self._argument} has {brief(value)} as a name; use text, a number or a tuple") from None
        text = _spelling(value)
        if not text or _is_missing(value):
            raise InputError(f"{self._argument} has the missing name {value!r}; fill it in, or leave it out")
        if text in self._values:
            other = self._values[text]
            raise InputError(f"{self._argument} has {other!r} and {value!r}, which are both named `{text}`; rename one")
        self._texts[value], self._values[text] = text, value
        return text

    def find(self, value: object) -> str:
        """The name of an equal value, or else its own text, for the native half to look up."""
        value = hashable(value)
        try:
            return self._texts[value]
        except (KeyError, TypeError):
            return _spelling(value)


@dataclass(frozen=True)
class NamedRows:
    """A graph or a family of sets that has been read, as the text of its file."""

    summary: str
    text: str
    names: Names = field(compare=False)

    @staticmethod
    def of(summary: str, rows: Iterable[Iterable[str]], names: Names) -> "NamedRows":
        lines = ('"' + '","'.join([name.replace('"', '""') for name in row]) + '"\n' for row in rows)
        return NamedRows(summary, "".join(lines), names)

    def __repr__(self) -> str:
        return f"<{self.summary}>"


def require_collection(value: object, argument: str, expected: str) -> None:
    if isinstance(value, (io.IOBase, *BYTES)):
        raise InputError(f"{argument} cannot be bytes or an open file; give the path of the file as a str or a Path")
    if not is_collection(value):
        raise InputError(f"{argument} must be {expected}, not {brief(value)}")


def hashable(value: Any) -> Any:
    """A name in Python's own hashable types: JSON and NumPy turn the tuple `(0, 1)` into a list or an array."""
    if type(value) in (int, str):
        return value
    value = unwrapped(value)
    if type(value) in (tuple, list):
        return tuple(map(hashable, value))
    return frozenset(value) if isinstance(value, set) else value


def _spelling(value: object) -> str:
    text = str(value)
    # A file cannot hold a line break in a name, and its reader drops or replaces invisible characters.
    return text if text.isprintable() else "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def _is_missing(value: object) -> bool:
    try:
        return value is None or bool(value != value)
    except TypeError:
        # The NA of pandas is neither equal nor unequal to itself.
        return True
