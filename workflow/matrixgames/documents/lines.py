"""A line of text: a tuple of spans, each a string, a piece of mathematics or a marked number.

A string is never markup, so a user's labels may stand in a line as they are. Each writer escapes them.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Context, Decimal
from fractions import Fraction
from functools import cache, partial
from itertools import groupby
from string import Formatter

from matrixgames.core import exact, formula
from matrixgames.core.errors import notice, quoted
from matrixgames.core.formula import EXACT, Formula, Term, digits, evaluate, parameter
from matrixgames.core.printer import GREEK, SLASH, SMALL_FRACTION, to_tex, to_text
from matrixgames.documents.drawing import MATPLOTLIB_LOCK

LONGEST_NUMBER = 24  # characters
LONGEST_LABEL = 200
MOST_SYMBOLS = 80  # numbers, names and signs in a payoff that is shown; a generator's may have millions
# Control characters, lone surrogates, and the marks that turn the direction of the text around them.
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Math:
    """A piece of mathematics, in both of the forms that writers need."""

    text: str  # for a terminal
    tex: str
    tree: Term = field(default=exact.ZERO, compare=False, repr=False)  # if it was `printed` from one

    @property
    def is_number(self) -> bool:
        return bool(re.fullmatch(r"-?[0-9./]+", self.text)) and "\\frac" not in self.tex


@dataclass(frozen=True)
class Marked:
    """A number that is singled out, as the payoff of a best response is."""

    number: Math


Span = str | Math | Marked
Line = tuple[Span, ...]
Part = Span | Line | Fraction | float


def math(notation: str, fraction: str = SLASH) -> Math:
    """Typeset the notation of our own sentences, such as `3x1 - (1/2)x2 >= v`, but never a user's text."""
    return Math(notation, to_tex(formula.parse_notation(notation), fraction))


def printed(term: Term, fraction: str = SMALL_FRACTION) -> Math:
    """Typeset a formula's tree."""
    return Math(to_text(term), to_tex(term, fraction), term)


def displayed(notation: str) -> Math:
    """Typeset like `math`, with fractions stacked."""
    return math(notation, SMALL_FRACTION)


def marked(number: str, is_marked: object) -> Math | Marked:
    """Typeset a number, singled out or not."""
    return Marked(math(number)) if is_marked else math(number)


def symbol(name: str) -> Span:
    """Typeset a parameter's name if it is meant as a symbol, as `delta`, `theta_H` and `c_1` are."""
    base, _, subscript = name.partition("_")
    is_symbol = base in GREEK.values() or (len(base) == 1 and base.isalpha() and bool(subscript))
    return math(name) if is_symbol and exact.NAME.fullmatch(name) else name


def numeral(value: Fraction | float) -> str:
    """Write a number exactly or, if that is too long to read, as six digits and an ellipsis."""
    if isinstance(value, float):
        return f"{value + 0:.6g}"
    text = exact.to_text(value)
    if len(text) <= LONGEST_NUMBER:
        return text
    rounded = Context(prec=6).divide(Decimal(value.numerator), Decimal(value.denominator))
    if Fraction(rounded) == value:
        return exact.to_decimal(value)
    mantissa, e, exponent = f"{rounded:g}".partition("e")
    return f"{mantissa}...{e}{exponent}"


def numerals_for(values: Iterable[Fraction]) -> Callable[[Fraction], str]:
    """Choose how to write a game's payoffs: as decimals if they look as if they were typed so."""
    denominators = {value.denominator for value in values if isinstance(value, Fraction)}
    has_tenths_or_cents = any(d % 10 == 0 or d % 25 == 0 for d in denominators)
    if has_tenths_or_cents and all(10**6 % d == 0 for d in denominators):
        return lambda value: typed if "." in (typed := exact.as_typed(value))[:7] else numeral(value)
    return numeral


def written(term: Term, write: Callable[[Fraction], str] = numeral) -> Math:
    """Typeset a payoff or a probability that may be a formula, as its author wrote it."""
    if not isinstance(term, Formula):
        return math(write(term))
    symbols = dict.fromkeys(EXACT, lambda *counts: 1 + sum(counts)) | {"number": lambda _: 1}
    if evaluate(term, dict.fromkeys(term.names, 1), symbols) > MOST_SYMBOLS:
        return math("...")
    rebuilt = {operation: partial(Formula, operation) for operation in EXACT} | {"number": _shortened}
    return printed(evaluate(term, {name: parameter(name) for name in term.names}, rebuilt), SLASH)


def _shortened(number: Fraction) -> Term:
    if len(exact.to_text(number)) <= LONGEST_NUMBER:
        return number
    return -digits(numeral(-number)) if number < 0 else digits(numeral(number))


def line(*parts: Part) -> Line:
    """Make a line of strings, numbers, mathematics and other lines. A very long string is cut."""
    spans: list[Span] = []
    for part in parts:
        if isinstance(part, tuple):
            spans += part
        elif isinstance(part, str):
            spans.append(_label(part))
        else:
            spans.append(part if isinstance(part, Math | Marked) else math(numeral(part)))
    return tuple(span for span in spans if span)


def say(template: str, /, *parts: Part, **named: Part) -> Line:
    """Fill a template's fields: each `{name}` by its name, and each `{}` with the next of `parts`.

    What stands between dollar signs is typeset by `math`, so its fields take numbers or notation only.
    """
    remaining = iter(parts)
    spans: list[Span] = []
    for position, piece in enumerate(template.split("$")):
        filled: list[Span] = []
        for text, name, _, _ in Formatter().parse(piece):
            filled += [text] if name is None else [text, *line(named[name] if name else next(remaining))]
        spans += [math(plain(tuple(filled)))] if position % 2 else filled
    return tuple(span for span in spans if span)


