from fractions import Fraction as F

import pytest

from matrixgames import InputError
from matrixgames.tables.cells import Bounds
from matrixgames.tables.keys import TableKeys
from matrixgames.tables.pivot import pivot

RECORDS = [
    {"deck": deck, "bet": bet, "seed": seed, "rating": str(bet * (seed + len(deck))), "plays": 10 * seed}
    for deck in ("Ramp", "NA")
    for bet in (F(10), F(1, 2), F(2))
    for seed in (1, 2)
]


def table(records=RECORDS, **keys):
    return pivot(records, TableKeys(**keys))


def test_numbers_rise_and_names_keep_their_order():
    made = table(rows="deck", columns="bet", values="rating", where={"seed": "1.0"})
    assert (made.rows, made.columns) == ([("Ramp",), ("NA",)], [("0.5",), ("2",), ("10",)])
    assert made.cells() == [[F(5, 2), 10, 50], [F(3, 2), 6, 30]]


@pytest.mark.parametrize(
    ("aggregate", "cell"), [("mean", F(11, 4)), ("median", F(11, 4)), ("min", F(5, 2)), ("max", 3)]
)
def test_aggregates_are_exact(aggregate, cell):
    assert table(rows=["deck", "bet"], values="rating", aggregate=aggregate).cells()[0] == [cell]


def test_a_count_keeps_no_decimals_beside_other_values():
    keys = {"values": ["rating", "plays"], "where": {"deck": "NA", "bet": "1/2", "seed": 1}}
    assert table(**keys, digits=2).texts() == [["1.50", "10"]]
    assert table(**keys, digits={"plays": 1}).texts() == [["3/2", "10.0"]]


def test_a_missing_record_leaves_an_empty_cell():
    made = table(RECORDS[2:], rows="deck", columns=["bet", "seed"], values="plays")
    assert made.columns[-1] == ("10", "2") and [row[-1] for row in made.cells()] == [None, 20]


def test_bounds_stay_bounds_through_a_mean():
    cases = [
        {"value": None, "value_exact": None, "lower": 0.0, "upper": 1.0},
        {"value": 1.0, "value_exact": "1", "lower": 1.0, "upper": 1.0},
    ]
    assert table(cases, values="value", aggregate="mean").cells() == [[Bounds(F(1, 2), F(1))]]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"rows": ["deck", "bet"], "values": "rating"}, "two records fall in one cell, and differ in seed"),
        ({"rows": "bet", "values": "deck", "aggregate": "max"}, "'Ramp' is not a number"),
        ({"values": "rating", "where": {"deck": "Rump"}}, "where: deck: unknown value 'Rump'"),
    ],
)
def test_what_cannot_be_a_table_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        table(**keys)


def test_too_many_cells_are_refused_though_most_are_empty():
    with pytest.raises(InputError, match="160,000, where the limit is 100,000"):
        table([{"a": k, "b": k, "c": k} for k in range(400)], rows="a", columns="b", values="c")
