"""A formula's text as LaTeX or as MathML."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from matrixgames.formats import latex

_RELATION = re.compile(" (<=|>=|<|>|=|~) ")
_TOKEN = re.compile(r"sqrt\((\d+)\)|\^(\d+)|([\d.]+)(?:e([+-]\d+))?|(\w+)|(\S)")
_GREEK = {unicodedata.name(chr(code)).split()[-1].lower(): chr(code) for code in range(0x3B1, 0x3CA)}
_GREEK |= {"lambda": _GREEK.pop("lamda")}
del _GREEK["omicron"]


@dataclass(frozen=True)
class Style:
    """Format strings for the parts of a formula."""

    name: Callable[[str], str]
    number: str
    subscript: str
    power: str
    root: str
    fraction: str
    brackets: str
    space: str  # between factors that would else run together
    signs: Mapping[str, str]


def parts(formula: str) -> tuple[bool, str, str]:
    """Whether a minus stands before the fraction; its numerator; and its denominator, which may be empty."""
    top, _, bottom = formula.partition("/")
    if not bottom:
        return False, top, ""
    return top.startswith("-"), _bare(top.removeprefix("-")), _bare(bottom)


def _bare(product: str) -> str:
    return product[1:-1] if re.fullmatch(r"\((sqrt\(\d+\)|[^()])*\)", product) else product


def typeset(math: str, style: Style) -> str:
    sides = _RELATION.split(math)
    return "".join(style.signs[side] if k % 2 else _quotient(side, style) for k, side in enumerate(sides))


def _quotient(formula: str, style: Style) -> str:
    negative, top, bottom = parts(formula)
    above, below = (_polynomial(_TOKEN.finditer(part), style) for part in (top, bottom))
    return style.signs["-"] * negative + (style.fraction.format(above, below) if bottom else above)


def _polynomial(tokens: Iterator[re.Match[str]], style: Style) -> str:
    """Up to the closing bracket, or the end."""
    atoms: list[str] = []
    for token in tokens:
        radicand, power, number, exponent, name, sign = token.groups()
        if sign == ")":
            break
        if sign == "(":
            atoms.append(style.brackets.format(_polynomial(tokens, style)))
        elif sign == "*":
            around = token.string[: token.start()], token.string[token.end() :]
            is_word = re.search(r"[^\W\d]\w+$", around[0][-40:]) or re.match(
                r"(?!sqrt\()[^\W\d]\w", around[1]
            )
            atoms.append(style.space if is_word else "")
        elif sign:
            atoms.append(style.signs[sign])
        elif power:
            atoms.append(style.power.format(atoms.pop(), power))
        elif radicand:
            atoms.append(style.root.format(radicand))
        elif name:
            atoms.append(_name(name, style))
        else:
            scale = exponent and style.signs["*"] + style.power.format(style.number.format(10), int(exponent))
            atoms.append(style.number.format(number) + (scale or ""))
    return "".join(atoms)


def _name(name: str, style: Style) -> str:
    if indexed := re.fullmatch(r"(.+?)((?:_\d+)+)", name):
        return style.subscript.format(style.name(indexed[1]), indexed[2][1:].replace("_", ","))
    return style.name(name)


def _latex_name(name: str) -> str:
    if name in _GREEK:
        return f"{{\\{name}}}"
    if not name.isascii():
        return f"\\text{{{latex.escape(name)}}}"
    return name if name.isalpha() and len(name) == 1 else "\\mathit{" + name.replace("_", "\\_") + "}"


LATEX = Style(
    name=_latex_name,
    number="{}",
    subscript="{}_{{{}}}",
    power="{}^{{{}}}",
    root=r"\sqrt{{{}}}",
    fraction=r"\dfrac{{{}}}{{{}}}",
    brackets="({})",
    space=r"\,",
    signs={sign: f" {sign} " for sign in "+-<>="}
    | {"<=": r" \leq ", ">=": r" \geq ", "~": r" \approx ", "*": r" \times "},
)
_ENTITIES = {"+": "+", "-": "&minus;", "*": "&times;", "<": "&lt;", ">": "&gt;", "=": "=", "~": "&asymp;"}
MATHML = Style(
    name=lambda name: f"<mi>{_GREEK.get(name, name)}</mi>",
    number="<mn>{}</mn>",
    subscript="<msub>{}<mn>{}</mn></msub>",
    power="<msup>{}<mn>{}</mn></msup>",
    root="<msqrt><mn>{}</mn></msqrt>",
    fraction="<mfrac><mrow>{}</mrow><mrow>{}</mrow></mfrac>",
    brackets="<mrow><mo>(</mo>{}<mo>)</mo></mrow>",
    space='<mspace width="0.2em"></mspace>',
    signs={sign: f"<mo>{entity}</mo>" for sign, entity in (_ENTITIES | {"<=": "&le;", ">=": "&ge;"}).items()},
)
