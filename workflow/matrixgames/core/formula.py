"""The expression tree of payoffs in parameters, such as a cell `2*cost - 1` or what a generator computes.

`parse` turns text into a `Formula`, `printer` prints one, and `evaluate` computes its value.
"""

import operator
import re
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from functools import reduce
from typing import Any, NoReturn

from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError, LimitError, quoted, unknown
from matrixgames.core.exact import NAME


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


# The parser of arithmetic. It builds a `Formula`, and never runs the text.
#
# `parse` reads a payoff that a user has typed, such as `2*cost - 1` or `max(4x, 1)`. `parse_notation` reads
# the mathematics in our own sentences, which may also have relations and commas. The grammar is:
#
#     statement = (sum | any other sign)*
#     sum       = product (("+" | "-") product)*
#     product   = power (("*" | "/" | nothing) power)*
#     power     = ("+" | "-") power | atom ("^" power)?
#     atom      = number | name | function? "(" statement ")"

LONGEST = 300  # characters in a payoff
FUNCTIONS = ("min", "max", "abs")
_NUMBER = re.compile(r"[0-9.]+(?:[eE][-+]?[0-9]+)?")
_TOKEN = re.compile(rf"{_NUMBER.pattern}|{NAME.pattern}|\*\*|[<>]=|\S")
# 0.5 (0.02) and 6 (4-2) are a figure with a remark, and no product.
_REMARK = re.compile(r"[\d)] +\(|[\d)]\(+[-+]?[\d.]+(/[\d.]+)?\)")


def parse(text: str, names: Collection[str]) -> Term | None:
    """Read a payoff that may use these parameters. Return None if the text is no arithmetic."""
    if len(text) > LONGEST:
        return None
    parser = _Parser(text, is_function=lambda name: name.lower() in FUNCTIONS)
    try:
        tree = parser.whole()
    except (SyntaxError, RecursionError):
        return None
    used = names_in([tree])
    if not _is_arithmetic(tree) or (not used and _REMARK.search(text)):
        return None
    for name in sorted(used.difference(names)):
        raise InputError(f"{quoted(text)} is not a number", hint=_hint_for(name, text, names))
    if parser.is_ambiguous:
        raise InputError(f"{quoted(text)} is ambiguous: write its product with * or with brackets")
    try:
        return _computable(tree)
    except LimitError as error:
        raise error.within(quoted(text)) from None
    except InputError as error:
        raise InputError(f"{quoted(text)} {error}") from None


def parse_notation(text: str) -> Term:
    """Read notation for printing, such as `3x1 - (1/2)x2 >= v`. Numbers keep their digits as written."""
    return _Parser(text, is_function=lambda _: True).whole()


def structure(term: Term) -> object:
    """Return a key that is equal for two terms that were written alike. Formulas refuse to be compared."""
    return (term.operation, *map(structure, term.operands)) if isinstance(term, Formula) else term


class _Parser:
    """A recursive descent parser, with a method for each rule of the grammar."""

    def __init__(self, text: str, is_function: Callable[[str], bool]) -> None:
        self.tokens, self.last_token = deque([*_TOKEN.findall(text), ""]), ""
        self.is_function = is_function
        self.is_ambiguous = False  # as 1/2x is, which some read as x/2 and some as 1/(2x)

    def whole(self) -> Term:
        return self._statement(closing="")

    def _take(self, *wanted: str) -> str:
        """Remove and return the next token if it is among those wanted, or if none is named."""
        if wanted and self.tokens[0] not in wanted:
            return ""
        if not self.tokens[0]:
            raise SyntaxError("the text ends too early")
        self.last_token = self.tokens.popleft()
        return self.last_token

    def _statement(self, closing: str) -> Term:
        parts: list[Term | str] = []
        while (token := self.tokens[0]) != closing:
            starts_sum = token in ("+", "-", "(") or _NUMBER.match(token) or NAME.match(token)
            parts.append(self._sum() if starts_sum else self._take())
        return parts[0] if len(parts) == 1 and not isinstance(parts[0], str) else statement(*parts)

    def _sum(self) -> Term:
        total = self._product()
        while sign := self._take("+", "-"):
            total = Formula(sign, total, self._product())
        return total

    def _product(self) -> Term:
        product, sign = self._power(), ""
        while True:
            follows_division, sign = sign == "/", self._take("*", "/")
            if not sign and not self._factor_follows():
                return product
            self.is_ambiguous |= follows_division and not sign
            product = Formula(sign or "*", product, self._power())

    def _factor_follows(self) -> bool:
        """Say whether a `*` is understood here, as in 4x, 2(1 + x), x(1 - x) and (1 - p)x."""
        return self.tokens[0] == "(" or bool(NAME.match(self.tokens[0]) and not NAME.match(self.last_token))

    def _power(self) -> Term:
        if sign := self._take("+", "-"):
            return self._power() if sign == "+" else -self._power()
        base = self._atom()
        return Formula("^", base, self._power()) if self._take("^", "**") else base

    def _atom(self) -> Term:
        token = self._take()
        if token == "(":
            inside = self._statement(closing=")")
            self._take()
            return inside
        if _NUMBER.match(token):
            return digits(token)
        if not NAME.match(token):
            raise SyntaxError(f"{token} stands where a number or a name should")
        if self.tokens[0] == "(" and self.is_function(token):
            return Formula("call", token, self._atom())
        return parameter(token)


def _is_arithmetic(tree: Term) -> bool:
    """Say whether a parsed tree has a value: its numbers are valid, and only a function has commas."""
    match tree:
        case Formula(operation="digits", operands=[digits]):
            return bool(exact.UNSIGNED.fullmatch(digits))
        case Formula(operation="call", operands=[function, Formula(operation="statement", operands=parts)]):
            is_list = len(parts) % 2 == 1 and all(_is_comma(part) for part in parts[1::2])
            return function.lower() != "abs" and is_list and all(map(_is_arithmetic, parts[::2]))
        case Formula(operation="call", operands=[function, argument]):
            return function.lower() == "abs" and _is_arithmetic(argument)
        case Formula(operation="+" | "-" | "*" | "/" | "^"):
            return all(map(_is_arithmetic, tree.operands))
        case Formula():
            return tree.operation == "parameter"
    return not isinstance(tree, str)


def _is_comma(part: Term | str) -> bool:
    return isinstance(part, str) and part in (",", ";")


def _computable(tree: Term) -> Term:
    """Turn the digits of a parsed tree into numbers, and compute the parts that have no parameter."""
    match tree:
        case Formula(operation="digits", operands=[digits]):
            return exact.parse(digits)
        case Formula(operation="call", operands=[function, Formula(operation="statement", operands=parts)]):
            return reduce(lambda *pair: _applied(function.lower(), *pair), map(_computable, parts[::2]))
        case Formula(operation="call", operands=[_, argument]):
            return _applied("abs", _computable(argument))
        case Formula(operation="+" | "-" | "*" | "/" | "^"):
            return _applied(tree.operation, *map(_computable, tree.operands))
    return tree


def _applied(operation: str, *operands: Term) -> Term:
    term = Formula(operation, *operands)
    return term if term.names else evaluate(term, {})


def _hint_for(name: str, text: str, names: Collection[str]) -> str:
    """Say what to do about a name that is no known parameter."""
    if len(name) > 2 and re.search(rf"\b{name}\(", text):
        return f"the only functions are min, max and abs, and if {name} is a parameter it needs --set"
    if names:
        return f"{unknown('parameter', name, names)}; to use it, add --set {name}=VALUE"
    return f"to use a parameter, add --set {name}=VALUE"
