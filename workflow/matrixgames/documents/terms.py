"""A payoff or a probability that may be a formula, as it was written."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from matrixgames.core.formula import Formula, Term, evaluate
from matrixgames.documents.formula_tex import to_tex
from matrixgames.documents.lines import Math, math, numeral

SUM, PRODUCT, POWER, ATOM = range(4)  # how tightly an expression binds
LONGEST = 120  # characters


class _Written(NamedTuple):
    text: str
    tex: str
    binding: int

    def within(self, binding: int) -> "_Written":
        return self if self.binding >= binding else _Written(f"({self.text})", f"({self.tex})", ATOM)


def written(term: Term, write: Callable[[Fraction], str] = numeral) -> Math | str:
    if not isinstance(term, Formula):
        return math(write(term))
    names = {name: _Written(name, to_tex(name), ATOM) for name in term.names}
    text, tex, _ = evaluate(term, names, _OPERATIONS)
    return Math(text, tex) if text.isascii() else text


def _number(value: Fraction) -> _Written:
    number = math(numeral(value))
    return _Written(number.text, number.tex, SUM if value < 0 else ATOM if number.text.isdigit() else PRODUCT)


def _sum(sign: str, left: _Written, right: _Written) -> _Written:
    right = right.within(PRODUCT if sign == "-" or right.text.startswith("-") else SUM)
    if left.text == "0":
        return right if sign == "+" else _Written(f"-{right.text}", f"-{right.tex}", SUM)
    return _cut(f"{left.text} {sign} {right.text}", f"{left.tex} {sign} {right.tex}", SUM)


def _product(sign: str, left: _Written, right: _Written) -> _Written:
    # A sign in front may stay: -a*b is the same whichever it belongs to.
    is_signed = left.text.startswith("-") and " " not in left.text
    left, right = left if is_signed else left.within(PRODUCT), right.within(POWER)
    is_coefficient = left.text.lstrip("-").isdigit() and right.text[0].isalpha()
    tex_sign = {"/": "/", "*": r"\," if is_coefficient else r"\cdot "}[sign]
    return _cut(left.text + sign + right.text, left.tex + tex_sign + right.tex, SUM if is_signed else PRODUCT)


def _power(base: _Written, exponent: _Written) -> _Written:
    base = base.within(ATOM)
    return _cut(f"{base.text}^{exponent.within(ATOM).text}", f"{base.tex}^{{{exponent.tex}}}", POWER)


def _call(name: str, *operands: _Written) -> _Written:
    texts, texs, _ = zip(*operands)
    return _cut(f"{name}({', '.join(texts)})", rf"\mathrm{{{name}}}({', '.join(texs)})", ATOM)


def _cut(text: str, tex: str, binding: int) -> _Written:
    return _Written(text, tex, binding) if len(text) <= LONGEST else _Written("(...)", r"(\ldots)", ATOM)


_OPERATIONS: dict[str, Callable[..., _Written]] = {"number": _number, "^": _power}
_OPERATIONS |= {sign: partial(_sum, sign) for sign in "+-"} | {sign: partial(_product, sign) for sign in "*/"}
_OPERATIONS |= {name: partial(_call, name) for name in ("min", "max", "abs")}
