"""Lesson 07: its figures recomputed, and the answers to its choices."""

import numpy as np
from matplotlib.path import Path
from scipy.special import expit
from scipy.stats import bernoulli, zscore

from gdlib.labs import likelihood_to_cross_entropy
from tests.labs import reference as ref
from tests.labs.reference import MALE, MASS, close, descend

RIGHT_OPTIONS = {"what_is_bernoulli": "The label"}
X1 = ref.with_ones(zscore(ref.PENGUINS.bill_depth), zscore(ref.PENGUINS.body_mass))
Y = (ref.PENGUINS.sex == "male").to_numpy() * 1.0


def test_each_likelihood():
    lab = likelihood_to_cross_entropy.each_likelihood()
    mass, male = np.array(sorted(zip(MASS[::15], MALE[::15]))).T
    for w, b in [(2, 0), (-4, 1), (12, -2)]:
        wanted = bernoulli.pmf(male, expit(b + w * (mass - 3.7)))
        close(lab.set(w=w, b=b)["bars"].get_ydata()[1::3], wanted)
        close(lab["male bars"].get_ydata()[1::3], wanted[male == 1])
        for label, name in enumerate(["female stems", "male stems"]):
            ends = lab[name].get_ydata()
            close(abs(ends[1::3] - ends[::3]), wanted[male == label])
        close(lab["product"].get_ydata(), [0, wanted.prod()])
        assert f"{-np.log(wanted).mean():.3f}" in lab.caption
    assert f"{wanted.prod():.5f}" in lab.caption


def test_the_product_rises_and_then_bird_4_ruins_it():
    lab = likelihood_to_cross_entropy.each_likelihood()
    gentle, good, steep = (lab.set(w=w)["product"].get_ydata()[1] for w in (2, 7, 20))
    assert gentle < good > steep and lab["bars"].get_ydata()[1::3].argmin() == 3
    assert "Off the edge" not in lab.set(w=7, b=0.6).caption


def test_training():
    lab = likelihood_to_cross_entropy.training()
    for rate, batch, tilt, step in [(1, 32, 1, 120), (0.1, 1, -0.5, 5), (3, 333, 0.2, 0)]:
        path = descend(X1, Y, rate, step, batch, [0, tilt, -1], ref.entropy)
        lab.set(rate=rate, batch=batch, tilt=tilt, step=step)
        losses, p = ref.log_loss(X1, Y, path), expit(X1 @ path[-1])
        close(lab["curve"].get_ydata(), losses)
        close(ref.with_ones(*lab["boundary"].get_data()) @ path[-1], 0)
        close(ref.with_ones(*lab["drag tilt"].get_data()) @ path[0], 0)
        assert f"loss {losses[-1]:.3f}, {((p >= 0.5) == Y).mean():.0%} right" in lab.caption
        for name, sure in [("male", p), ("female", 1 - p)]:
            for level in (0.7, 0.9, 0.99):
                inside = Path(lab[f"{name} {level:.0%}"].get_xy()).contains_points(X1[:, 1:])
                assert (inside == (sure > level)).all()
        for x, y in lab["male 90% label"].get_xydata():
            close(expit(path[-1] @ [1, x, y]), 0.9)


def test_training_lights_the_batch_and_glides():
    lab = likelihood_to_cross_entropy.training().set(batch=8, step=2)
    rows = np.random.default_rng(0).permutation(333)[8:16]
    close(lab["batch"].get_xydata(), X1[rows, 1:])
    close(lab["lit males"].get_xydata(), X1[rows[Y[rows] == 1], 1:])
    assert "batch of 8" in lab.caption
    between = lab.frame([*lab.key[:-1], 1.5])
    assert between["caption"] == lab.caption and between["svg"] != lab.frame(lab.key)["svg"]


def test_the_wildest_run_stays_in_view():
    lab = likelihood_to_cross_entropy.training().set(rate=1000, batch=1)
    losses = lab["curve"].get_ydata()
    assert 100 < losses.max() < lab["curve"].axes.get_ylim()[1]
    assert f"as high as {losses.max():.1f}" in lab.caption
    assert "too long" not in lab.set(step=0).caption
