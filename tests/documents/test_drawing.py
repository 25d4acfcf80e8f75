import threading
from concurrent.futures import ThreadPoolExecutor

import matplotlib

from matrixgames.documents import images
from matrixgames.documents.lines import line, math
from matrixgames.documents.scene import Label, Scene


def test_pictures_drawn_in_threads_are_alike_and_leave_the_settings_as_they_were():
    scene, start = Scene([Label([line("the value ", math("v = x1/2"))])]), threading.Barrier(4)

    def draw(_):
        start.wait()
        return images.image(scene, ".svg")

    with matplotlib.rc_context({"font.size": 23, "svg.fonttype": "path"}):
        alone, before = images.image(scene, ".svg"), matplotlib.rcParams.copy()
        with ThreadPoolExecutor(4) as pool:
            assert set(pool.map(draw, range(12))) == {alone}
        assert matplotlib.rcParams.copy() == before
