"""Expressions as the printer sees them. One comes from a game's term, or from our own plain notation."""

import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from matrixgames.core.exact import NAME
from matrixgames.core.formula import Formula, evaluate

MOST_SYMBOLS = 60  # numbers, names and signs in a term that is shown in full; a generator's may have millions
_NUMBER = re.compile(r"[0-9.]+(?:e[-+]?[0-9]+)?")
_TOKEN = re.compile(rf"{_NUMBER.pattern}|{NAME.pattern}\(?|[<>]=|\S")


@dataclass(frozen=True)
class Number:
    digits: str  # as they are shown, without a sign: 3, 0.50, 1.3e-9 or 0.333333...


@dataclass(frozen=True)
class Name:
    text: str


@dataclass(frozen=True)
class Sum:
    terms: tuple[tuple[str, "Expression"], ...]  # each with its sign, so that -x is a sum of one term


@dataclass(frozen=True)
class Product:
    factors: tuple["Expression", ...]


@dataclass(frozen=True)
class Division:
    top: "Expression"
    bottom: "Expression"


@dataclass(frozen=True)
class Power:
    base: "Expression"
    exponent: "Expression"


@dataclass(frozen=True)
class Call:
    function: str
    arguments: "Expression"


@dataclass(frozen=True)
class Statement:
    parts: tuple["Expression | str", ...]  # with relations or commas between them, as in 0 <= x <= 1


Expression = Number | Name | Sum | Product | Division | Power | Call | Statement
Tokens = deque[str]


def parse(notation: str) -> Expression:
    """Read our own notation, such as `3x1 - (1/2)x2 >= v` or a stored formula, but never a user's text."""
    return _statement(deque([*_TOKEN.findall(notation), ")"]))


def _statement(tokens: Tokens) -> Expression:
    """Read up to a closing bracket, and drop the bracket."""
    parts: list[Expression | str] = []
    while tokens[0] != ")":
        starts_sum = tokens[0] in ("+", "-") or _starts_factor(tokens[0])
        parts.append(_sum(tokens) if starts_sum else tokens.popleft())
    tokens.popleft()
    return parts[0] if len(parts) == 1 and not isinstance(parts[0], str) else Statement(tuple(parts))


def _sum(tokens: Tokens) -> Expression:
    terms = [] if tokens[0] in ("+", "-") else [("+", _product(tokens))]
    while tokens[0] in ("+", "-"):
        terms.append((tokens.popleft(), _product(tokens)))
    return terms[0][1] if len(terms) == 1 and terms[0][0] == "+" else Sum(tuple(terms))


def _product(tokens: Tokens) -> Expression:
    product = _power(tokens)
    while tokens[0] in ("*", "/") or _starts_factor(tokens[0]):
        sign = tokens.popleft() if tokens[0] in ("*", "/") else "*"
        product = _multiplied(sign, product, _power(tokens))
    return product


def _power(tokens: Tokens) -> Expression:
    if tokens[0] == "-":
        return Sum(((tokens.popleft(), _power(tokens)),))
    base = _atom(tokens)
    if tokens[0] != "^":
        return base
    tokens.popleft()
    return Power(base, _power(tokens))


def _atom(tokens: Tokens) -> Expression:
    token = tokens.popleft()
    if token == "(":
        return _statement(tokens)
    if token.endswith("("):
        return Call(token[:-1], _statement(tokens))
    return Number(token) if _NUMBER.fullmatch(token) else Name(token)


def _starts_factor(token: str) -> bool:
    return token == "(" or bool(_NUMBER.match(token) or NAME.match(token))


def from_formula(formula: Formula, write: Callable[[Fraction], str]) -> Expression:
    """Keep the order of the formula's operations, and `write` its numbers."""
    operations: dict[str, Callable[..., Expression]] = {"^": Power}
    operations |= {sign: partial(_added, sign) for sign in "+-"}
    operations |= {sign: partial(_multiplied, sign) for sign in "*/"}
    operations |= {function: partial(_called, function) for function in ("min", "max", "abs")}
    cut = {name: partial(_cut, operation) for name, operation in operations.items()}
    names = {name: Name(name) for name in formula.names}
    expression: Expression = evaluate(formula, names, cut | {"number": lambda value: parse(write(value))})
    return expression


def _added(sign: str, left: Expression, right: Expression) -> Expression:
    if left == Number("0"):
        return right if sign == "+" else Sum(((sign, right),))
    return Sum((*(left.terms if isinstance(left, Sum) else [("+", left)]), (sign, right)))


def _multiplied(sign: str, left: Expression, right: Expression) -> Expression:
    match left:
        case Sum(terms=[("-", size)]):  # -a*b needs no brackets
            return Sum((("-", _multiplied(sign, size, right)),))
        case Product() if sign == "*":
            return Product((*left.factors, right))
    return Product((left, right)) if sign == "*" else Division(left, right)


def _called(function: str, first: Expression, second: Expression | None = None) -> Expression:
    return Call(function, first if second is None else Statement((first, ",", second)))


def _cut(operation: Callable[..., Expression], *operands: Expression) -> Expression:
    return operation(*operands) if _size(operands) <= MOST_SYMBOLS else Statement((Number("..."),))


def _size(part: object) -> int:
    """Count the symbols in an expression, or in a tuple of its parts."""
    if isinstance(part, str):
        return 1
    return sum(map(_size, part if isinstance(part, tuple) else vars(part).values()))
