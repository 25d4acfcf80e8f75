"""The Moran process beside egttools, and logit equilibrium beside pygambit. Our times include the checks."""

from functools import partial

import gambit_peers
import numpy as np
from row import Row
from workloads import bimatrix, dense, sized

import matrixgames as mg

POPULATION, SELECTION, RATIONALITY = 100, 0.0005, 1


def our_abundances(A):
    options = {"population": POPULATION, "selection": SELECTION}
    return lambda: list(mg.solve(A, concept="moran", **options).abundance.values())


def egttools_abundances(A):
    """Its pairwise comparison has the fixation probabilities of exponential fitness."""
    import egttools

    def call():
        game = egttools.games.Matrix2PlayerGameHolder(len(A), A)
        process = egttools.analytical.PairwiseComparison(POPULATION, game)
        transitions, _ = process.calculate_transition_and_fixation_matrix_sml(SELECTION)
        return egttools.utils.calculate_stationary_distribution(transitions.T)

    return call


def our_logit(game):
    return lambda: mg.solve(*game, concept="logit", rationality=RATIONALITY).profile


def fingerprint(_, shares):
    """Turn one or two distributions into a number, on which the contenders must agree."""
    shares = np.ravel(shares)
    assert shares.min() >= 0
    return float(np.linspace(0, 1, len(shares)) @ shares)


def moran(size):
    name, peers = f"Moran process, {size} strategies", {"egttools": egttools_abundances}
    return Row(
        name,
        sized(dense, size),
        sized(dense, 3),
        our_abundances,
        fingerprint,
        peers,
        seeds=(0,),
        time_out=300,
    )


def logit(size):
    name, peers = (
        f"logit equilibrium {size} x {size}",
        {"pygambit": partial(gambit_peers.logit, rationality=RATIONALITY)},
    )
    return Row(name, sized(bimatrix, size), sized(bimatrix, 3), our_logit, fingerprint, peers)


ROWS = [row(size) for row in (moran, logit) for size in (5, 20, 100)]
