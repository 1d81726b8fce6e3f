"""What the calls of a problem return."""

import os
from dataclasses import dataclass, field
from html import escape
from typing import Any, ClassVar, Literal

from .. import _native
from .._arguments import flag
from .._results import Status, _Printed


@dataclass(frozen=True)
class Judgement(_Printed):
    """The output for an input, with the status of its weakest case. `output` is None if `status` is unknown."""

    status: Status
    output: str | None
    reasons: list[str] = field(repr=False)


@dataclass(frozen=True)
class Submission:
    """A whole program. `status` is that of its answers within the problem's ranges; `warnings` say why it may fail."""

    status: Status
    language: Literal["cpp", "python", "rust"]
    method: Literal["law", "table", "search", "retrograde"]
    law: str | None
    cost: str
    warnings: list[str]
    text: str = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the file, whole or not at all."""
        _native.write_file(path, self.text.encode())

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return f"<pre>{escape(self.text)}</pre>"


@dataclass(frozen=True)
class Test:
    """An input and its right output."""

    # pytest would collect it by its name.
    __test__: ClassVar[bool] = False

    input: str
    answer: str


@dataclass(frozen=True)
class TestSet(_Printed):
    """Tests from a problem's least input up to its limits. `status` is that of the weakest answer."""

    __test__: ClassVar[bool] = False

    status: Status
    tests: list[Test] = field(repr=False)
    coverage: dict[str, Any] = field(repr=False)
    reasons: list[str] = field(repr=False)

    def save(self, folder: str | os.PathLike[str], *, replace: bool = False) -> None:
        """Writes `01.in` and `01.ans` onwards, all or none. Other tests there are refused, or with `replace` removed."""
        _native.save_tests([(test.input, test.answer) for test in self.tests], folder, flag(replace, "replace"))


@dataclass(frozen=True)
class Counterexample:
    """An input that keeps every promise, and on which a solution fails. `detail` says how in a sentence."""

    input: str
    expected: str
    got: str
    cause: Literal["wrong", "crash", "timeout"]
    detail: str


@dataclass(frozen=True)
class StressReport(_Printed):
    """`status` is `computed` if every test was passed, `refuted`, or `unknown` if a limit ended the run first."""

    status: Status
    tests: int | None = None
    counterexample: Counterexample | None = None
    coverage: dict[str, Any] | None = field(default=None, repr=False)
    reasons: list[str] = field(default_factory=list, repr=False)

    @property
    def passed(self) -> bool:
        return self.status == "computed"

    def __bool__(self) -> bool:
        """So that `assert problem.stress(...)` cannot pass a wrong solution."""
        return self.passed
