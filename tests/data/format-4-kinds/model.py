import matrixgames as mg


def game():
    return mg.implicit(lambda row, column: int(row == column), lambda mix: max(mix, key=mix.get), range(3))


def measures(solution, d):
    return {"twice": 2 * d}
