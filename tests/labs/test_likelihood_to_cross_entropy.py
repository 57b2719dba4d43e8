"""Lesson 07: its figures and the numbers in its prose recomputed, and the answers to its choices."""

import nbformat
import numpy as np
from matplotlib.path import Path
from scipy.optimize import minimize_scalar
from scipy.special import expit, log_expit
from scipy.stats import bernoulli, entropy, zscore

import gdlib as gd
from gdlib.labs import likelihood_to_cross_entropy as lab
from tests.labs import reference as ref
from tests.labs.reference import MALE, MASS, close, descend
from tools.catalogue import ROOT

RIGHT_OPTIONS = {
    "one_sure_mistake": "Shy",
    "what_clipping_hides": "No change",
    "what_is_bernoulli": "The label",
}
X1 = ref.with_ones(zscore(ref.PENGUINS.bill_depth), zscore(ref.PENGUINS.body_mass))
Y = (ref.PENGUINS.sex == "male").to_numpy() * 1.0
GENTOO = (ref.PENGUINS.species == "Gentoo").to_numpy() * 1.0
TEN_X, TEN_Y = np.array(sorted(zip(MASS[::15] - 3.7, MALE[::15]))).T


def bars(w, b=0):
    return bernoulli.pmf(TEN_Y, expit(b + w * TEN_X))


def divergence(q, p):
    return entropy([q, 1 - q], [p, 1 - p])


def surprise(q, p):
    return entropy([q, 1 - q]) + divergence(q, p)


def slope_of(line):
    (x0, y0), (x1, y1) = line.get_xydata()
    return (y1 - y0) / (x1 - x0)


def words(figure):
    return {getattr(artist, "text", "") for artist in figure.figure.findobj()}


def test_each_likelihood():
    figure = lab.each_likelihood()
    for w, b in [(2, 0), (-4, 1), (12, -2)]:
        figure.set(w=w, b=b)
        for label, name in enumerate(["female", "male"]):
            wanted = bars(w, b)[label == TEN_Y]
            close(figure[f"{name} bars"].get_ydata()[1::3], wanted)
            ends = figure[f"{name} stems"].get_ydata()
            close(abs(ends[1::3] - ends[::3]), wanted)
        close(figure["product"].get_ydata(), [0, bars(w, b).prod()])
    assert f"{bars(w, b).prod():.4f}" in figure.caption


def test_the_product_rises_and_then_bird_4_ruins_it():
    close([bars(w).prod() for w in (2, 6, 20)], [0.013, 0.038, 0.004], atol=5e-4)
    assert bars(20).argmin() == 3 and TEN_Y[3] == 1 and bars(20)[3].round(2) == 0.01
    assert "0.0438" in lab.each_likelihood().set(w=7, b=0.6).caption
    assert bars(7, 0.6)[3] > bars(7)[3]


def test_hill_to_valley():
    best = minimize_scalar(lambda w: -bars(w).prod(), bounds=(0, 20)).x
    figure, most = lab.hill_to_valley(), bars(best).prod()
    for axes, height in zip(figure.figure.axes, [most, np.log(most), -np.log(most) / 10]):
        star = next(line for line in axes.lines if line.get_marker() == "*")
        close(star.get_xdata(), best, atol=0.05)
        close(star.get_ydata(), height, atol=1e-4)


def test_one_sample_loss():
    figure = lab.one_sample_loss()
    for p in (0.01, 0.5, 0.99):
        for label, name in enumerate(["female", "male"]):
            close(figure.set(p=p)[name].get_xydata(), [[p, -bernoulli.logpmf(label, p)]])
    assert "0.01 if the bird is male, and 4.61 if it is female" in figure.caption


def test_average_surprise():
    figure = lab.average_surprise()
    for q, p in [(0.7, 0.2), (0.2, 0.9), (0.8, 0.45)]:
        figure.set(q=q, p=p)
        sides = [np.ptp(figure[name].get_xy(), axis=0) for name in ("male", "female")]
        close(sides, [[q, -np.log(p)], [1 - q, -np.log(1 - p)]])
        close(figure["now"].get_xydata(), [[p, surprise(q, p)]])
        close(figure["level"].get_ydata(), np.prod(sides, axis=1).sum())
    for p, said in [(0.5, "0.693"), (0.7, "0.611"), (0.9, "0.765")]:
        assert f"= {said}." in figure.set(q=0.7, p=p).caption
    assert "0.347 + 0.347 ≈ 0.693." in figure.set(q=0.5, p=0.5).caption


