"""Tables, with what they rest on."""

from dataclasses import dataclass, field
from html import escape
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._results import Status

if TYPE_CHECKING:
    from numpy.typing import NDArray

_MISSING = -(2**63)

# A notebook shows only the summary of a larger table.
_MOST_SHOWN = 2000


@dataclass(frozen=True, eq=False)
class Table:
    """`values` is the array of `Game.table`, or None for a summary. The figures are over the parts that exist.

    `axes` gives the last number of each axis. `min` is None unless entries have signs. The figures of canonical forms
    are those of their outcomes for the mover: 1 or -1.
    """

    status: Status
    measure: Literal["value", "score", "outcome", "number", "canonical_form"]
    family: str
    axes: dict[str, int]
    count: int
    sum: int
    min: int | None
    max: int
    zeros: int
    reasons: list[str] = field(repr=False)
    values: "NDArray[Any] | None" = field(repr=False)
    _table: _native.Table = field(repr=False)

    def to_text(self, format: Literal["text", "csv", "bfile", "summary"] = "text") -> str:
        """What `grundy table --format` prints. A summary has only that format."""
        return self._table.written("summary" if self.values is None else format)

    def __str__(self) -> str:
        return self.to_text().rstrip("\n")

    def _repr_html_(self) -> str:
        return f"<pre>{escape(self.to_text('text' if self.count <= _MOST_SHOWN else 'summary'))}</pre>"


def table_of(table: _native.Table, summary_only: bool) -> Table:
    return Table(**table.facts(), values=None if summary_only else array_of(table), _table=table)


def array_of(table: _native.Table) -> "NDArray[Any]":
    # Imported here, so that the command starts quickly.
    import numpy as np

    facts = table.facts()
    shape = [last + 1 for last in facts["axes"].values()]
    if facts["measure"] == "canonical_form":
        return np.array(table.forms(), dtype=object).reshape(shape)
    entries = np.frombuffer(table.entries(), dtype=np.int64).reshape(shape)
    if facts["min"] is None or facts["count"] == entries.size:
        return entries
    return np.ma.MaskedArray(entries, mask=entries == _MISSING)
