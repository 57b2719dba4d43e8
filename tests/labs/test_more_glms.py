"""Lesson 12: its figures recomputed, and the answers to its choices."""

import numpy as np
from matplotlib.path import Path
from scipy.special import log_softmax, logit, softmax
from scipy.stats import zscore

from gdlib.data import load_bikes
from gdlib.labs import more_glms
from tests.labs import reference as ref
from tests.labs.reference import close

RIGHT_OPTIONS = {"why_a_reference": "Nothing"}


def test_regions():
    lab, birds = more_glms.regions(), ref.PENGUINS
    X1 = ref.with_ones(zscore(birds.bill_length), zscore(birds.bill_depth))
    names = ["Adelie", "Chinstrap", "Gentoo"]
    Y = birds.species.to_numpy()[:, None] == names
    for step, rate in [(40, 3), (0, 1), (5, 0.1)]:
        W = np.array([[0.0, 0, 0], [0, -1, 0], [0, 0, 1]])
        for _ in range(step):
            W[1:] -= rate * ((softmax(X1 @ W.T, axis=1) - Y).T @ X1)[1:] / 333
        lab.set(step=step, rate=rate, length=1, depth=-0.5)
        p, yours = softmax(X1 @ W.T, axis=1), softmax(W @ [1, 1, -0.5])
        close(lab["drag length depth"].get_xydata(), [(1, -0.5)])
        assert len(lab["curve"].get_xdata()) == step + 1
        assert f"{(p.argmax(axis=1) == Y.argmax(axis=1)).mean():.0%} right" in lab.caption
        close(lab["now"].get_ydata(), -log_softmax(X1 @ W.T, axis=1)[Y].mean())
        for k, name in enumerate(names):
            inside = Path(lab[name].get_xy()).contains_points(X1[:, 1:])
            assert (inside == ((X1 @ W.T).argmax(axis=1) == k)).all()
            close(lab[f"{name} bar"].get_ydata(), [0, yours[k]])
            for level in (0.7, 0.9, 0.99):
                inside = Path(lab[f"{name} {level:.0%}"].get_xy()).contains_points(X1[:, 1:])
                near = abs(logit(p[:, k]) - logit(level)) < 0.03  # the bands are polygons
                assert (inside == (p[:, k] > level))[~near].all()


def test_the_lines_one_slope_suits_neither_kind_of_day():
    bikes = load_bikes()
    heat, work, count = bikes["temperature"], bikes["working_day"], bikes["riders"]
    theta = np.linalg.lstsq(ref.with_ones(heat, work), count)[0]
    days = work == 1
    fitted = {"line": ref.with_ones(heat, work)[days] @ theta}
    panels = more_glms.riders(heat[days], count[days], fitted).figure.axes
    for axes, working in zip(panels, [1, 0]):
        (x, y), (along, line) = (drawn.get_data() for drawn in axes.lines[:2])
        close(y, count[work == working])
        close(line, theta[0] + theta[1] * along + theta[2] * working, atol=1e-5)
        assert (theta[1] > np.polyfit(x, y, 1)[0]) == working
