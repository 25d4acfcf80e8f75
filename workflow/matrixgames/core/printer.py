"""The printer of formulas: a `Formula` as plain text or as TeX, with only the brackets that it needs.

The TeX is what LaTeX, Markdown, latex2mathml and Matplotlib all read. A name in letters that are neither
Latin nor Greek stands in `\\text{}` as it is, and each writer of documents treats it as other text.
"""

import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from matrixgames.core import exact
from matrixgames.core.formula import Formula, Term, statement

SLASH, SMALL_FRACTION, LARGE_FRACTION = "/", r"\frac", r"\dfrac"  # the ways to write a quotient
# The letters that TeX has a command for. The others look like Latin ones.
GREEK = {letter: unicodedata.name(letter).split()[-1].lower() for letter in "αβγδεζηθικμνξπρστυφχψω"}
GREEK |= {letter: unicodedata.name(letter).split()[-1].title() for letter in "ΓΔΘΞΠΣΦΨΩ"}
GREEK |= {"λ": "lambda", "Λ": "Lambda", "ς": "varsigma"}
_SIGNS = {"<=": r"\leq", ">=": r"\geq", "≈": r"\approx", "|": r"\mid", "%": r"\%"}
_WORD = r"\\(?:mathit|mathrm|text){[^{}]*}"
_STATEMENT, _SUM, _QUOTIENT, _PRODUCT, _POWER, _ATOM = range(6)  # precedence, from the loosest


def to_text(term: Term) -> str:
    """Print a term as it would be typed in a cell: `2*x/(1 - x)^2`."""
    return _Printer().print(term)


def to_tex(term: Term, fraction: str = LARGE_FRACTION) -> str:
    """Print a term for TeX's mathematics mode, without the dollar signs."""
    return _TexPrinter(fraction).print(term)


def without_minus(term: Term) -> Term | None:
    """Return what follows the minus sign with which a number, a product or a quotient begins, if any."""
    if not isinstance(term, Formula):
        return -term if term.numerator < 0 else None
    if term.operation == "-" and _is_zero(term.operands[0]):
        return term.operands[1]
    if term.operation in ("*", "/") and (size := without_minus(term.operands[0])) is not None:
        return Formula(term.operation, size, term.operands[1])
    return None


def _is_zero(term: Term) -> bool:
    return not isinstance(term, Formula) and not term


class _Printer:
    """It writes plain text, and decides on the brackets for TeX too."""

    def print(self, term: Term, least: int = _STATEMENT) -> str:
        """Print a term, in brackets if its precedence is below `least`."""
        text, precedence = self._bare(term)
        return text if precedence >= least else self.bracketed(text)

    def _bare(self, term: Term) -> tuple[str, int]:
        if (size := without_minus(term)) is not None:
            return f"-{self.print(size, _QUOTIENT)}", _SUM
        if not isinstance(term, Formula):
            if term.denominator == 1:
                return exact.to_text(term), _ATOM
            return self.quotient(Fraction(term.numerator), Fraction(term.denominator))
        node: tuple[Any, ...] = term.operation, *term.operands
        match node:
            case "*", left, right:
                return self.times(self.print(left, _PRODUCT), self.print(right, _PRODUCT)), _PRODUCT
            case "parameter", name:
                return self.name(name), _ATOM
            case "^", base, exponent:
                return f"{self.print(base, _ATOM)}^{self.exponent(exponent)}", _POWER
            case "+", left, right if _is_zero(left):  # as Python's `sum` begins
                return self._bare(right)
            case "+" | "-", _, _:
                return self._sum(term), _SUM
            case "/", top, bottom:
                return self.quotient(top, bottom)
            case "digits", digits:
                return self.number(digits), _QUOTIENT if "e" in digits else _ATOM
            case "statement", *parts:
                return "".join(map(self._part, parts)).strip(), _STATEMENT
            case "call", function, arguments:
                return self.call(function, self.print(arguments)), _ATOM
            case "abs", argument:
                return self.call("abs", self.print(argument)), _ATOM
            case "min" | "max", left, right:
                return self.call(term.operation, self.print(statement(left, ",", right))), _ATOM
        raise ValueError(f"unknown operation {term.operation!r}")

    def _sum(self, term: Term) -> str:
        """Print a sum in a loop, since a polynomial may have more terms than Python allows nested calls."""
        ends = []
        while isinstance(term, Formula) and term.operation in ("+", "-") and not _is_zero(term.operands[0]):
            ends.append(f" {term.operation} {self.print(term.operands[1], _QUOTIENT)}")
            term = term.operands[0]
        return self.print(term, _SUM) + "".join(reversed(ends))

    def _part(self, part: Term | str) -> str:
        if isinstance(part, str):
            return ", " if part == "," else f" {self.sign(part)} "
        return self.print(part, _SUM)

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

    def quotient(self, top: Term, bottom: Term) -> tuple[str, int]:
        return f"{self.print(top, _QUOTIENT)}/{self.print(bottom, _POWER)}", _QUOTIENT

    def exponent(self, exponent: Term) -> str:
        return self.print(exponent, _ATOM)

    def call(self, function: str, arguments: str) -> str:
        return self.name(function) + self.bracketed(arguments)


@dataclass(frozen=True)
class _TexPrinter(_Printer):
    fraction: str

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
            base, *indices = re.split(r"(?<=[^_])_(?=[0-9]+(?:_[0-9]+)*$)", text)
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

    def quotient(self, top: Term, bottom: Term) -> tuple[str, int]:
        if self.fraction == SLASH:
            return super().quotient(top, bottom)
        return f"{self.fraction}{{{to_tex(top, SLASH)}}}{{{to_tex(bottom, SLASH)}}}", _POWER

    def exponent(self, exponent: Term) -> str:
        return f"{{{to_tex(exponent, SLASH)}}}"

    def call(self, function: str, arguments: str) -> str:
        if function == "sqrt":
            return rf"\sqrt{{{arguments}}}"
        if function in ("min", "max", "abs"):
            return rf"\mathrm{{{function}}}{self.bracketed(arguments)}"
        return super().call(function, arguments)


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
