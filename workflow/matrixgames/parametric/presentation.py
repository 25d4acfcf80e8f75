"""Formulas as tables: for a terminal, a notebook, Markdown, a sheet, the report, and a paper in LaTeX."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, zip_longest

from matrixgames.core.formula import Formula, Term, parameter, statement
from matrixgames.core.notation import FormulaText
from matrixgames.core.printer import GREEK, LARGE_FRACTION, SLASH, SMALL_FRACTION, to_tex, to_text
from matrixgames.documents import latex
from matrixgames.documents.blocks import Cases, Document, Heading, Paragraph, Table, cases, paragraph, table
from matrixgames.documents.lines import Line, Math, Part, Span, joined, line, math, printed
from matrixgames.parametric.description import (
    OUTCOME,
    Description,
    Hull,
    Labelled,
    Passage,
    Place,
    Variant,
    describe_all,
    ranges,
    where,
)
from matrixgames.parametric.outcomes import Choice

LONGEST = 400  # characters in a formula that is shown, unless in LaTeX
MOST_AVOIDED = 8  # information sets that a sentence names
# Widths in symbols, in LaTeX: of a page's line, and of a polynomial in each place.
LINE, WIDEST_IN_CASES, WIDEST_IN_SUMMARY, WIDEST_IN_STRATEGIES = 64, 46, 14, 22
CASES_ON_PAGE = 12
_RULES = r"""% Needs \usepackage{amsmath}. With \usepackage{booktabs} too, the tables look better.
\providecommand{\toprule}{\hline}\providecommand{\midrule}{\hline}\providecommand{\bottomrule}{\hline}
\providecommand{\addlinespace}{\noalign{\smallskip}}
"""
Rows = list[list[Part]]
Block = Heading | Paragraph | Cases | Table


class _Typesetter:
    """It leaves out a formula that is too long to read."""

    def formula(self, text: FormulaText) -> Span:
        return self._omission(text) or Math(str(text), to_tex(text.tree, LARGE_FRACTION))

    def fitted(self, spans: Line) -> Line:
        return tuple(self._omission(span.text) or span if isinstance(span, Math) else span for span in spans)

    def definitions(self) -> Iterable[Paragraph]:
        return ()

    def _omission(self, text: str) -> str:
        return f"[{len(text):,} characters; see the JSON]" if len(text) > LONGEST else ""


class _Abbreviator(_Typesetter):
    """A line cannot break inside a fraction or a table, so a long polynomial is named, and defined below."""

    def __init__(self) -> None:
        self.widest = WIDEST_IN_CASES
        self._symbols: dict[str, Formula] = {}
        self._undefined: list[Formula] = []

    def formula(self, text: FormulaText) -> Span:
        return printed(self.shortened(text.tree), SLASH)

    def fitted(self, spans: Line) -> Line:
        return tuple(
            printed(self.shortened(span.tree), SLASH) if isinstance(span, Math) else span for span in spans
        )

    def definitions(self) -> Iterator[Paragraph]:
        """Write out the polynomials that have been named since the last call."""
        while self._undefined:
            yield Paragraph(line(printed(self._undefined.pop(0), SMALL_FRACTION)))

    def shortened(self, term: Term) -> Term:
        """Name each numerator, denominator or side of an inequality that is too wide."""
        if _width(term) <= self.widest:
            return term
        match term:
            case Formula(operation="/" | "statement"):
                parts = (part if isinstance(part, str) else self.shortened(part) for part in term.operands)
                return Formula(term.operation, *parts)
        if (text := to_text(term)) not in self._symbols:
            self._symbols[text] = parameter(f"Psi_{len(self._symbols) + 1}")
            self._undefined.append(statement(self._symbols[text], "=", term))
        return self._symbols[text]


def _width(term: Term) -> int:
    """Estimate a term's width in symbols. A Greek letter is one, and a sign has room around it."""
    width, stack = 0, [term]
    while stack:
        match node := stack.pop():
            case Formula(operation="parameter", operands=[name]):
                width += sum(1 if word in GREEK.values() else len(word) for word in name.split("_"))
            case Formula(operation="/") if node is term:  # which is stacked
                return max(map(_width, node.operands))
            case Formula():
                width += 2 if node.operation in ("+", "-") else 0
                stack += node.operands
            case _:
                width += 2 if isinstance(node, str) else len(to_text(node))
    return width


