"""Lesson 12: its figures, its open code and its numbers recomputed, and the answers to its choices."""

import re

import numpy as np
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from matplotlib.colors import to_hex
from matplotlib.patches import Polygon
from matplotlib.path import Path
from scipy.optimize import minimize_scalar
from scipy.special import expit, log_softmax, logit, softmax
from scipy.stats import bernoulli, binom, poisson, zscore
from sklearn.linear_model import LogisticRegression, PoissonRegressor

import gdlib as gd
from gdlib.labs import more_glms as lab
from gdlib.live.labels import Label
from gdlib.live.numbers import fixed_text, vector_text
from tests.labs import reference as ref
from tests.labs.notebooks import left_by_open_cells
from tests.labs.reference import PENGUINS, close, nudged
from tools.catalogue import LESSONS

RIGHT_OPTIONS = {
    "which_town_multiplies": "120",
    "why_a_reference": "(0, -2, 1)",
    "line_through_logarithms": "No.",
}
BIKES = ref.BIKES.sort_values("temperature", kind="stable")
HEAT, COUNT = BIKES.temperature.to_numpy(), BIKES.riders.to_numpy()
OFF = BIKES.working_day.to_numpy() == 0
WORKING = ref.with_ones(zscore(HEAT[~OFF]))
SPECIES = ["Adelie", "Chinstrap", "Gentoo"]
ONE_HOT = PENGUINS.species.to_numpy()[:, None] == SPECIES


def best_poisson(X, y):
    return PoissonRegressor(alpha=0, solver="newton-cholesky", tol=1e-9).fit(X, y)


MODEL = best_poisson(np.c_[HEAT, OFF], COUNT)
MEANS = MODEL.predict(np.c_[HEAT, OFF])


