"""What calls return. Each prints as the command line does."""

from dataclasses import dataclass, field
from html import escape
from typing import Any, Literal, TypeAlias

from ._plot import Plot as Plot  # Pickles name it here.
from ._value import Outcome, Value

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
    """A move turns `source` into `target`. `winner`, `value` and `score` say what it leads to, under `explain=True`.

    Its maker scores `gain`, and moves next too if `again` holds. `notation` is what `Match.move` takes.
    """

    rule: str
    source: Any
    target: Any
    winner: Winner | None = None
    value: int | Value | None = None
    notation: str = field(default="", repr=False, compare=False)
    gain: int = field(default=0, repr=False)
    again: bool = field(default=False, repr=False)
    score: int | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Solution(_Printed):
    """Who wins and how. What is not known, or not as sure as `status` says, is None."""

    status: Status
    winner: Winner | None = None
    value: int | Value | None = None
    conjectured_value: int | None = None
    winning_moves: int | None = None
    moves: list[Move] = field(default_factory=list)
    explained: list[Move] | None = field(default=None, repr=False)
    reasons: list[str] = field(default_factory=list, repr=False)
    winner_name: str | None = field(default=None, repr=False)
    outcome: Outcome | None = field(default=None, repr=False)
    score: int | None = field(default=None, repr=False)
    best_moves: int | None = field(default=None, repr=False)
    remoteness: int | None = field(default=None, repr=False)
    nodes: int | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True)
class Answer(_Printed):
    """`answer` is an int, a bool, a `Value`, a text, a position as text, or a list; None if `status` is unknown."""

    status: Status
    answer: Any
    reasons: list[str] = field(repr=False)


@dataclass(frozen=True)
class Quotient:
    """A misère quotient: the mover loses a sum of heaps exactly when the product of their classes is in `losing`.

    A class is a word such as `ab^2`. `heaps` has that of each heap from 0, to the end of the first period or, if the
    quotient is partial, to `up_to`. `certificate` is what `verify` checks.
    """

    order: int
    losing_classes: int
    up_to: int | None
    generators: list[str] = field(repr=False)
    relations: list[tuple[str, str]] = field(repr=False)
    losing: list[str] = field(repr=False)
    heaps: list[str] = field(repr=False)
    certificate: str = field(repr=False)


@dataclass(frozen=True)
class Law:
    """A law of the values, outcomes or scores of one kind. What does not apply to its form is None."""

    kind: str
    about: Literal["value", "outcome", "score"]
    form: str
    status: Status
    text: str
    preperiod: int | None
    period: int | None
    saltus: int | None
    checked_to: int | None
    position: str = field(default="", repr=False, compare=False)
    grounds: str = field(default="", repr=False, compare=False)
    strategy: str | None = field(default=None, repr=False, compare=False)
    quotient: Quotient | None = field(default=None, repr=False, hash=False)


@dataclass(frozen=True)
class Claim:
    """A decided claim. If it is refuted, `counterexample` gives the least values of its names at which it fails.

    A conjectured one holds up to `checked_to`. `obstacle` says why one is neither proved nor refuted.
    """

    text: str
    status: Status
    counterexample: dict[str, Any] | None
    checked_to: int | None = field(default=None, repr=False, compare=False)
    obstacle: str | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True)
class Analysis(_Printed):
    """The laws, best first, and the claims. The other fields are those of `grundy analyze --json`."""

    status: Status
    laws: list[Law]
    claims: list[Claim]
    sum: str | None = field(default=None, repr=False, compare=False)
    tried: list[str] = field(default_factory=list, repr=False, compare=False)
    tables: list[dict[str, Any]] = field(default_factory=list, repr=False, compare=False)
    statistics: dict[str, Any] | None = field(default=None, repr=False, compare=False)

    def _repr_html_(self) -> str:
        rows = [_row(law.status, f"{law.about} of {law.kind}, {law.form}", law.text) for law in self.laws]
        for claim in self.claims:
            fails = ", ".join(f"{name} = {value!r}" for name, value in (claim.counterexample or {}).items())
            rows.append(_row(claim.status, f"claim, false at {fails}" if fails else "claim", claim.text))
        details = super()._repr_html_()
        return f"<table>{''.join(rows)}</table><details><summary>Why</summary>{details}</details>" if rows else details


def _row(status: Status, subject: str, text: str) -> str:
    badge = f"color:#fff;background:{_STATUS_COLOURS.get(status, '#57606a')};padding:2px 8px;border-radius:9px"
    cells = f'<span style="{badge}">{status}</span>', escape(subject), f"<code>{escape(text)}</code>"
    return "<tr>" + "".join(f'<td style="text-align:left;white-space:pre-wrap">{cell}</td>' for cell in cells) + "</tr>"
