"""What calls return. Each prints as the command line does. The native half gives their fields in order."""

import os
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any, Literal, TypeAlias

from ._errors import InputError

Status: TypeAlias = Literal["computed", "proved", "conjectured", "unknown", "refuted"]
Winner: TypeAlias = Literal["first", "second", "draw"]

_STATUS_COLOURS = {"computed": "#1a7f37", "proved": "#1a7f37", "conjectured": "#9a6700", "refuted": "#cf222e"}


@dataclass(frozen=True)
class _Printed:
    text: str = field(repr=False, compare=False, kw_only=True)

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return f"<pre>{escape(self.text)}</pre>"


@dataclass(frozen=True)
class Move:
    """A move turns `source` into `target`. `winner` and `value` say what it leads to, under `explain=True`."""

    rule: str
    source: Any
    target: Any
    winner: Winner | None = None
    value: int | None = None


@dataclass(frozen=True)
class Solution(_Printed):
    """Who wins and how. What is not known, or not as sure as `status` says, is None."""

    status: Status
    winner: Winner | None = None
    value: int | None = None
    conjectured_value: int | None = None
    winning_moves: int | None = None
    moves: list[Move] = field(default_factory=list)
    explained: list[Move] | None = field(default=None, repr=False)
    reasons: list[str] = field(default_factory=list, repr=False)
    winner_name: str | None = field(default=None, repr=False)
    outcome: Literal["left", "right", "next", "previous"] | None = field(default=None, repr=False)
    score: int | None = field(default=None, repr=False)
    best_moves: int | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Answer(_Printed):
    """`answer` is an int, a bool, a text, a position as text, or a list of those; None if `status` is unknown."""

    status: Status
    answer: Any
    reasons: list[str] = field(repr=False)


@dataclass(frozen=True)
class Law:
    """A law of the values or outcomes of one kind. The numbers that do not apply to its form are None."""

    kind: str
    about: Literal["value", "outcome"]
    form: str
    status: Status
    text: str
    preperiod: int | None
    period: int | None
    saltus: int | None
    checked_to: int | None


@dataclass(frozen=True)
class Claim:
    """A decided claim. If it is refuted, `counterexample` gives the least values of its names at which it fails."""

    text: str
    status: Status
    counterexample: dict[str, int] | None


@dataclass(frozen=True)
class Analysis(_Printed):
    """The laws, best first, and the claims."""

    status: Status
    laws: list[Law]
    claims: list[Claim]

    def _repr_html_(self) -> str:
        rows = [_row(law.status, f"{law.about} of {law.kind}, {law.form}", law.text) for law in self.laws]
        for claim in self.claims:
            fails = ", ".join(f"{name} = {value}" for name, value in (claim.counterexample or {}).items())
            rows.append(_row(claim.status, f"claim, false at {fails}" if fails else "claim", claim.text))
        details = super()._repr_html_()
        return f"<table>{''.join(rows)}</table><details><summary>Why</summary>{details}</details>" if rows else details


def _row(status: Status, subject: str, text: str) -> str:
    badge = f"color:#fff;background:{_STATUS_COLOURS.get(status, '#57606a')};padding:2px 8px;border-radius:9px"
    cells = f'<span style="{badge}">{status}</span>', escape(subject), f"<code>{escape(text)}</code>"
    return "<tr>" + "".join(f'<td style="text-align:left;white-space:pre-wrap">{cell}</td>' for cell in cells) + "</tr>"


@dataclass(frozen=True)
class Plot:
    """A picture of a table. A notebook shows it."""

    svg: str = field(repr=False)
    png: bytes = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a .svg or .png file."""
        content = {".svg": self.svg.encode(), ".png": self.png}.get(Path(path).suffix.lower())
        if content is None:
            raise InputError(f"cannot plot to {path}; end the name with .svg or .png")
        Path(path).write_bytes(content)

    def _repr_png_(self) -> bytes:
        return self.png