_PLAIN = _Typesetter()


def document(results: Labelled) -> Document:
    """Lay out the formulas of one or more games: the summary, and then the strategies."""
    described = describe_all(results)
    title = described[0].heading if len(described) == 1 else line("Formulas for ", ranges(results[0][1]))
    return Document(title, (*summary(described), *strategies(described)))


def overview(results: Labelled) -> list[Block]:
    """Give the ranges and the summary, for a page that has its own title."""
    return [paragraph("For {}:", ranges(results[0][1])), *summary(describe_all(results))]


def to_latex(results: Labelled, ending: Iterable[Paragraph] = ()) -> str:
    """Write the tables of `document` for a paper. A value is written as a function in cases."""
    typesetter, sections = _Abbreviator(), list[list[Block]]()
    for game in describe_all(results):
        blocks: list[Block] = [Paragraph(line(game.heading, game.label and line(", with ", game.label), "."))]
        if len(game.amounts) == 1:
            typesetter.widest = WIDEST_IN_CASES
            blocks += _value_in_cases(game, typesetter)
        else:
            typesetter.widest = WIDEST_IN_SUMMARY
            blocks.append(_summary_table(game.amounts, _beside([[""]], _summary_rows(game, typesetter))))
        sections.append([*blocks, *typesetter.definitions(), *map(Paragraph, game.notes)])
        typesetter.widest = WIDEST_IN_STRATEGIES
        sections += (list(_strategies(game, passage, typesetter)) for passage in game.passages)
    sections.append(list(ending))
    # A section that does not fit in the rest of a page starts a new one.
    return _RULES + "\n\\filbreak\n".join(map(latex.snippet, filter(None, sections)))


def _value_in_cases(game: Description, typesetter: _Abbreviator) -> Iterator[Block]:
    rows = []
    for passage in game.passages:
        ((value,),) = passage.amounts
        formula, (conditions,) = typesetter.shortened(value.tree), passage.place
        if _width(formula) + sum(_width(condition.tree) + 1 for condition in conditions) > LINE:
            place = line(f"in {passage.noun.lower()} {passage.name}")
        else:
            place = line("if " if conditions else "", where(passage.place))
        rows.append((printed(formula, LARGE_FRACTION), place))
    yield Paragraph(line(game.amounts[0], ":"))
    yield from (cases(math("v"), rows[k : k + CASES_ON_PAGE]) for k in range(0, len(rows), CASES_ON_PAGE))


def summary(described: Sequence[Description]) -> Iterator[Block]:
    """Give the value or the payoffs and where they hold, and then the notes, each of them once."""
    for amounts, games in groupby(described, lambda game: game.amounts):
        rows = [row for game in games for row in _beside([[game.label]], _summary_rows(game, _PLAIN))]
        yield _summary_table(amounts, rows)
    shared = [note for note in described[0].notes if all(note in game.notes for game in described)]
    for game in described:
        yield from (
            Paragraph(line(game.label, ": ", _PLAIN.fitted(note)))
            for note in game.notes
            if note not in shared
        )
    yield from (Paragraph(_PLAIN.fitted(note)) for note in shared)


def _summary_table(amounts: Sequence[str], rows: Rows) -> Table:
    names = OUTCOME if len(amounts) > 1 else ""
    return _table(["", names, "Who plays what", "Where", *amounts, "What changes at its start"], rows)


def _summary_rows(game: Description, typesetter: _Typesetter) -> Rows:
    rows: Rows = []
    for passage in game.passages:
        amounts: Rows = []
        for formulas, place in passage.amounts.items():
            alternatives = (typesetter.fitted(where((conditions,))) for conditions in place)
            places: Rows = [[line("or " if k else "", words)] for k, words in enumerate(alternatives)]
            amounts += _beside(places, [list(map(typesetter.formula, formulas))])
        name = passage.name if passage.play else f"{passage.noun} {passage.name}"
        changes = () if passage.play else passage.changes  # who plays what takes their room
        rows += _beside([[name]], _column(passage.play), amounts, _column(changes))
    return rows


