"""The picture of a region in two parameters."""

import numpy as np
import pytest

import symlearn as sl
from symlearn.language.parser import parse

RULE = sl.LearningRule(A="b", B="a", parameters=["a", "b"])


def drawn(condition):
    (axes,) = sl.plot(sl.JointRegion(RULE, ("a", "b"), "monotone", "", parse(condition))).axes
    return axes


def corners(axes):
    """Whether each is filled, by its place."""
    dots = [line for line in axes.lines if line.get_marker() == "o"]
    return {tuple(line.get_xydata()[0].round(6)): line.get_markerfacecolor() != "white" for line in dots}


def edge_points(axes, style):
    points = np.concatenate([line.get_xydata() for line in axes.lines if line.get_linestyle() == style])
    return points[np.isfinite(points).all(axis=1)]


def test_open_edges_are_dashed_and_open_corners_hollow():
    axes = drawn("a > 0 and b >= 0 and a + b <= 1")
    assert corners(axes) == {(0, 0): False, (0, 1): False, (1, 0): True}
    a, b = edge_points(axes, "--").T
    assert np.allclose(a, 0)
    assert (b.min(), b.max()) == pytest.approx((0, 1), abs=0.01)


def test_a_closed_curve_fits_the_window_and_a_missing_point_shows():
    axes = drawn("0 < a^2 + b^2 <= 400")
    assert corners(axes) == {(0, 0): False}
    assert axes.get_xlim() == pytest.approx((-26, 26), abs=0.1)


def test_a_region_with_no_inside_is_drawn():
    axes = drawn("0 < a <= 1 and b == 0")
    assert corners(axes) == {(0, 0): False, (1, 0): True}
    assert len(edge_points(axes, "-")) > 100


def test_a_region_in_one_parameter_is_refused():
    with pytest.raises(sl.InputError, match="two parameters, not 1"):
        sl.plot(sl.region("reward-inaction", "a", "valid"))
