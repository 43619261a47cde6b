import numpy as np

from analysis.figures.ellipses import ellipse, ellipse_map


def test_the_outline_is_three_mahalanobis_units_out():
    points = np.random.default_rng(0).multivariate_normal([1, -2], [[4, 1.5], [1.5, 1]], 50)
    away = ellipse(points) - points.mean(axis=0)
    assert np.allclose((away @ np.linalg.inv(np.cov(points.T)) * away).sum(axis=1), 9)


def test_one_point_has_an_ellipse_of_no_size_and_its_text_stays_text():
    point = {"x": 1.0, "y": 2.0, "text": "<b>", "hollow": False}
    ring, dots = ellipse_map("Map", {"<i>": [point]})["data"]
    assert (set(ring["x"]), set(ring["y"])) == ({1}, {2})
    assert (dots["name"], dots["hovertext"]) == ("&lt;i&gt;", ["&lt;b&gt;"])
