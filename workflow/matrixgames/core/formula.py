"""The expression tree of payoffs in parameters, such as a cell `2*cost - 1` or what a generator computes.

`arithmetic` parses text into a `Formula`, `printer` prints one, and `evaluate` computes its value.
"""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from typing import Any, NoReturn

from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if exponent.denominator != 1:
        raise InputError("has no exact value: its exponent is not a whole number")
    bits = max(abs(base.numerator), base.denominator).bit_length() * abs(exponent.numerator)
    require_digits("a power", bits)
    return base**exponent.numerator


def _limited(result: str, operation: Callable[[Fraction, Fraction], Fraction]) -> Callable[..., Fraction]:
    """Refuse a result that is too long. Its operands are within the limit, so it is quick to compute."""

    def apply(first: Fraction, second: Fraction) -> Fraction:
        value = operation(first, second)
        require_digits(result, max(value.numerator.bit_length(), value.denominator.bit_length()))
        return value

    return apply


def require_digits(result: str, bits: int) -> None:
    """Refuse a result with so many bits if it is past the limit on digits."""
    limits.require(f"digits in {result}", bits * 3 // 10, limits.DIGITS)


_NO_NAMES: frozenset[str] = frozenset()
Operations = Mapping[str, Callable[..., Any]]  # what `evaluate` does at each kind of node
EXACT: Operations = {
    "number": lambda number: number,
    "+": _limited("a sum", operator.add),
    "-": _limited("a difference", operator.sub),
    "*": _limited("a product", operator.mul),
    "/": _limited("a quotient", operator.truediv),
    "^": _power,
    "min": min,
    "max": max,
    "abs": abs,
}


def _operator(operation: str, reflected: bool = False) -> Callable[["Formula", object], "Formula"]:
    """Make the method for one of Python's operators."""

    def apply(self: "Formula", operand: object) -> "Formula":
        if hasattr(operand, "__len__"):  # an array applies the operation to each of its entries
            return NotImplemented
        operands = (self, as_term(operand))
        return Formula(operation, *(operands[::-1] if reflected else operands))

    return apply


_refusals: ContextVar[list[InputError] | None] = ContextVar("refusals", default=None)


@contextmanager
def noting_refusals() -> Iterator[list[InputError]]:
    """Collect what formulas refuse inside, even if the code there catches the error."""
    noted: list[InputError] = []
    token = _refusals.set(noted)
    try:
        yield noted
    finally:
        _refusals.reset(token)


def _refusal(verb: str) -> Callable[..., NoReturn]:
    """Make a method that refuses, because it would need the parameters' values."""

    def refuse(self: "Formula", *_: object) -> NoReturn:
        error = InputError(f"this {verb} {' and '.join(sorted(self.names))}, so no formula can stand for it")
        if (noted := _refusals.get()) is not None:
            noted.append(error)
        raise error

    return refuse


class Formula:
    """A node of an expression's tree: a parameter, or an operation of `EXACT` on numbers and formulas.

    It computes like a number, but refuses whatever would need its value. So code that runs to its end on
    formulas has done the same for all values. Three more kinds of node are only printed: `digits`,
    `statement`, and `call`, whose operands are a function's name and its argument.
    """

    __slots__ = ("names", "operands", "operation")

    def __init__(self, operation: str, *operands: Any) -> None:
        self.operation, self.operands = operation, operands
        self.names: frozenset[str] = frozenset(operands) if operation == "parameter" else names_in(operands)

    __add__, __radd__ = _operator("+"), _operator("+", True)
    __sub__, __rsub__ = _operator("-"), _operator("-", True)
    __mul__, __rmul__ = _operator("*"), _operator("*", True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", True)
    __pow__, __rpow__ = _operator("^"), _operator("^", True)
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __bool__ = __hash__ = _refusal("compares")
    __float__ = __round__ = __floor__ = __ceil__ = __trunc__ = __int__ = _refusal("rounds")
    __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = _refusal("rounds")
    __index__ = _refusal("sets a size or a position by")

    def __repr__(self) -> str:
        return self.operands[0] if self.operation == "parameter" else f"f({', '.join(sorted(self.names))})"

    def __pos__(self) -> "Formula":
        return self

    def __neg__(self) -> "Formula":
        return Formula("-", exact.ZERO, self)

    def __abs__(self) -> "Formula":
        return Formula("abs", self)


Term = Fraction | Formula


def parameter(name: str) -> Formula:
    """Make the formula that is just this parameter."""
    return Formula("parameter", name)


def digits(text: str) -> Formula:
    """Make an unsigned number that is printed as it is written: 0.50, 1.3e-9 or 0.333333..."""
    return Formula("digits", text)


def statement(*parts: Term | str) -> Formula:
    """Put terms in a row, with relations or commas between them, as in 0 <= x <= 1."""
    return Formula("statement", *parts)


def as_term(value: object) -> Term:
    """Make a term of what a program has computed, from numbers or from parameters."""
    return value if isinstance(value, Formula) else exact.computed(value)


def names_in(terms: Iterable[Term]) -> frozenset[str]:
    """Collect the parameters that any of the terms depends on."""
    names = _NO_NAMES
    for term in terms:
        if isinstance(term, Formula) and not term.names <= names:
            names = names | term.names if names else term.names
    return names


def _deferred(operation: str) -> Callable[..., Term]:
    return lambda *operands: (
        Formula(operation, *operands) if names_in(operands) else EXACT[operation](*operands)
    )


# For values of which some are formulas themselves.
SUBSTITUTION: Operations = {operation: _deferred(operation) for operation in EXACT}


def evaluate(term: Term, values: Mapping[str, Any], operations: Operations = EXACT) -> Any:
    """Compute a term. With other `operations` the values may be of any kind, such as rational functions."""
    known: dict[int, Any] = {}
    stack = [term]  # a generator's sum may be thousands of terms deep
    while stack:
        node = stack.pop()
        if id(node) in known:
            continue
        if not isinstance(node, Formula):
            known[id(node)] = operations["number"](node)
        elif node.operation == "parameter":
            known[id(node)] = values[node.operands[0]]
        elif missing := [operand for operand in node.operands if id(operand) not in known]:
            stack += [node, *missing]
        else:
            try:
                known[id(node)] = operations[node.operation](
                    *(known[id(operand)] for operand in node.operands)
                )
            except ZeroDivisionError:
                raise InputError("divides by zero") from None
    return known[id(term)]
