"""Questions that are checked once and asked often."""

from collections.abc import Iterable, Sequence
from typing import Any

from . import _arguments, _native
from ._results import Answer
from ._rows import read_rows


class Prepared:
    """A question with free names, from `Game.prepare`. Call it with a value for each."""

    def __init__(self, question: _native.PreparedQuestion, names: Sequence[str]) -> None:
        self._question = question
        self._names = names

    def __call__(
        self,
        *values: int,
        time_limit: float | None = None,
        memory_limit: int | str | None = None,
        threads: int | None = None,
    ) -> Answer:
        given = [_arguments.number_or_text(value, "a value") for value in values]
        return self._question.answer(given, _arguments.limits(time_limit, memory_limit, threads))

    def each(
        self,
        rows: Iterable[Any],
        *,
        time_limit: float | None = None,
        memory_limit: int | str | None = None,
        threads: int | None = None,
    ) -> Answer:
        """The list of answers for many rows of values, in one call. Dicts and data frames are read by name."""
        given = read_rows(rows, self._names)
        return self._question.answer_rows(given, _arguments.limits(time_limit, memory_limit, threads))
