"""Markov soccer, after Littman, "Markov games as a framework for multi-agent reinforcement learning".

Both choose a step at once, and the steps are made in random order. A step into the other player fails, and
leaves the ball with that player. A scores on the left and B on the right, and then play starts anew.
"""

import matrixgames as mg

STEPS = {"N": (0, -1), "S": (0, 1), "E": (1, 0), "W": (-1, 0), "stand": (0, 0)}
WIDTH, HEIGHT, GOAL_ROWS, KICK_OFF = 5, 4, (1, 2), ((3, 1), (1, 2))


def soccer(discount=0.9):
    def played(state, steps, order):
        places, ball = list(state[0]), state[1]
        for mover in order:
            x, y = (old + step for old, step in zip(places[mover], STEPS[steps[mover]]))
            if mover == ball and y in GOAL_ROWS and x == (-1, WIDTH)[mover]:
                return mg.chance({"AB"[k]: (0.5, mg.goto((KICK_OFF, k), 1 - 2 * mover)) for k in (0, 1)})
            if (x, y) == places[1 - mover]:
                ball = 1 - mover
            elif 0 <= x < WIDTH and 0 <= y < HEIGHT:
                places[mover] = x, y
        return mg.goto((tuple(places), ball))

    def rule(state):
        def outcome(*steps):
            return mg.chance({f"{'AB'[k]} first": (0.5, played(state, steps, (k, 1 - k))) for k in (0, 1)})

        return mg.simultaneous({a: {b: outcome(a, b) for b in STEPS} for a in STEPS})

    return mg.states((KICK_OFF, 0), rule, players=("A", "B"), discount=discount, title="Markov soccer")
