"""Lesson 08: its figures recomputed, and the answers to its choices."""

import numpy as np
from scipy.special import expit
from scipy.stats import zscore

import gdlib as gd
from gdlib.labs import mse_vs_cross_entropy
from tests.labs import reference as ref
from tests.labs.reference import MALE, MASS, close, descend

RIGHT_OPTIONS = {
    "which_punishes": "Cross-entropy",
    "just_raise_the_rate": "depends on the score",
    "find_the_error": "can no longer vanish",
}
SLOPES = {"squared error": ref.sigmoid_squared, "cross-entropy": ref.entropy}
X1 = ref.with_ones(zscore(MASS))


def heights(name, path):
    if name == "cross-entropy":
        return ref.log_loss(X1, MALE, path)
    return np.mean((expit(path @ X1.T) - MALE) ** 2, axis=1) / 2


def test_slopes():
    left, right = mse_vs_cross_entropy.slopes().figure.axes
    z = left.lines[0].get_xdata()
    close([line.get_ydata() for line in left.lines], [expit(z) ** 2 / 2, np.logaddexp(0, z)])
    close([line.get_ydata() for line in right.lines], [slope(z, 0) for slope in SLOPES.values()])


def test_neuron_race():
    lab = mse_vs_cross_entropy.neuron_race()
    for score, rate, step in [(2, 0.15, 200), (8, 1, 30), (-1, 10, 0)]:
        lab.set(score=score, rate=rate, step=step)
        close(lab["drag score"].get_xydata(), [[score, expit(score)]])
        for name, slope in SLOPES.items():
            path = descend(np.ones((1, 2)), np.zeros(1), rate, step, None, [score / 2] * 2, slope)
            z = path.sum(axis=1)
            close(lab[name].get_ydata(), expit(z))
            close(lab[f"{name} slope"].get_ydata(), slope(z, 0))
            close(lab[f"{name} score"].get_xydata(), [[z[-1], expit(z[-1])]])
            close(lab[f"{name} output"].get_xdata(), [0, expit(z[-1])])


def test_the_neurons_caption_is_true_at_its_step():
    lab = mse_vs_cross_entropy.neuron_race()
    assert "is 35 times" in lab.caption
    assert "not yet. Cross-entropy: yes, since step 10" in lab.set(score=2, step=51).caption
    assert "error: yes, since step 52" in lab.set(step=52).caption
    assert "error: not yet" in lab.set(score=7, step=200).caption and "1,099 times" in lab.caption
    assert "error: yes" in lab.set(rate=15).caption


def test_only_squared_error_rises_above_its_chord():
    x, y, minima = np.array([1, 1, 1, 1, 10]), np.array([1, 1, 1, 0, 0]), [-0.147, 1.097]
    loss = gd.SigmoidSquaredError(x, y, intercept=False)
    panels = mse_vs_cross_entropy.two_minima(loss, minima).figure.axes
    for axes, side in zip(panels, [1, -1]):
        (w, J), (ends, at_ends) = (line.get_data() for line in axes.lines[:2])
        between = (ends[0] < w) & (w < ends[1])
        assert np.sign(np.median((J - np.interp(w, ends, at_ends))[between])) == side
    close(J, ref.log_loss(x[:, None], y, w[:, None]))
    assert [((x * w > 0) == y).sum() for w in minima] == [2, 3]


def test_surfaces():
    lab = mse_vs_cross_entropy.surfaces()
    for b, w, rate, step in [(4, -8, 1, 80), (0, 0, 0.1, 7), (-5, 5, 3, 40)]:
        lab.set(b=b, w=w, rate=rate, step=step)
        close(lab["drag b w"].get_xydata(), [[b, w]])
        for name, slope in SLOPES.items():
            path = descend(X1, MALE, rate, step, None, [b, w], slope)
            points = np.array([*path.T, heights(name, path)])
            close(lab[name].get_data_3d(), points)
            close(lab[f"{name} end"].get_data_3d(), points[:, -1:])
            close(lab[f"{name} path"].get_xydata(), path)
            assert f"{name} {np.mean((X1 @ path[-1] >= 0) == MALE):.0%}" in lab.caption
            assert not len(lab[f"{name} exits"].get_data_3d()[0])


def test_a_path_that_leaves_a_surface_is_drawn_to_the_rim_and_marked():
    lab = mse_vs_cross_entropy.surfaces().set(b=8.8, w=-8.8, rate=1000)
    for name, slope in SLOPES.items():
        start, first = descend(X1, MALE, 1000, 1, None, [8.8, -8.8], slope)
        along = first - start
        rim = start + along * np.min((10 * np.sign(along) - start) / along)
        drawn = np.column_stack([[start, rim], heights(name, np.array([start, rim]))])
        close(np.transpose(lab[name].get_data_3d())[:2], drawn, atol=1e-4)
        close(np.transpose(lab[f"{name} exits"].get_data_3d())[0], drawn[1], atol=1e-4)
        assert f"{name} path" in lab.caption


def test_your_gradient():
    lab = mse_vs_cross_entropy.your_gradient(ref.halved(ref.sigmoid_squared))
    ref.shows_a_path_at_half_the_rate(lab, X1, MALE, [3, -3], ref.sigmoid_squared)
    assert "Off the edge (see the triangles): true path" in lab.set(rate=1000).caption


def test_the_suggested_bug_stays_in_view():
    lab = mse_vs_cross_entropy.your_gradient(lambda t, X1, y: X1.T @ (expit(X1 @ t) - y) / len(y))
    assert lab["your path"].get_ydata().max() > 9 and "Off the edge" not in lab.caption
