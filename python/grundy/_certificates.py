"""Checking a saved proof."""

import os
from dataclasses import dataclass, field

from . import _arguments, _native
from ._results import Status, _Printed


@dataclass(frozen=True)
class Verification(_Printed):
    """`status` is `proved` or `refuted`. Only you can tell whether `rules` are the game that was meant.

    `counterexample` is a position at which the laws fail, and how they do.
    """

    status: Status
    laws: list[str]
    counterexample: tuple[str, str] | None
    rules: str = field(repr=False)
    params: dict[str, str] = field(repr=False)


def verify(
    certificate: str | bytes | os.PathLike[str],
    *,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
) -> Verification:
    """Checks a certificate afresh. Text of one line is a path. Raises `Stopped` if the budget runs out."""
    limits = _arguments.limits(time_limit, memory_limit, threads)
    if isinstance(certificate, str) and len(certificate.splitlines()) == 1:
        return _native.verify(certificate, limits)
    return _native.verify(_arguments.content(certificate, "certificate"), limits)