def strategies(described: Sequence[Description]) -> Iterator[Block]:
    """Give a heading and a table of both strategies for each piece, region or outcome."""
    for game in described:
        for passage in game.passages:
            yield from _strategies(game, passage, _PLAIN)


def _strategies(game: Description, passage: Passage, typesetter: _Typesetter) -> Iterator[Block]:
    name = line(f"{passage.noun} {passage.name}", game.label and line(" with ", game.label))
    yield Heading(line(name, ": ", typesetter.fitted(where(passage.place))))
    if passage.changes and (passage.play or typesetter is not _PLAIN):  # and so not in the summary
        yield paragraph("At its start: {}.", joined(passage.changes, "; "))
    rows = [["", *row] for choice in passage.shared for row in _choice_rows(game, [choice], typesetter)]
    for variant, condition in _conditional_variants(passage):
        choices = [row for hull in variant for row in _hull_rows(game, hull, typesetter)]
        rows += _beside([[typesetter.fitted(condition)]], choices)
    if rows:
        yield _table(["", "Player", "Plays", "Probability"], rows)
    yield from typesetter.definitions()
    yield from _avoided(game, passage)


def _conditional_variants(passage: Passage) -> Iterator[tuple[Variant, Line]]:
    """Give each variant with words such as `If c <= 2`, which leave out what holds throughout."""
    throughout = passage.place[0] if len(passage.place) == 1 else ()
    conditional = {}
    for variant, place in passage.variants.items():
        rest: Place = tuple(tuple(c for c in conditions if c not in throughout) for conditions in place)
        if all(rest) and place != passage.place:
            conditional[variant] = where(rest)
    everywhere = [variant for variant in passage.variants if variant not in conditional]
    for k, variant in enumerate(everywhere):
        yield variant, line("Or" if k else "Either" if len(passage.variants) > 1 else "")
    for variant, condition in conditional.items():
        yield variant, line("Or, if " if everywhere else "If ", condition)


def _hull_rows(game: Description, hull: Hull, typesetter: _Typesetter) -> Iterator[list[Part]]:
    """Give an interval at one information set from end to end, and any other hull by its corners."""
    if len(hull) == 2 and len(hull[0]) == 1:
        yield from _choice_rows(game, [choice for (choice,) in hull], typesetter)
        return
    for k, corner in enumerate(hull):
        if k:
            yield ["in any mixture with", "", ""]
        yield from (row for choice in corner for row in _choice_rows(game, [choice], typesetter))


def _choice_rows(game: Description, ends: Sequence[Choice], typesetter: _Typesetter) -> Iterator[list[Part]]:
    """Give a row for each action in use. In an interval of choices, its probability runs from end to end."""
    choice = ends[0]
    who = choice.at(game.players[choice.player]) + ("" if choice.reached else " (not reached)")
    for action, *probabilities in zip(choice.actions, *(end.probabilities for end in ends)):
        if set(probabilities) != {"0"}:
            shown = probabilities if len(set(probabilities)) > 1 else probabilities[:1]
            yield [who, action, joined(map(typesetter.formula, shown), " to ")]
            who = ""


def _avoided(game: Description, passage: Passage) -> Iterator[Paragraph]:
    """Name the information sets that have no strategy worth giving, if there are any."""
    names = [choice.at(game.players[choice.player]) for choice in passage.shared if not choice.probabilities]
    if len(names) > MOST_AVOIDED:
        names[MOST_AVOIDED:] = [f"and {len(names) - MOST_AVOIDED:,} more"]
    if names:
        yield paragraph("Not reached, by the player's own moves: {}.", joined(names, "; "))


def _column(cells: Sequence[str]) -> Rows:
    return [[cell] for cell in cells or [""]]


def _beside(*blocks: Rows) -> Rows:
    """Put blocks of cells side by side, with empty cells under the shorter ones."""
    blanks: list[list[Part]] = [["" for _ in block[0]] for block in blocks]
    return [
        [cell for part, blank in zip(row, blanks) for cell in part or blank] for row in zip_longest(*blocks)
    ]


def _table(header: Sequence[str], rows: Rows) -> Table:
    """Leave out the columns that are empty."""
    used = [k for k in range(len(header)) if any(row[k] for row in rows)]
    return table([header[k] for k in used], ([row[k] for k in used] for row in rows), "l")
