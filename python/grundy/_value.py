"""The values of games with two sides."""

import operator
from collections.abc import Iterable
from fractions import Fraction
from numbers import Rational, Real
from reprlib import repr as brief
from typing import Any, Literal, TypeAlias

from . import _arguments, _native, _typesetting
from ._containers import is_collection
from ._errors import InputError
from ._plot import Thermograph

Outcome: TypeAlias = Literal["left", "right", "next", "previous"]
Operand: TypeAlias = "Value | int | Fraction"

# A notebook is given the start of a longer notation, and no formula.
_LONGEST_SHOWN = 2000

_OUTCOMES = {"left": "Left wins", "right": "Right wins", "next": "the mover wins", "previous": "the mover loses"}


class Value:
    """A canonical form, from its notation, an int or a dyadic `Fraction`. Positive values favour Left.

    >>> Value("{2|-1}") + Value("*2") - 1
    Value('{1*2|-2*2}')

    Values add, subtract, multiply by an int and compare. The order is partial: `not a <= b` does not mean `a > b`.
    """

    __slots__ = ("_form",)
    _form: _native.Form

    def __init__(self, value: "str | Operand | _native.Form" = 0, /) -> None:
        form = _native.Form.read(value, _arguments.NO_LIMITS) if isinstance(value, str) else _form_of(value)
        if form is None:
            raise InputError(f"a value is written as text such as '{{2|-1}}', an int or a Fraction, not {brief(value)}")
        self._form = form

    @staticmethod
    def from_options(left: Iterable["str | Operand"], right: Iterable["str | Operand"]) -> "Value":
        """The value of `{left | right}`."""
        if not (is_collection(left) and is_collection(right)):
            raise InputError("each side's options are a list, even if there is only one")
        return Value(_native.Form.of_options([Value(it)._form for it in left], [Value(it)._form for it in right]))

    @property
    def left_options(self) -> tuple["Value", ...]:
        """Left's options in the canonical form."""
        return tuple(self._form.options(0))

    @property
    def right_options(self) -> tuple["Value", ...]:
        """Right's options in the canonical form."""
        return tuple(self._form.options(1))

    @property
    def outcome(self) -> Outcome:
        """The side that wins whoever starts, or else whether the mover wins (`next`) or loses (`previous`)."""
        return self._form.outcome()

    @property
    def left_stop(self) -> Fraction:
        """The number that play reaches if Left starts."""
        return self._form.stop(0)

    @property
    def right_stop(self) -> Fraction:
        """The number that play reaches if Right starts."""
        return self._form.stop(1)

    @property
    def mean(self) -> Fraction:
        """The worth of one copy among very many."""
        return self._form.mean()

    @property
    def temperature(self) -> Fraction:
        """What a move is worth. An integer has -1, and m/d in lowest terms has -1/d."""
        return self._form.temperature()

    @property
    def birthday(self) -> int:
        """The height of the canonical form's tree."""
        return self._form.birthday()

    @property
    def atomic_weight(self) -> "Value | None":
        """How many ups it is worth beside a large nimber; None unless it is all small."""
        return self._form.atomic_weight()

    @property
    def number(self) -> Fraction | None:
        """The number that it equals, if there is one."""
        return self._form.as_number()

    @property
    def is_number(self) -> bool:
        return self.number is not None

    @property
    def is_nimber(self) -> bool:
        return self._form.is_nimber()

    @property
    def is_infinitesimal(self) -> bool:
        return self.left_stop == self.right_stop == 0

    def confused_with(self, other: "str | Operand") -> bool:
        """Whether it is neither less than, equal to nor greater than the other."""
        other = Value(other)
        return not (self <= other or self >= other)

    def cool(self, tax: "str | Operand") -> "Value":
        """The value when each move costs `tax`, a number from 0 up."""
        return self._form.cool(Value(tax)._form)

    def thermograph(self) -> Thermograph:
        """The thermograph, as a picture and as exact corners."""
        return Thermograph(*self._form.picture(), self.mean, self.temperature, *self._form.walls())

    def describe(self) -> str:
        """What `grundy eval` prints."""
        return self._form.describe()

    def __neg__(self) -> "Value":
        return self._form.times(-1)

    def __pos__(self) -> "Value":
        return self

    def __add__(self, other: Operand) -> "Value":
        form = _form_of(other)
        return NotImplemented if form is None else self._form.plus(form)

    __radd__ = __add__

    def __sub__(self, other: Operand) -> "Value":
        form = _form_of(other)
        return NotImplemented if form is None else self + form.times(-1)

    def __rsub__(self, other: Operand) -> "Value":
        form = _form_of(other)
        return NotImplemented if form is None else (-self)._form.plus(form)

    def __mul__(self, copies: int) -> "Value":
        return self._form.times(operator.index(copies)) if _is_integer(copies) else NotImplemented

    __rmul__ = __mul__

    def __le__(self, other: Operand) -> bool:
        form = _form_of(other)
        return NotImplemented if form is None else self._form.at_most(form)

    def __ge__(self, other: Operand) -> bool:
        form = _form_of(other)
        return NotImplemented if form is None else form.at_most(self._form)

    def __lt__(self, other: Operand) -> bool:
        form = _form_of(other)
        return NotImplemented if form is None else form != self._form and self._form.at_most(form)

    def __gt__(self, other: Operand) -> bool:
        form = _form_of(other)
        return NotImplemented if form is None else form != self._form and form.at_most(self._form)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Value):
            return self._form == other._form
        return bool(self.number == other) if isinstance(other, Real) else NotImplemented

    def __hash__(self) -> int:
        number = self.number
        return hash(self._form if number is None else number)

    def __bool__(self) -> bool:
        return self.number != 0

    def __int__(self) -> int:
        if (number := self.number) is None or number.denominator != 1:
            raise InputError(f"{brief(str(self))} is not an integer")
        return number.numerator

    def __float__(self) -> float:
        if (number := self.number) is None:
            raise InputError(f"{brief(str(self))} is not a number; its `mean` is one")
        return float(number)

    def __reduce__(self) -> tuple[Any, ...]:
        return _of_nodes, (self._form.nodes(),)

    def __str__(self) -> str:
        return str(self._form)

    def __repr__(self) -> str:
        notation = self._form.notation()
        return f"<Value {self}>" if notation is None else f"Value({notation!r})"

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def _repr_latex_(self) -> str | None:
        notation = self._form.notation()
        return f"${_typesetting.latex(notation)}$" if notation and len(notation) <= _LONGEST_SHOWN else None

    def _repr_html_(self) -> str:
        notation, facts = self._form.notation(), [_OUTCOMES[self.outcome]]
        if not self.is_number:
            left, right, mean, heat = map(Value, (self.left_stop, self.right_stop, self.mean, self.temperature))
            facts += [f"stops {left} and {right}", f"mean {mean}", f"temperature {heat}"]
        shown = _typesetting.html(notation[:_LONGEST_SHOWN]) if notation else str(self)
        cut = " …" if len(notation or "") > _LONGEST_SHOWN else ""
        return f'<code style="font-size:1.2em">{shown}{cut}</code> <span style="opacity:.7">{"; ".join(facts)}</span>'