def tops(polygon):
    """The middle and the height of each bar."""
    corners = polygon.get_xy()
    corners = corners[: len(corners) // 4 * 4].reshape(-1, 4, 2)
    return corners[:, :, 0].mean(axis=1), corners[:, 1, 1]


def species_bars(figure, what):
    return np.concatenate([tops(figure[f"{name} {what}"])[1] for name in SPECIES])


def slope_of(function, at, h=1e-5):
    return (function(at + h) - function(at - h)) / (2 * h)


def poisson_slope(z, y):
    return np.exp(z) - y


def notebook():
    return left_by_open_cells(LESSONS[12])


def test_town():
    figure = lab.town()
    for people in (1200, 300):
        figure.set(people=f"{people:,} people", hour=10_000)
        places, heights = tops(figure["histogram"])
        shares = heights / heights.sum()
        close(places, range(11))
        close(shares[:10], binom.pmf(range(10), people, 3 / people), atol=0.01)
        close(shares[:10], poisson.pmf(range(10), 3), atol=0.01)
    assert [round(shares[0], 2), round(shares[3], 4)] == [0.05, 0.2257]
    counts = []
    for hour in range(1, 13):
        counts.append(len(np.unique(figure.set(hour=hour)["riders"].get_xydata(), axis=0)))
        assert f"count is {counts[-1]} " in figure.caption
    heights = tops(figure["histogram"])[1]
    close(heights / heights.sum(), np.bincount(counts, minlength=11) / 12)


def test_the_two_towns_have_their_own_luck():
    small, large = (
        [len(town.set(hour=hour)["riders"].get_xdata()) for hour in range(1, 30)]
        for town in (lab.town(), lab.town().set(people="1,200 people"))
    )
    assert np.equal(small, large).mean() < 0.4  # independent towns agree in one hour of six


def test_poisson_bars():
    figure = lab.poisson_bars()
    for mean in (1, 4, 9, 16, 25):
        counts, heights = tops(figure.set(mean=mean)["bars"])
        close(heights, poisson.pmf(counts.round(), mean))
        close(figure["spread"].get_xdata()[[1, 4]], mean + poisson.std(mean) * np.array([-1, 1]))


def test_bars_along_the_curve():
    figure = lab.bars_along_the_curve()
    for b, w in [(2.3, 0.03), (3, 0.03), (2.5, 0.046)]:
        x, curve = figure.set(b=b, w=w)["curve"].get_data()
        close(np.log(curve), b + w * x)
        for at in (0, 10, 20, 30):
            ends, counts = figure[f"bars at {at}"].get_xydata()[1::3].T
            close((ends - at) / 40, poisson.pmf(counts, np.exp(b + w * at)))
            assert (
                poisson.pmf(counts, np.exp(b + w * at)).sum() > 0.99
            )  # no likely count is missing
    miss = np.abs(np.exp(2.5 + 0.046 * HEAT) - COUNT)[~OFF].mean()
    assert f"{miss:.1f}" == "12.7" and "by 12.7 riders" in figure.caption
    close(figure["days"].get_xydata(), np.c_[HEAT, COUNT][~OFF])
    assert (COUNT[~OFF] > figure["days"].axes.get_ylim()[1]).sum() == 1  # the caption names one
    assert (len(COUNT), OFF.sum(), (COUNT == 0).sum()) == (364, 115, 2)


def test_cost_of_a_count():
    def surprise(z):
        return -poisson.logpmf(6, np.exp(z))

    figure = lab.cost_of_a_count()
    for z, slope in [(0.7, "−3.99"), (1.8, "0.05"), (2.3, "3.97"), (3, "14.09")]:
        along, tangent = figure.set(score=z)["tangent"].get_data()
        close(tangent, surprise(z) + slope_of(surprise, z) * (along - z))
        close(np.ravel(tops(figure["happened"])), [6, poisson.pmf(6, np.exp(z))])
        close(figure["pointer"].get_xydata()[0], [6, poisson.pmf(6, np.exp(z))])
        assert fixed_text(slope_of(surprise, z)) == slope and slope in figure.caption
        assert figure["pointer"].get_ydata()[1] > tops(figure["bars"])[1][6:].max() + 0.04


def test_the_coin_that_recalls_the_pattern():
    p, totals = bernoulli.pmf([0, 1], expit(2)), 1 + np.exp([2, 2.01])
    close([p.round(4), -np.log(p).round(3)], [[0.1192, 0.8808], [2.127, 0.127]])
    close(totals.round(3), [8.389, 8.463])
    close(np.diff(np.log(totals)).round(4), 0.0088)


def test_your_gradient():
    figure, y = lab.your_gradient(ref.halved(poisson_slope)), COUNT[~OFF]
    for rate in (0.01, 0.04):
        true = ref.descend(WORKING, y, rate, 25, None, (2, -0.5), poisson_slope)
        halved = ref.descend(WORKING, y, rate / 2, 25, None, (2, -0.5), poisson_slope)
        close(figure.set(rate=rate)["true path"].get_xydata(), true)
        close(figure["your path"].get_xydata(), halved)
        surprises = -poisson.logpmf(y, np.exp(true @ WORKING.T)).mean(axis=1)
        close(figure["true curve"].get_ydata(), surprises)


def test_the_rate_must_stay_below_two_over_the_curvature_at_the_star():
    y = COUNT[~OFF]
    fit = best_poisson(WORKING[:, 1:], y)
    best = np.r_[fit.intercept_, fit.coef_]
    hessian = WORKING.T * np.exp(WORKING @ best) @ WORKING / len(y)
    assert (round(y.mean()), round(np.linalg.eigvalsh(hessian).max())) == (30, 43)
    year = ref.with_ones(zscore(HEAT), zscore(1.0 * OFF))
    assert round(np.linalg.eigvalsh(year.T * MEANS @ year / len(year)).max()) == 109
    away = {
        rate: np.abs(ref.descend(WORKING, y, rate, steps, None, (2, -0.5), poisson_slope) - best)
        for rate, steps in [(0.04, 25), (0.05, 500), (0.1, 2)]
    }
    assert away[0.04][-1].max() < 0.01 and away[0.05][-20:].max(axis=1).min() > 0.1
    assert away[0.1][-1].min() > 5


def test_the_open_poisson_loop_finds_scikit_learns_fit():
    close(notebook()["weights"], MODEL.coef_)
    close(notebook()["ratios"].mean(), np.mean((MEANS - COUNT) ** 2 / MEANS))


def test_riders_shows_that_the_effects_multiply():
    X1 = ref.with_ones(HEAT, OFF)
    shared = np.linalg.lstsq(X1, COUNT)[0]
    line = X1 @ shared
    own = [np.linalg.lstsq(X1[rows, :2], COUNT[rows])[0] for rows in (~OFF, OFF)]
    apart = np.where(OFF, X1[:, :2] @ own[1], X1[:, :2] @ own[0])
    fitted = {"line": line[~OFF][::-1], "Poisson": MEANS[~OFF][::-1]}
    panels = lab.riders(HEAT[~OFF][::-1], COUNT[~OFF][::-1], fitted).figure.axes
    words = [("+ 72", "22.3"), ("× 3.5", "18.6"), ("× 3.5", "20.3")]
    for axes, predicted, (gap, miss) in zip(panels, [line, apart, MEANS], words):
        for curve, rows in zip(axes.lines[1:4:2], [~OFF, OFF]):
            close(curve.get_xydata(), np.c_[HEAT, predicted][rows], atol=1e-5)
        said = [label.text for label in axes.findobj(Label)]
        assert said[:3] == [gap, gap, f"average miss {miss}"]
        assert f"{np.abs(predicted - COUNT).mean():.1f}" == miss
    assert [round(w, 1) for _, w in own] == [1.3, 4.6] and own[0][1] < shared[1] < own[1][1]
    assert line.min() < 0
    for ends in (HEAT < 3, HEAT > 31):
        assert np.abs(apart - COUNT)[ends].mean() < np.abs(MEANS - COUNT)[ends].mean()
        assert MEANS[ends].mean() > 1.25 * COUNT[ends].mean()


def test_the_diamonds_show_which_effect_multiplies():
    still = lab.riders(HEAT[~OFF], COUNT[~OFF], dict.fromkeys(["line", "Poisson"], MEANS[~OFF]))
    shown = {line.get_gid(): line.get_xydata() for line in still.figure.axes[2].lines}
    groups = [(HEAT.clip(0, 30) // 5 == k) for k in range(7)]
    for kind, rows in [("working days", ~OFF), ("days off", OFF)]:
        x, real, fitted = ([v[rows & g].mean() for g in groups] for v in (HEAT, COUNT, MEANS))
        close(shown[f"means of {kind}"], np.c_[x, real])
        assert fitted[0] > 2 * real[0] and real[-1] < real[-2] < fitted[-1]
    assert (round(np.interp(x[0], HEAT[OFF], MEANS[OFF])), round(real[0])) == (46, 18)
    close(shown["means of days off"][:, 1] / shown["means of working days"][:, 1], 3.5, atol=0.7)


def test_band_of_days():
    figure = lab.band_of_days()
    made_up = sum(
        len(figure[f"{kind} inside"].get_xdata()) for kind in ("working days", "days off")
    )
    assert made_up / 364 == pytest.approx(0.95, abs=0.02)
    for stretch, share in [(1, "45%"), (3.6, "95%")]:
        figure.set(days="real days", stretch=stretch)
        top = MEANS + 2 * stretch * poisson.std(MEANS)
        inside = np.abs(COUNT - MEANS) <= top - MEANS
        for kind, rows in [("working days", ~OFF), ("days off", OFF)]:
            close(figure[f"{kind} band"].get_xy()[: rows.sum(), 1], top[rows], atol=1e-4)
            close(figure[f"{kind} outside"].get_xydata(), np.c_[HEAT, COUNT][rows & ~inside])
        assert f"{inside.mean():.0%}" == share and share in figure.caption
    assert [f"{inside[rows].mean():.0%}" for rows in (~OFF, OFF)] == ["98%", "87%"]
    assert "98% of the working days, and 87% of the days off" in figure.caption
    assert np.mean(MEANS + 2 * np.sqrt(MEANS) < COUNT) > 0.2


def test_three_scores():
    figure = lab.three_scores()
    for z, adelie in [((1, 0, -1), 0.665), ((1, 0, 2), 0.245), ((2, 1, 0), 0.665)]:
        figure.set(adelie=z[0], chinstrap=z[1], gentoo=z[2])
        close(species_bars(figure, "score"), z)
        close(np.log(species_bars(figure, "amount")), z)
        close(species_bars(figure, "probability"), softmax(z))
        assert round(softmax(z)[0], 3) == adelie


def test_regions():
    figure = lab.regions()
    assert "(0, −1, 1)" in figure.caption and figure.controls["rate"].value == 10
    X1 = ref.with_ones(zscore(PENGUINS.bill_length), zscore(PENGUINS.bill_depth))
    for name, rows in zip(SPECIES, ONE_HOT.T):
        close(figure[f"{name}s"].get_xydata(), X1[rows, 1:])
        assert figure[f"{name}s"].get_zorder() > figure[name].get_zorder()  # no tint colours a bird
    for rate, steps in [(100, 1), (1, 7), (10, 0), (10, 7), (10, 50)]:
        Theta, losses = np.array([[0, 1, 1.2], [0, 1, 0], [0, 0, -1]]), []
        for step in range(steps + 1):
            if step:
                Theta[:, 1:] -= rate * (X1.T @ (softmax(X1 @ Theta, axis=1) - ONE_HOT))[:, 1:] / 333
            losses.append(-log_softmax(X1 @ Theta, axis=1)[ONE_HOT].mean())
        figure.set(rate=rate, step=steps, length=1, depth=-0.5)
        close(figure["curve"].get_ydata(), losses)
        close(figure["whole curve"].get_ydata()[: steps + 1], losses)
        assert (losses[-1] > losses[0]) == (rate == 100) == ("too long" in figure.caption)
        close(species_bars(figure, "probability"), softmax([1, 1, -0.5] @ Theta))
        verdicts = (X1 @ Theta).argmax(axis=1)
        for k, name in enumerate(SPECIES):
            assert (Path(figure[name].get_xy()).contains_points(X1[:, 1:]) == (verdicts == k)).all()
        right = f"{ONE_HOT[range(333), verdicts].mean():.0%}"
        assert right in figure.caption
    assert right == "96%" and (np.diff(losses) < 0).all()
    assert losses[0] - losses[3] > 0.8 * (losses[0] - losses[-1])
    length, depth = np.round(20 * np.linalg.solve(Theta[1:, 1:].T, -Theta[0, 1:])) / 20
    figure.set(length=length, depth=depth)  # the notch nearest to where the regions meet
    close(species_bars(figure, "probability"), 1 / 3, atol=0.06)


def test_each_species_is_one_stroke_that_keeps_its_shape():
    figure = lab.regions()
    svg = figure.frame(figure.key)["svg"]
    shapes = [("round", 0), ("square", 1), ("square", 0)]  # a dot, a diamond and a square
    for name, count, (cap, slant) in zip(SPECIES, ONE_HOT.sum(axis=0), shapes):
        look = f"stroke: {to_hex(figure[f'{name}s'].get_color())};[^>]*linecap: {cap}"
        (path,) = re.findall(f'<path d="([^"]*)"[^>]*{look}', svg)
        ends = np.array(re.findall(r"[\d.]+", path), float).reshape(count, 2, 2)
        across, down = (ends[:, 1] - ends[:, 0]).T
        close(np.abs(down / across), slant)


def test_one_bird_learns():
    figure = lab.one_bird_learns()
    for k, name in enumerate(SPECIES):
        path = [np.array([1.0, 0, -1])]
        for _ in range(8):
            path.append(path[-1] + np.array(nudged(log_softmax, path[-1]))[:, k])
        figure.set(species=name, step=8)
        close(np.transpose([figure[f"{each} path"].get_ydata() for each in SPECIES]), path)
        close(species_bars(figure, "probability"), softmax(path[-1]))
        close(figure["true class ahead"].get_ydata(), np.array(path)[:, k])
        assert vector_text(path[1] - path[0], 3) in figure.set(step=1).caption


def test_the_tables_end_on_the_slopes_of_the_summed_costs():
    X1, Theta = ref.with_ones([-1, 0, 1, 2]), np.array([[0, 1, -1], [0, 1, 2]])

    def costs(nudge):
        return -log_softmax(X1 @ (Theta + nudge.reshape(2, 3)), axis=1)[
            range(4), [0, 1, 1, 2]
        ].sum()

    slopes = nudged(costs, np.zeros(6))
    shown = [words.get_text() for words in lab.tables_to_slopes().figure.axes[1].texts]
    end = shown.index("sums of slopes")
    close([float(x.replace("−", "-")) for x in shown[end - 6 : end]], slopes, atol=0.02)


def test_the_open_softmax_loop_is_the_librarys_and_heads_for_scikit_learns_fit():
    X, Y, train, test, Theta = (notebook()[name] for name in ["X", "Y", "train", "test", "Theta"])
    labels = Y[train].argmax(axis=1)
    close(Theta.T[1:].ravel(), gd.gradient_descent(gd.Softmax(X[train], labels), 1, 2000).theta)
    best = LogisticRegression(C=1e12, tol=1e-10, max_iter=1000).fit(X[train], labels)
    assert ((best.coef_[1:] - best.coef_[0]) / Theta[1:, 1:].T > 1).all()
    surest = softmax(notebook()["X1_test"] @ Theta, axis=1).max(axis=1)
    assert best.predict_proba(X[test]).max(axis=1).mean() > surest.mean()
    assert (best.predict(X[test]) == Y[test].argmax(axis=1)).sum() == 80
    assert [f"{x.mean():.0%}" for x in (notebook()["right"], Y[test, 0])] == ["96%", "43%"]


def test_held_out_birds():
    X, kind, test, Theta, right = (notebook()[x] for x in ["X", "kind", "test", "Theta", "right"])
    axes = lab.held_out_birds(X[test], kind[test], Theta).figure.axes[0]
    close(axes.lines[-1].get_xydata(), X[test][~right])
    for name, region in zip(SPECIES, axes.findobj(Polygon)[::4]):
        inside = Path(region.get_xy()).contains_points(X[test])
        close(inside[kind[test] == name], right[kind[test] == name])


def test_the_birds_leave_the_bicycles_cells_able_to_run_again():
    assert notebook()["X1"].shape == (len(notebook()["y"]), 3)


def test_the_bent_curves_peak_near_26_degrees():
    X = np.c_[HEAT, HEAT**2, OFF]
    fit = best_poisson(X, COUNT)
    assert round(-fit.coef_[0] / (2 * fit.coef_[1])) == 26
    assert f"{np.mean((fit.predict(X) - COUNT) ** 2 / fit.predict(X)):.1f}" == "10.2"
    days = [notebook()[name] for name in ["temperature", "day_off", "y", "bent"]]
    for curve, rows in zip(lab.bent_curves(*days).figure.axes[0].lines[1:4:2], [~OFF, OFF]):
        close(curve.get_ydata(), fit.predict(X)[rows], atol=0.01)


def test_one_line_divides_the_gentoos_from_the_rest():
    depth, mass = lab.gentoos_apart().figure.axes[0].lines[6].get_data()
    close(mass - 0.5 * depth + 3.7, 0)
    u = PENGUINS.body_mass / 1000 - 0.5 * PENGUINS.bill_depth + 3.7
    close(np.sign(u), 2 * ONE_HOT[:, 2] - 1)


def test_the_numerical_answers():
    bias = minimize_scalar(lambda b: -poisson.logpmf([2, 5, 17], np.exp(b)).sum())

    def three_birds(w):
        """Their mean surprise. A Gentoo probability's log-odds move just as its score does."""
        p = expit(logit([0.2, 0.6, 0.4]) + w * np.array([1, 3, -2]))
        return -bernoulli.logpmf([0, 1, 0], p).mean()

    answers = {
        "slope_for_three_birds": f"{slope_of(three_birds, 0):.3f}",
        "spread_of_a_busy_hour": f"{poisson.std(400):.0f}",
        "chance_of_four_goals": f"{poisson.pmf(4, 2):.4f}",
        "best_bias_for_counts": f"{bias.x:.2f}",
        "riders_on_a_wet_day": f"{np.exp(np.log(200) - 0.5):.1f}",
        "softmax_of_four_scores": f"{softmax([0, 0, 0, 2])[-1]:.3f}",
    }
    assert not [name for name, x in answers.items() if not gd.exercise(name).check(x).passed]


@pytest.mark.parametrize(
    "answer", ["e^z_2 / (1 + e^z_1 + e^z_2)", "exp(z2)/(1 + exp(z1) + exp(z2))"]
)
def test_the_slope_of_log_sum_exp_is_the_softmax(answer):
    assert gd.exercise("slope_of_log_sum_exp").check(answer).passed
    z_1, z_2 = sp.symbols("z_1 z_2")
    slope = sp.log(1 + sp.exp(z_1) + sp.exp(z_2)).diff(z_2)
    assert gd.exercise("slope_of_log_sum_exp").check(str(slope)).passed


@pytest.mark.parametrize(
    "answer",
    [
        lambda z: np.exp(z - z.max(1)) / np.exp(z - z.max(1)).sum(1),
        lambda z: softmax(z - z.max(1), axis=1),
        lambda z: np.exp(z - z.max(1)[:, None]) / np.exp(z - z.max(1)[:, None]).sum(1),
    ],
    ids=["both", "max", "sum"],
)
def test_a_missing_keepdims_is_named(answer):
    assert "add `keepdims=True`" in gd.exercise("softmax").check(answer).message


@pytest.mark.parametrize(
    "name, answer, reply",
    [
        ("top_of_a_wider_band", "1900", "900 is the variance"),
        ("slope_of_log_sum_exp", "e^z_2/(e^z_0 + e^z_1 + e^z_2)", "write 1 for `exp(z_0)`"),
        ("slope_of_log_sum_exp", "p2", "write it out"),
        ("softmax", lambda z: np.exp(z - z.max(1)[:, None]), "Those are the amounts"),
        ("softmax_cost", lambda z, y: z.max() + np.log(np.exp(z).sum()) - y @ z, "inside `np.exp`"),
    ],
)
def test_an_answer_one_step_short_is_told_the_step(name, answer, reply):
    assert reply in gd.exercise(name).check(answer).message


@given(
    arrays(float, st.tuples(st.integers(1, 4), st.integers(2, 5)), elements=st.floats(-900, 900))
)
def test_the_solutions_for_classes_are_right_at_any_scores(z):
    close(gd.exercise("softmax").reference(z), softmax(z, axis=1))
    costs = [gd.exercise("softmax_cost").reference(z[0], y) for y in np.eye(z.shape[1])]
    close(costs, -log_softmax(z[0]))


@given(arrays(float, 2, elements=st.floats(-2, 2)))
def test_the_poisson_gradient_is_the_slope_of_the_mean_surprise(theta):
    def loss(at):
        return -poisson.logpmf(COUNT[~OFF], np.exp(WORKING @ at)).mean()

    slopes = nudged(loss, theta, 1e-5)
    close(gd.exercise("poisson_gradient").reference(theta, WORKING, COUNT[~OFF]), slopes, atol=1e-5)
