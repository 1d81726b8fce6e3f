"""Rows of values for a prepared question."""

from collections.abc import Iterable, Mapping, Sequence
from reprlib import repr as brief
from typing import Any

from ._arguments import number_or_text
from ._containers import is_collection, is_data_frame, is_series
from ._errors import InputError


def read_rows(rows: Any, names: Sequence[str]) -> list[list[int | str]]:
    """Where values have titles, those say which name each is for."""
    return [list(map(_cell, _values(row, names))) for row in _rows(rows, names)]


def _rows(rows: Any, names: Sequence[str]) -> Iterable[Any]:
    if is_data_frame(rows):
        columns = [rows[title] for title in _titles(list(rows.columns), names)]
    elif isinstance(rows, Mapping):
        columns = [rows[title] for title in _titles(list(rows), names, may_be_untitled=False)]
    elif is_collection(rows):
        return list(rows)
    else:
        raise InputError(f"rows must be a list of rows, not {brief(rows)}")
    if not all(is_collection(column) and not isinstance(column, Mapping | set | frozenset) for column in columns):
        raise InputError("a dict of rows must map each name to a list of its values")
    lists = [list(column) for column in columns]
    if len(set(map(len, lists))) > 1:
        raise InputError(f"the columns of rows differ in length: {[len(column) for column in lists]}")
    return zip(*lists, strict=True)


def _titles(titles: list[Any], names: Sequence[str], may_be_untitled: bool = True) -> Sequence[Any]:
    if all(titles.count(name) == 1 for name in names):
        return names
    if may_be_untitled and titles == list(range(len(names))):
        return titles
    raise InputError(f"the values are titled {brief(titles)}, and the question needs each of {list(names)} once")


def _values(row: Any, names: Sequence[str]) -> Sequence[object]:
    if type(row) in (tuple, list):
        values = row
    elif isinstance(row, Mapping) or is_series(row):
        values = [row[title] for title in _titles(list(row.keys()), names)]
    elif isinstance(row, set | frozenset) and len(names) > 1:
        raise InputError(f"the row {brief(row)} is a set, which has no order; write a tuple")
    elif set(names) <= set(getattr(row, "_fields", ())):
        values = [getattr(row, name) for name in names]
    else:
        values = list(row) if is_collection(row) else [row]
    if len(values) != len(names):
        raise InputError(f"the row {brief(row)} must have one value for each of {list(names)}")
    return list(values)


def _cell(value: object) -> int | str:
    if isinstance(given := number_or_text(value, "a value"), int):
        return given
    # A separator or a comment would shift the values of the row, or drop it.
    if len(given.split()) != 1 or not set(given).isdisjoint(',;#"['):
        raise InputError(f"a value must be one whole number, not {brief(value)}")
    return given.strip()