def evaluate(
    text: str, *, time_limit: float | None = None, memory_limit: int | str | None = None, threads: int | None = None
) -> Value:
    """`Value(text)` within limits. Raises `Stopped` if the budget runs out."""
    if not isinstance(text, str):
        raise InputError(f"evaluate takes text such as '{{2|-1}} + *2', not {brief(text)}")
    return Value(_native.Form.read(text, _arguments.limits(time_limit, memory_limit, threads)))


def _of_nodes(nodes: list[Any]) -> Value:
    """Pickles call this by name."""
    return Value(_native.Form.of_nodes(nodes))


def _is_integer(value: object) -> bool:
    return hasattr(value, "__index__") and getattr(value, "ndim", 0) == 0


def _form_of(value: Any) -> _native.Form | None:
    """None for a type that does not mix with values."""
    if isinstance(value, Value):
        return value._form
    if isinstance(value, _native.Form):
        return value
    if isinstance(value, float):
        raise InputError(f"the float {value!r} may have been rounded; write an int, a Fraction or text such as '1/2'")
    if not isinstance(value, Rational):
        return None
    numerator, denominator = int(value.numerator), int(value.denominator)
    if denominator & (denominator - 1):
        raise InputError(f"{brief(value)} is not dyadic, and so is not a value; a denominator must be a power of 2")
    return _native.Form.number(numerator, denominator.bit_length() - 1)
