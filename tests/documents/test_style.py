"""Our figures neither take a user's Matplotlib settings, nor change them."""

from concurrent.futures import ThreadPoolExecutor

import matplotlib

import matrixgames as mg
from matrixgames.charts import style

USERS = {"font.size": 21, "lines.linewidth": 7, "axes.facecolor": "pink", "savefig.bbox": "tight"}


def test_drawing_in_threads_leaves_the_users_settings_alone():
    game = mg.game([[1, -1], [-1, 2]])
    trace = mg.play(game, iterations=20)
    with matplotlib.rc_context(USERS):
        before = dict(matplotlib.rcParams)
        with ThreadPoolExecutor(4) as pool:
            pages = list(pool.map(lambda shown: shown._repr_html_(), [trace, mg.solve(game)] * 3))
        assert dict(matplotlib.rcParams) == before
    assert len(set(pages)) == 2


def test_a_users_settings_do_not_reach_a_saved_figure(tmp_path):
    for name, settings in {"plain": {}, "users": USERS}.items():
        with matplotlib.rc_context(settings):
            with style.applied():
                figure = style.new_figure(1)
                figure.add_subplot().plot([0, 1])
            style.save(figure, tmp_path / name, ["svg"])
    assert (tmp_path / "plain.svg").read_bytes() == (tmp_path / "users.svg").read_bytes()
    assert len(list(tmp_path.iterdir())) == 2
