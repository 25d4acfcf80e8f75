"""pygambit as a peer. Its game is built before the clock starts, and its solver is timed."""

from fractions import Fraction


def _table(A, B):
    import pygambit

    return pygambit.StrategicGame.from_arrays(A, B)


def _strategies(game, profile, number):
    return [
        [number(profile[player][name]) for name in game.get_strategies(player)] for player in game.players
    ]


def zero_sum(A):
    from pygambit import nash

    game = _table(A, -A)
    return lambda: _strategies(game, nash.lp_solve(game, rational=False).equilibrium, float)


def all_equilibria(tables):
    from pygambit import nash

    game = _table(*(table.astype(int) for table in tables))
    return lambda: [_strategies(game, profile, Fraction) for profile in nash.enummixed_solve(game).equilibria]


def one_equilibrium(tables):
    from pygambit import nash

    game = _table(*tables)
    return lambda: _strategies(game, nash.lcp_solve(game, rational=False, stop_after=1).equilibria[0], float)


def logit(tables, rationality):
    from pygambit import qre

    game = _table(*tables)
    return lambda: _strategies(game, qre.logit_solve_lambda(game, [rationality])[0].profile, float)
