"""The one printer of formulas: an expression as plain text or as TeX, with only the brackets that it needs.

The TeX is what LaTeX, Markdown, latex2mathml and Matplotlib all read. A name in letters that are neither
Latin nor Greek stands in `\\text{}` as it is, and each writer deals with it as with other text.
"""

import re
import unicodedata
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce

from matrixgames.core.exact import NAME
from matrixgames.core.formula import Formula, evaluate

# Expressions as the printer sees them. One comes from a game's term, or from our own plain notation.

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


SLASH, SMALL_FRACTION, LARGE_FRACTION = "/", r"\frac", r"\dfrac"  # the ways to write a quotient
# The letters that TeX has a command for. The others look like Latin ones.
GREEK = {letter: unicodedata.name(letter).split()[-1].lower() for letter in "αβγδεζηθικμνξπρστυφχψω"}
GREEK |= {letter: unicodedata.name(letter).split()[-1].title() for letter in "ΓΔΘΞΠΣΦΨΩ"}
GREEK |= {"λ": "lambda", "Λ": "Lambda", "ς": "varsigma"}
_SIGNS = {"<=": r"\leq", ">=": r"\geq", "≈": r"\approx", "|": r"\mid", "%": r"\%"}
STATEMENT, SUM, QUOTIENT, PRODUCT, POWER, ATOM = range(6)  # how tightly an expression binds


def to_text(expression: Expression) -> str:
    """Print the expression as one would type it in a cell: `2*x/(1 - x)^2`."""
    return _Printer().print(expression)


def to_tex(expression: Expression, fraction: str = LARGE_FRACTION) -> str:
    """Print the expression for TeX's mathematics mode, without the dollar signs."""
    return _TexPrinter(fraction).print(expression)


class _Printer:
    """This printer writes plain text, and decides on the brackets for TeX too."""

    def print(self, expression: Expression, least: int = STATEMENT) -> str:
        """Put the expression in brackets if it binds less tightly than `least`."""
        text = self._bare(expression)
        return text if self.binding(expression) >= least else self.bracketed(text)

    def _bare(self, expression: Expression) -> str:
        match expression:
            case Number():
                return self.number(expression.digits)
            case Name():
                return self.name(expression.text)
            case Sum():
                text = " ".join(f"{sign} {self.print(term, QUOTIENT)}" for sign, term in expression.terms)
                return text[2:] if text[0] == "+" else f"-{text[2:]}"
            case Product():
                return reduce(self.times, (self.print(factor, POWER) for factor in expression.factors))
            case Division():
                return self.quotient(expression)
            case Power():
                return f"{self.print(expression.base, ATOM)}^{self.exponent(expression.exponent)}"
            case Call():
                return self.call(expression.function, self.print(expression.arguments))
            case Statement():
                parts = (
                    self.sign(one) if isinstance(one, str) else self.print(one, SUM)
                    for one in expression.parts
                )
                return " ".join(parts).replace(" ,", ",")

    def binding(self, expression: Expression) -> int:
        if isinstance(expression, Number) and "e" in expression.digits:
            return PRODUCT
        bindings = {Statement: STATEMENT, Sum: SUM, Division: QUOTIENT, Product: PRODUCT, Power: POWER}
        return bindings.get(type(expression), ATOM)

    def bracketed(self, text: str) -> str:
        return f"({text})"

    def number(self, digits: str) -> str:
        return digits

    def name(self, text: str) -> str:
        return text

    def sign(self, sign: str) -> str:
        return sign

    def times(self, left: str, right: str) -> str:
        return f"{left}*{right}"

    def quotient(self, quotient: Division) -> str:
        return f"{self.print(quotient.top, QUOTIENT)}/{self.print(quotient.bottom, POWER)}"

    def exponent(self, exponent: Expression) -> str:
        return self.print(exponent, ATOM)

    def call(self, function: str, arguments: str) -> str:
        return self.name(function) + self.bracketed(arguments)


@dataclass(frozen=True)
class _TexPrinter(_Printer):
    fraction: str

    def binding(self, expression: Expression) -> int:
        is_stacked = isinstance(expression, Division) and self.fraction != SLASH
        return POWER if is_stacked else super().binding(expression)

    def bracketed(self, text: str) -> str:
        is_tall = SMALL_FRACTION in text or LARGE_FRACTION in text
        return rf"\left({text}\right)" if is_tall else f"({text})"

    def number(self, digits: str) -> str:
        mantissa, _, exponent = digits.replace("...", r"\ldots ").partition("e")
        return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa

    def name(self, text: str) -> str:
        """Print a name. A letter takes any subscript (x1, theta_H), and a word only numbers (cost_2)."""
        base, *indices = re.split(r"_|(?<=^.)(?=[0-9]+(?:_|$))", text)
        if not (_is_letter(base) and all(indices)):
            numbers = re.search(r"(?<=[^_])(_[0-9]+)+$|$", text)
            assert numbers
            base, indices = text[: numbers.start()], numbers[0].split("_")[1:]
        return _symbol(base) + (f"_{{{','.join(map(_symbol, indices))}}}" if indices else "")

    def sign(self, sign: str) -> str:
        return _SIGNS.get(sign, sign)

    def times(self, left: str, right: str) -> str:
        """Join two factors with no sign, unless digits would run together or seem to be a mixed number."""
        if re.match(r"[0-9.]|\\d?frac", right):
            return rf"{left} \cdot {right}"
        is_beside_word = re.search(rf"{_WORD}(?:[_^]{{[^{{}}]*}})*$", left) or re.match(_WORD, right)
        if is_beside_word:
            return rf"{left}\,{right}"
        ends_in_command = re.search(r"\\[A-Za-z]+$", left)
        return f"{left} {right}" if ends_in_command else left + right

    def quotient(self, quotient: Division) -> str:
        if self.fraction == SLASH:
            return super().quotient(quotient)
        return f"{self.fraction}{{{to_tex(quotient.top, SLASH)}}}{{{to_tex(quotient.bottom, SLASH)}}}"

    def exponent(self, exponent: Expression) -> str:
        return f"{{{to_tex(exponent, SLASH)}}}"

    def call(self, function: str, arguments: str) -> str:
        if function == "sqrt":
            return rf"\sqrt{{{arguments}}}"
        if function in ("min", "max", "abs"):
            return rf"\mathrm{{{function}}}{self.bracketed(arguments)}"
        return super().call(function, arguments)


_WORD = r"\\(?:mathit|mathrm|text){[^{}]*}"


def _is_letter(word: str) -> bool:
    return (len(word) == 1 and word.isalpha()) or word in GREEK.values()


def _symbol(word: str) -> str:
    """Print a name that has no subscript."""
    if word in GREEK or word in GREEK.values():
        return "\\" + GREEK.get(word, word)
    if not word.isascii():
        return r"\_".join(part and rf"\text{{{part}}}" for part in word.split("_"))
    if word.isdigit() or _is_letter(word):
        return word
    return r"\mathit{" + word.replace("_", r"\_") + "}"