def test_the_least_surprise_is_at_q_and_is_hidden_until_it_is_passed():
    figure = lab.average_surprise()
    close(figure["curve"].get_xdata().max(), 0.2)
    assert np.isnan(figure["least"].get_xdata()).all()
    for q in (0.2, 0.5, 0.7):
        curve = figure.set(q=q, shown="whole")["curve"].get_xydata()
        close(curve[:, 1], [surprise(q, p) for p in curve[:, 0]])
        close(figure["least"].get_xydata()[0], curve[curve[:, 1].argmin()])
        assert (curve[[0, -1], 1] > 2.4).all()  # a wall at each end


def test_three_slopes():
    lines = lab.three_slopes().figure.axes[0].lines
    drawn = [slope_of(line) for line in lines if len(line.get_xdata()) == 2]
    nudged = [(surprise(0.7, p + 1e-6) - surprise(0.7, p - 1e-6)) / 2e-6 for p in (0.5, 0.7, 0.9)]
    close(drawn, nudged, atol=1e-6)


def test_two_stages():
    figure, h = lab.two_stages(), 1e-6
    for z in (4, 1.4, -5, -4):
        figure.set(z=z)
        first, second = (slope_of(figure[f"{name} tangent"]) for name in ("first", "second"))
        close(first, (expit(z + h) - expit(z - h)) / (2 * h))
        close(first * second, (log_expit(z - h) - log_expit(z + h)) / (2 * h))
        close(figure["first point"].get_xydata(), [[z, expit(z)]])
        close(figure["second point"].get_xydata(), [[expit(z), -log_expit(z)]])
        close(slope_of(figure["third tangent"]), first * second)
        close(figure["third point"].get_xydata(), [[z, -log_expit(z)]])
        close(figure["both"].get_ydata(), -log_expit(figure["both"].get_xdata()))
    assert "0.01766 × (−55.60) ≈ −0.982" in figure.caption
    assert "0.8022" in figure.set(z=1.4).caption and "0.1587 × (−1.247) ≈ −0.198" in figure.caption
    assert figure["both"].get_xdata().min() > -2  # the straight part is not given away
    assert "0.2500 × (−2.000) = −0.500" in figure.set(z=0).caption


def test_three_species():
    truth = [0.7, 0.2, 0.1]
    close([entropy(truth), entropy(truth, [0.5, 0.25, 0.25])], [0.80, 0.10], atol=0.005)


def test_training():
    figure = lab.training()
    assert figure.caption.startswith("Step 2:")
    assert {"90%", "99%"} <= words(figure)
    for rate, batch, step in [(1, 32, 120), (0.1, 1, 5), (3, 333, 0)]:
        path = descend(X1, Y, rate, step, batch, [0, 1, -1], ref.entropy)
        figure.set(rate=rate, batch=batch, step=step)
        losses, p = ref.log_loss(X1, Y, path), expit(X1 @ path[-1])
        close(figure["curve"].get_ydata(), losses)
        close(ref.with_ones(*figure["boundary"].get_data()) @ path[-1], 0)
        assert f"loss {losses[-1]:.3f}, and {((p >= 0.5) == Y).mean():.0%} of" in figure.caption
        for name, sure in [("male", p), ("female", 1 - p)]:
            for level in (0.7, 0.9, 0.99):
                inside = Path(figure[f"{name} {level:.0%}"].get_xy()).contains_points(X1[:, 1:])
                assert (inside == (sure > level)).all()
        for x, y in figure["male 90% label"].get_xydata():
            close(expit(path[-1] @ [1, x, y]), 0.9)


def test_the_loss_falls_on_after_the_verdicts_have_settled():
    path = descend(X1, Y, 1, 120, 32, [0, 1, -1], ref.entropy)[10:]
    close(((path @ X1.T >= 0) == Y).mean(axis=1), 0.9, atol=0.025)
    first, last = ref.log_loss(X1, Y, path[[0, -1]])
    assert (first.round(2), last.round(2)) == (0.38, 0.25)
    assert ((path @ X1.T >= 0) == Y).mean().round(2) == 0.89


def test_training_lights_the_batch_and_glides():
    figure = lab.training().set(batch=8, step=2)
    rows = np.random.default_rng(0).permutation(333)[8:16]
    close(figure["batch"].get_xydata(), X1[rows, 1:])
    close(figure["lit males"].get_xydata(), X1[rows[Y[rows] == 1], 1:])
    assert "batch of 8" in figure.caption
    between = figure.frame([1.5, *figure.key[1:]])
    assert between["caption"] == figure.caption
    assert between["svg"] != figure.frame(figure.key)["svg"]


