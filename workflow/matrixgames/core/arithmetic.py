"""The parser of arithmetic. It builds a `Formula`, and never runs the text.

`parse` reads a payoff that a user has typed, such as `2*cost - 1` or `max(4x, 1)`. `parse_notation` reads
the mathematics in our own sentences, which may also have relations and commas. The grammar is:

    statement = (sum | any other sign)*
    sum       = product (("+" | "-") product)*
    product   = power (("*" | "/" | nothing) power)*
    power     = ("+" | "-") power | atom ("^" power)?
    atom      = number | name | function? "(" statement ")"
"""

import re
from collections import deque
from collections.abc import Callable, Collection
from functools import reduce

from matrixgames.core import exact, formula
from matrixgames.core.errors import InputError, LimitError, quoted, unknown
from matrixgames.core.exact import NAME
from matrixgames.core.formula import Formula, Term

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
    used = formula.names_in([tree])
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
        return parts[0] if len(parts) == 1 and not isinstance(parts[0], str) else formula.statement(*parts)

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
            return formula.digits(token)
        if not NAME.match(token):
            raise SyntaxError(f"{token} stands where a number or a name should")
        if self.tokens[0] == "(" and self.is_function(token):
            return Formula("call", token, self._atom())
        return formula.parameter(token)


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
    return term if term.names else formula.evaluate(term, {})


def _hint_for(name: str, text: str, names: Collection[str]) -> str:
    """Say what to do about a name that is no known parameter."""
    if len(name) > 2 and re.search(rf"\b{name}\(", text):
        return f"the only functions are min, max and abs, and if {name} is a parameter it needs --set"
    if names:
        return f"{unknown('parameter', name, names)}; to use it, add --set {name}=VALUE"
    return f"to use a parameter, add --set {name}=VALUE"
