import json
from dataclasses import replace
from fractions import Fraction as F
from itertools import permutations

import numpy as np
import pytest

import matrixgames as mg
from matrixgames.concepts import solving
from matrixgames.concepts.concept import Request

HAN = [[0.875, 0.75, 0, 2.75, 0.75], [1, 1, -1, -1, -1], [0, 2, 0, 0, 0], [-2, 2, 0, 0, 0], [1, 2, 0, 0, 0]]


def moran(A, **options):
    return mg.solve(A, concept="moran", **options)


def absorption(A, i, j, N, fitness):
    """Solve the full chain of births and deaths for the chance that one mutant takes over."""
    P = np.zeros((N + 1, N + 1))
    for k in range(1, N):
        members = [i] * k + [j] * (N - k)
        fit = [fitness(np.mean([A[a, b] for b in np.delete(members, m)])) for m, a in enumerate(members)]
        for parent, a in enumerate(members):
            for b in members:
                P[k, k + (a == i) - (b == i)] += fit[parent] / sum(fit) / N
    return np.linalg.solve(np.eye(N + 1) - P, np.eye(N + 1)[N])[1]


@pytest.mark.parametrize(("population", "chance"), [(2, F(1, 4)), (3, F(2, 11)), (4, F(5, 31))])
def test_the_fixation_probabilities_of_the_textbook(population, chance):
    answer = moran([[2, 1], [3, 0]], population=population, fitness="linear")
    assert answer.fixation["1"]["2"] == chance and answer.status == "exact"


def test_the_abundances_of_han_and_others():
    answer = moran(HAN, population=20, selection=0.1)
    published = [0.40966787, 0.07959841, 0.20506998, 0.08505983, 0.2206039]
    assert list(answer.abundance.values()) == pytest.approx(published, abs=5e-9)
    assert answer.status == "approximate"


@pytest.mark.parametrize("seed", range(12))
def test_against_the_full_markov_chain(seed):
    rng = np.random.default_rng(seed)
    A, N, s = rng.integers(0, 5, (3, 3)), int(rng.integers(2, 8)), 0.3
    kind, fitness = [("linear", lambda f: 1 - s + s * f), ("exponential", lambda f: np.exp(s * f))][seed % 2]
    answer, rates = moran(A, population=N, selection=s, fitness=kind), np.zeros((3, 3))
    for i, j in permutations(range(3), 2):
        rates[j, i] = absorption(A, i, j, N, fitness) / 2
        assert answer.fixation[str(i + 1)][str(j + 1)] == pytest.approx(2 * rates[j, i])
    long_run = np.linalg.matrix_power(rates + np.diag(1 - rates.sum(axis=1)), 2**22)[0]
    assert list(answer.abundance.values()) == pytest.approx(long_run)


@pytest.mark.parametrize("selection", [0, 1e-300, 30, 1e6, 1e18, "1e400"])
def test_any_selection_keeps_a_tie_in_risk_dominance(selection):
    """Each is as hard to invade as the other, so they share the time, however rare an invasion is."""
    N = 100
    A = [[F(1, 3), 0], [F(1, 3) * (N - 2) / N - F(1, 7) * (N - 2) / N, F(1, 7)]]
    assert list(moran(A, selection=selection).abundance.values()) == pytest.approx([0.5, 0.5], rel=1e-8)


def test_strong_selection_has_the_limit_of_weaker_ones():
    strong, weaker = (moran(HAN, selection=selection).abundance for selection in ("1e400", 1e4))
    assert strong == pytest.approx(weaker, abs=1e-9)


@pytest.mark.parametrize(
    ("A", "options", "cause"),
    [
        ([[1, 2, 3]], {}, "square"),
        (HAN, {"population": 1}, "from 2 up"),
        (HAN, {"selection": -1}, "from 0 up"),
        (np.eye(6), {"population": 10**6}, "limit"),
        ([[-1, 2], [0, 1]], {"fitness": "linear"}, "is negative"),
        (np.zeros((2, 2)), {"fitness": "linear"}, "every fitness is 0"),
        (np.eye(2), {"fitness": "linear"}, "depend on the start"),
        (np.ones((2, 2)), {"fitness": "linear", "population": 10**5}, "digits"),
    ],
)
def test_what_is_refused(A, options, cause):
    with pytest.raises(mg.InputError, match=cause):
        moran(A, **options)


# Two pairs of strategies: play moves freely within each pair, and almost never between them.
PAIRS = np.kron(np.eye(2), np.ones((2, 2)))


@pytest.mark.parametrize(
    ("options", "name", "tamper"),
    [
        ({}, "fixation", lambda rows: (np.array(rows) * (1 + 1e-6)).tolist()),
        ({"selection": 10}, "log_abundance", lambda logs: np.add(logs, [0, 0, 1e-6, 1e-6]).tolist()),
        (
            {"selection": 10**9},
            "log_abundance",
            lambda logs: [*logs[:2], *(log + 2**120 for log in logs[2:])],
        ),
        ({"fitness": "linear", "selection": "1/2"}, "fixation", lambda rows: rows[::-1]),
        ({"fitness": "linear", "selection": "1/2"}, "abundance", lambda _: [F(1, 2), F(1, 2), F(0), F(0)]),
    ],
)
def test_a_tampered_answer_fails(options, name, tamper):
    result = solving.solve(mg.game(PAIRS), Request("moran", options))
    evidence = {**result.candidate.evidence, name: tamper(result.candidate.evidence[name])}
    with pytest.raises(mg.CheckError, match=name.removeprefix("log_")):
        solving.check(result.game, result.request, replace(result.candidate, evidence=evidence))


def test_at_the_prompt_and_in_a_figure(cli, saved):
    flags = "--concept", "moran", "--population", 4, "--fitness", "linear"
    status, text, _ = cli("solve", saved(",H,D\nH,2,1\nD,3,0\n"), *flags, "--json")
    assert status == 0 and json.loads(text)["fixation"]["H"]["D"] == "5/31"
    answer = moran(HAN)
    assert [bar.get_width() for bar in answer.figure().axes[0].patches] == list(answer.abundance.values())