def test_the_wildest_runs_stay_in_view_and_get_most_verdicts_right():
    figure = lab.training().set(rate=1000, step=120)
    for batch in (1, 32):
        losses = figure.set(batch=batch)["curve"].get_ydata()
        assert 50 < losses.max() < figure["curve"].axes.get_ylim()[1]
        assert f"as high as {losses.max():.1f}" in figure.caption
        theta = descend(X1, Y, 1000, 120, batch, [0, 1, -1], ref.entropy)[-1]
        assert ((X1 @ theta >= 0) == Y).mean() > 0.6
    assert "loss 18.861, and 83%" in figure.caption and "159.9" in figure.caption
    assert "too long" not in figure.set(step=0).caption


def test_a_rate_of_1000_ends_with_a_score_beyond_800():
    assert abs(X1 @ descend(X1, Y, 1000, 120, 32, [0, 1, -1], ref.entropy)[-1]).max() > 800


def test_the_table_of_the_librarys_four_costs():
    costs = gd.CrossEntropy(X1[:, 1:], Y).cost(np.array([3, -3, 3, -3]), np.array([0, 0, 1, 1]))
    close(costs, [3.049, 0.049, 0.049, 3.049], atol=5e-4)


def test_rounded_cost():
    true, _, leap = lab.rounded_cost().figure.axes[0].lines
    close(true.get_ydata(), -log_expit(-true.get_xdata()))
    close(leap.get_xdata(), 53 * np.log(2), atol=0.05)  # a float has 53 binary digits


def test_entropy_and_divergence():
    figure = lab.entropy_and_divergence()
    for axes, (q, p) in zip(figure.figure.axes, [(0.7, 0.9), (0.9, 0.7)]):
        close([bar.get_height() for bar in axes.patches], [entropy([q, 1 - q]), divergence(q, p)])
    assert {"KL 0.154", "KL 0.116", "entropy 0.611"} <= words(figure)


def test_separable():
    figure = lab.separable()
    path = descend(X1, GENTOO, 1, 10_000, slope=ref.entropy)
    for step, length in [(3, 1.18), (100, 4.19), (1000, 6.69), (10_000, 9.93)]:
        theta = path[step]
        size = np.linalg.norm(theta[1:])
        distances, p = figure.set(step=step)["curve"].get_data()
        close(p, expit(size * distances))
        close(size * figure["Gentoos"].get_xdata(), X1[GENTOO == 1] @ theta)
        close(ref.with_ones(*figure["boundary"].get_data()) @ theta, 0)
        assert "333 of 333" in figure.caption and f"w is {length}." in figure.caption


def run_cells(*phrases):
    """The names left by the lesson's own cells that hold these phrases."""
    notebook = nbformat.read(next(ROOT.glob("notebooks/07_*.ipynb")), as_version=4)
    names = {"np": np, "gd": gd, "Markdown": str}
    for phrase in ["gd.load_penguins()", "order = ", "alpha = ", *phrases]:
        exec(next(cell.source for cell in notebook.cells if phrase in cell.source), names)
    return names


def test_the_held_out_probabilities_are_close_to_the_counts():
    names = run_cells("held_out = ")
    rows = [line.split("|")[2:5] for line in names["table"].splitlines()[2:]]
    birds, expected, found = np.array(rows, dtype=float).T
    assert birds.sum() == 83 and found.sum() == Y[names["test"]].sum()
    close(expected, found, atol=2.5)
    assert -bernoulli.logpmf(Y[names["test"]], names["said"]).mean() < np.log(2) / 2
    assert round(names["trained"](names["theta"]), 2) == 0.22 < names["held_out"](names["theta"])


def test_the_lessons_penalty_is_gdlibs_l2_and_settles():
    names = run_cells("def descend")
    theta = names["penalised"][-1]
    close(gd.CrossEntropy(X1[:, 1:], GENTOO, l2=0.01).gradient(theta), 0)
    assert np.linalg.norm(theta[1:]).round(2) == 3.11 and ((X1 @ theta > 0) == GENTOO).all()
    ends = np.array([names["plain"][-1], theta])
    close(bernoulli.pmf(GENTOO, expit(ends @ X1.T)).min(axis=1), [0.92, 0.67], atol=0.005)
    assert "w is 3.11." in lab.separable().set(step=10_000, strength=0.01).caption
