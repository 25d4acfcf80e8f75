"""Constant-sum trees. A game here is the path of an .efg file, and an answer is the first player's value."""

import pickle
from collections import defaultdict
from functools import partial

import numpy as np
from lp_peers import Program, run_highs
from row import stored

import matrixgames as mg


def from_file(path, exact=True):
    return lambda: mg.solve(mg.read(path), exact=exact).value


def same_value(_, value):
    return float(value)


def openspiel_from_file(path):
    import pyspiel
    from open_spiel.python.algorithms.sequence_form_lp import solve_zero_sum_game

    return lambda: solve_zero_sum_game(pyspiel.load_efg_game(path.read_text()))[0]


def _sequence_form(path):
    """Payoffs by pair of sequences, and for each player {information set: (parent, its sequences)}."""
    import pyspiel

    payoffs, infosets, counts = defaultdict(float), ({}, {}), [1, 1]

    def walk(state, reach, sequences):
        if state.is_terminal():
            payoffs[sequences] += reach * state.returns()[0]
        elif state.is_chance_node():
            for action, probability in state.chance_outcomes():
                walk(state.child(action), reach * probability, sequences)
        else:
            player, name, actions = (
                state.current_player(),
                state.information_state_string(),
                state.legal_actions(),
            )
            if name not in infosets[player]:
                infosets[player][name] = (
                    sequences[player],
                    range(counts[player], counts[player] + len(actions)),
                )
                counts[player] += len(actions)
            for action, own in zip(actions, infosets[player][name][1]):
                walk(state.child(action), reach, (sequences[0], own) if player else (own, sequences[1]))

    walk(pyspiel.load_efg_game(path.read_text()).new_initial_state(), 1.0, (0, 0))
    return payoffs, infosets, counts


def _program(path):
    """The first player's: maximise v[0], with F'v <= A'x, Ex = e and x >= 0."""
    from scipy.sparse import block_array, coo_array

    def matrix(entries, shape):
        return coo_array((list(entries.values()), tuple(zip(*entries))), shape=shape)

    def constraints(infosets, count):
        entries = {(0, 0): 1.0}
        for k, (parent, sequences) in enumerate(infosets.values(), start=1):
            entries |= {(k, parent): -1.0} | {(k, own): 1.0 for own in sequences}
        return matrix(entries, (len(infosets) + 1, count))

    payoffs, infosets, (m, n) = _sequence_form(path)
    A, E, F = matrix(payoffs, (m, n)), constraints(infosets[0], m), constraints(infosets[1], n)
    e, f = np.eye(1, E.shape[0])[0], np.eye(1, F.shape[0])[0]
    return Program(
        cost=np.r_[np.zeros(m), -f],
        least=np.r_[np.zeros(m), np.full(len(f), -np.inf)],
        matrix=block_array([[-A.T, F.T], [E, None]], format="csc"),
        lower=np.r_[np.full(n, -np.inf), e],
        upper=np.r_[np.zeros(n), e],
    )


def _highs_on_ready_lp(path, method):
    """Reading the file and building the program are not timed, which favours HiGHS."""
    import pyspiel  # noqa: F401 (if it is missing, the peer is skipped)

    file = stored(f"{path.stem}.pickle", lambda file: file.write_bytes(pickle.dumps(_program(path))))
    program = pickle.loads(file.read_bytes())
    return lambda: -run_highs(program, method).getObjectiveValue()


IPX = {"HiGHS IPX on the ready LP": partial(_highs_on_ready_lp, method="ipx")}
SIMPLEX = {"HiGHS simplex on the ready LP": partial(_highs_on_ready_lp, method="simplex")}
