"""Random tables, written as people write them, are read right or refused."""

import csv
import io
import random
from fractions import Fraction as F

import pytest

import matrixgames as mg

WORDS = (
    *("Left", "Right", "Up", "Down", "Hawk", "Dove", "Fold", "Call", "Raise", "Enter", "Wait", "Café", "BMW"),
    *("L", "R", "T", "x", "In", "Out", "Yes", "No", "Fight", "Share", "tit-for-tat", "Note", "Source", "NA"),
)
PHRASES = ("Aim high", "Sit back", "Plan 1", "Route 66", "Go very far", "Price war", "Stay out")
TITLES = ("Duel", "My game", "Season 2024", "Table 3", "Prices, in euro", "Table 1: profits; net", "# by Ann")
NOTES = (
    *("All figures are in thousands", "Source: a survey, 2020", "Note: made up", "* rounded", "Provisional."),
    *(
        "Updated 2024-01-05",
        "n = 100",
        "Values in %",
        "Row maximises, column minimises.",
        "https://example.org",
    ),
    *("Based on 200 games", "Figures are net, before tax", "(in euros)", "See page 12 of the book", "# end"),
)
REMARKS = ("safe bet", "", "too risky, we think", "see below")


def written(rows, style):
    if style == "aligned":
        widths = [max(map(len, column)) for column in zip(*rows)]
        return ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows]
    if style == "markdown":
        return [f"| {' | '.join(row)} |" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]]]
    if style in (" ", ", "):
        return [style.join(row) for row in rows]
    text = io.StringIO()
    csv.writer(text, delimiter=style, lineterminator="\n").writerows(rows)
    return text.getvalue().splitlines()


def random_table(draw):
    """A text, its payoffs, and whether it has words as labels on both sides."""
    m, n = draw.randint(2, 5), draw.randint(2, 5)
    style = draw.choice([",", ",", ";", "\t", "|", ", ", " ", "aligned", "aligned", "markdown"])
    scale, low = draw.choice([1, 1, 4, 10]), draw.choice([0, -9, -99])
    payoffs = [[F(draw.randint(low, 99), scale) for _ in range(n)] for _ in range(m)]
    point = "," if style == ";" and draw.random() < 0.5 else "."
    rows = [[f"{float(x):g}".replace(".", point) for x in row] for row in payoffs]
    names = draw.sample(WORDS if style == " " else WORDS + PHRASES, m + n)
    side, top = (draw.choice(["words"] * 4 + ["numbers", None]) for _ in range(2))
    corner = draw.choice(["", "", "Ann \\ Bob", "Strategy", "Bid"][: 5 if "words" in (side, top) else 3])
    numbers = [str(10 * k) for k in range(1, 6)]
    if side:
        rows = [[label, *row] for label, row in zip(names if side == "words" else numbers, rows)]
    if top:
        rows.insert(0, [corner] * bool(side) + (names[m:] if top == "words" else numbers[:n]))
    if side == top == "words" and style not in (" ", ", ") and draw.random() < 0.2:
        remarks = [draw.choice(["Notes", "Why"]), REMARKS[0], *draw.choices(REMARKS, k=m)]
        rows = [[*row, remark] for row, remark in zip(rows, remarks)]
    lines = written(rows, style)
    if side == top == "words" and draw.random() < 0.2:
        lines.insert(draw.randrange(1, len(lines)), "")
    above = [
        line
        for title in draw.sample(TITLES, draw.randint(0, 2))
        for line in [title, ""][: draw.randint(1, 2)]
    ]
    below = [
        line for note in draw.sample(NOTES, draw.randint(0, 2)) for line in ["", note][draw.randint(0, 1) :]
    ]
    # Nothing shows that numbers on one side alone are labels, so those files need --labels.
    is_open = "numbers" in (side, top) and not (side and top)
    labels = ("left" if side else "top") if is_open else None
    return "\n".join([*above, *lines, *below]) + "\n", payoffs, labels, side == top == "words"


def check(reading, seed):
    content, payoffs, labels, has_words = random_table(random.Random(seed))
    try:
        game, _ = reading(content, labels=labels)
    except mg.InputError as error:
        assert not has_words or "adds up" in str(error), content
        return False
    assert (game.A.tolist(), game.B) == (payoffs, None), content
    return True


def test_a_random_table_is_read_right_or_refused(reading):
    assert sum(check(reading, seed) for seed in range(300)) > 200


@pytest.mark.slow
def test_many_random_tables(reading):
    assert sum(check(reading, seed) for seed in range(300, 2300)) > 1400


def test_a_faulty_row_is_never_skipped(refusal):
    draw = random.Random(0)
    for _ in range(200):
        rows = [
            ["", "Left", "Mid", "Right"],
            *([name, *map(str, draw.sample(range(99), 3))] for name in WORDS[2:5]),
        ]
        row = draw.choice(rows[1:])
        for k in draw.sample([1, 2, 3], draw.randint(1, 3)):
            row[k] = draw.choice(["", "tbd", "?", "1O", "2-Jan", "#REF!"])
        content = "\n".join(written(rows, draw.choice([",", ";", "\t", "aligned"])))
        assert "line" in refusal(content), content


@pytest.mark.parametrize("labels", ["none", "left", "top", "both"])
def test_no_textbook_game_is_refused(reading, labels):
    games = [[[1, -1], [-1, 1]], [[1, 0], [0, 1]], [[0, 1], [1, 0]], [[1, 0, 0], [0, 1, 0], [0, 0, 1]]]
    stakes = [(1, -1, 0), (2, -1, 0), (1, 0, 0), (3, 0, 1), (2, 0, 1), (2, 1, 0), (1, 0, 0.5), (5, -5, 0)]
    games += [[[t, loss, w], [w, t, loss], [loss, w, t]] for w, loss, t in stakes]
    games += [[[0, -a, b], [a, 0, -c], [-b, c, 0]] for a, b, c in [(1, 2, 3), (2, 1, 1), (1, 1, 2)]]
    for payoffs in games:
        names = ["Rock", "Paper", "Scissors"][: len(payoffs)]
        rows = [
            [name] * (labels in ("left", "both")) + list(map(str, row)) for name, row in zip(names, payoffs)
        ]
        header = [[""] * (labels == "both") + names] if labels in ("top", "both") else []
        assert reading("\n".join(written(header + rows, ",")))[0].A.tolist() == payoffs
