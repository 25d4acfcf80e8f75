from matrixgames.papers import pictures


def test_the_cube_has_the_slides_vertex_numbers_and_a_key():
    figure = pictures.cubes({"printed": (0, 0, 1, 2, 2, 1, 2, 2)})
    texts = [text.get_text() for text in figure.axes[0].texts]
    assert [text.split()[0] for text in texts[::2]] == list("01234567")
    assert texts[6:8] == ["3\nHTT", "colour 2\nsees 3"]  # the slides: vertex 3 is [0, 1, 1]
    assert sum(int(text[-1]) for text in texts[1::2]) == 20
    assert [text.get_text()[:8] for text in figure.legends[0].texts] == ["colour 0", "colour 1", "colour 2"]