def joined(parts: Iterable[Part], separator: str = ", ") -> Line:
    """Make a line of the parts, with the separator between them."""
    return line(*(item for part in parts for item in (separator, part)))[1:]


def listed(parts: Iterable[Part], last: str = "and") -> Line:
    """Join the parts as a sentence does: `a, b and c`."""
    *leading, final = parts
    return line(joined(leading), f" {last} " if leading else "", final)


def merged(spans: Iterable[Span]) -> Line:
    """Join each run of neighbouring strings into one."""
    result: list[Span] = []
    for span in spans:
        if result and isinstance(span, str) and isinstance(result[-1], str):
            result[-1] += span
        else:
            result.append(span)
    return tuple(result)


def plain(spans: Line) -> str:
    """Write a line as plain text."""
    return "".join(
        span if isinstance(span, str) else span.text if isinstance(span, Math) else f"{span.number.text}*"
        for span in spans
    )


def tex_of(spans: Line) -> str:
    """Return the TeX of a line's mathematics, without its text."""
    return " ".join(span.tex for span in spans if isinstance(span, Math))


def columns(spans: Line) -> int:
    """Measure the width of a line in a terminal."""
    if (text := plain(spans)).isascii():
        return len(text)
    letters = [letter for letter in text if not unicodedata.combining(letter)]
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in letters)


def wrapped(spans: Line, width: int) -> list[Line]:
    """Break a line at spaces into lines of about `width` columns. Mathematics is never broken."""
    rows: list[list[Span]] = [[]]
    for word in _words(spans, width):
        if rows[-1] and columns((*rows[-1], " ", *word)) > width:
            rows.append([])
        rows[-1] += [" ", *word] if rows[-1] else word
    return [merged(row) for row in rows]


def _words(spans: Line, longest: int) -> Iterator[Sequence[Span]]:
    pieces = (
        piece for span in spans for piece in (re.split("( )", span) if isinstance(span, str) else [span])
    )
    for is_space, group in groupby(filter(None, pieces), lambda piece: piece == " "):
        word = merged(group)
        if is_space:
            continue
        if len(word) == 1 and isinstance(text := word[0], str):
            step = max(longest * len(text) // max(columns(word), 1), 1)
            yield from ([text[start : start + step]] for start in range(0, len(text), step))
        else:
            yield word


def printable(text: str) -> str:
    """Replace the characters that could disturb a terminal or a page by spaces."""
    return _UNPRINTABLE.sub(" ", text)


def _label(text: str) -> str:
    text = unicodedata.normalize("NFC", printable(text))
    return text if len(text) <= LONGEST_LABEL else f"{text[: LONGEST_LABEL - 43]}...{text[-40:]}"


# Mathematics in a user's labels. Only this notation is let through, so a label cannot run or stop TeX.

_COMMANDS = """
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho sigma
    tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell
    bar hat tilde dot vec overline frac sqrt mathrm mathbf mathit mathsf mathcal mathbb
    leq geq ne neq approx sim in to rightarrow leftarrow uparrow downarrow times cdot pm ast star circ
    prime infty emptyset neg wedge vee cup cap ldots dots min max log spadesuit heartsuit diamondsuit clubsuit
"""
_TOKEN = re.compile(
    rf"\\(?:{'|'.join(_COMMANDS.split())})(?![A-Za-z])|\\[{{}},]|[-+*/=<>()\[\],.:;!'_^{{}} \w]", re.A
)
_ACCENT = r"\\(?:bar|hat|tilde|dot|vec|overline|sqrt)"
# What Matplotlib's parser accepts, and TeX does not.
_UNSAFE = re.compile(
    rf"[_^]\s*(?:[_^}}']|$|{_ACCENT}|\\(?:min|max|log|l?dots|neq?|,))"  # a script that needs braces
    rf"|{_ACCENT}\s*(?:{_ACCENT}|\\math|\\frac)"  # an argument that does
    r"|\^.*'"  # a prime after a superscript
)


def typeset(spans: Line) -> Line:
    """Turn what stands between dollar signs in a line's strings into mathematics."""
    return tuple(
        piece for span in spans for piece in (_typeset_label(span) if isinstance(span, str) else [span])
    )


def _typeset_label(text: str) -> list[Span]:
    pieces: list[Span] = []
    for position, piece in enumerate(re.split(r"(\$[^$]+\$)", text)):
        if position % 2 and _is_mathematics(tex := _normalised(piece[1:-1])):
            pieces.append(Math(piece[1:-1].strip(), tex))
        elif piece:
            if position % 2:
                notice(f"{quoted(piece)} is not mathematics that can be typeset here, so it stays text")
            pieces.append(piece)
    return pieces


def _normalised(source: str) -> str:
    """Spell relations as Matplotlib knows them, with spaces that keep Markdown from seeing a tag."""
    return re.sub("[<>]", r" \g<0> ", re.sub(r"(\\[lg]e)(?![A-Za-z])", r"\1q", source)).strip()


@cache
def _is_mathematics(source: str) -> bool:
    from matplotlib.mathtext import MathTextParser

    if not source or _TOKEN.sub("", source) or _UNSAFE.search(source):
        return False
    try:
        with MATPLOTLIB_LOCK:
            MathTextParser("path").parse(f"${source}$")
    except (ValueError, RecursionError):
        return False
    return True
