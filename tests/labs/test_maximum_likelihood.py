"""Lesson 02: its figures recomputed, and the answers to its choices."""

import numpy as np
from scipy import stats

from gdlib.labs import maximum_likelihood
from gdlib.live.marks import in_panel, is_outside
from gdlib.live.numbers import power_text
from tests.labs.reference import HOUSES, PRICE, X, Y, close, parabola

RIGHT_OPTIONS = {
    "many_residuals": "Lopsided, as before",
    "density_above_one": "a probability of about 0.04",
}


def test_many_effects():
    lab = maximum_likelihood.many_effects()
    for k in (1, 5, 40):
        bars = lab.set(effects=k)["histogram"].get_xy()[:144].reshape(-1, 4, 2)
        close(bars[:, 0, 0], np.arange(-4, 5, 0.25))
        share = np.diff(stats.gamma.cdf(k + np.sqrt(k) * np.arange(-4, 5.1, 0.25), k))
        close(bars[:, 1, 1] * 0.25, share, atol=0.015)
        below = int(lab.caption.partition("%")[0][-2:])
        close(below, 100 * stats.gamma.cdf(k, k), atol=1.5)


def test_effects_are_added_one_by_one_and_glide_between():
    lab = maximum_likelihood.many_effects()
    effects = np.random.default_rng(0).exponential(size=(40, 10_000))[:, -8:] - 1
    close(lab["totals"].get_ydata().reshape(8, 5)[:, 1:4], effects[:3].cumsum(axis=0).T)
    ends = lab["totals now"]
    assert lab.controls["effects"].film and lab.frame([3.5])["caption"].startswith("With 4 effects")
    close(ends.get_data(), [[3.5] * 8, effects[:3].sum(axis=0) + effects[3] / 2])


def test_bells():
    lab = maximum_likelihood.bells()
    for theta, sigma in [(86, 350), (100, 250), (76, 800)]:
        thetas, curve = lab.set(theta=theta, sigma=sigma)["minus log"].get_data()
        each = stats.norm.pdf(Y, theta * X, sigma)
        close(curve, [-stats.norm.logpdf(Y, t * X, sigma).sum() for t in thetas])
        close(lab["bars"].get_xdata()[1::3], X + 5800 * each)
        close(lab["likelihood"].get_ydata(), np.exp(curve.min() - curve))
        close(lab["loss now"].get_xydata(), [[theta, parabola(theta)]])
        close(lab["drag theta"].get_xydata(), [[82, 82 * theta]])
        for k, x in enumerate(X):
            across, up = lab[f"bell {k}"].get_xy()[1:-2].T
            close(across, x + 5800 * stats.norm.pdf(up, theta * x, sigma))
        assert (
            f"L = {power_text(each.prod(), 2)}, and −ln L = {-np.log(each).sum():.1f}"
            in lab.caption
        )
        factors = lab.caption.partition(": ")[2].partition(".\n")[0].split(" × ")
        for factor, density in zip(factors, each, strict=True):
            assert factor == (f"{density:.5f}" if density >= 1e-4 else power_text(density, 2))
        assert thetas[curve.argmin()] == 91


def test_the_scores_stay_in_view_at_the_worst_lines():
    lab = maximum_likelihood.bells()
    for theta in (76, 106):
        lab.set(theta=theta, sigma=250)
        for name in ("likelihood now", "minus log now", "loss now", "line"):
            assert not is_outside(in_panel(lab[name])).any()


def test_residual_histograms_show_every_house():
    noise = PRICE - np.polyval(np.polyfit(HOUSES.area, PRICE, 1), HOUSES.area.to_numpy())
    (axes,) = maximum_likelihood.residual_histograms({"prices": noise}).figure.axes
    close(axes.patches[0].get_xy()[1::4, 1].sum() * 0.25, 1)
    scores = stats.zscore(noise)
    close(axes.lines[1].get_xdata(), scores[scores > 4])
    assert axes.get_xlim()[1] > scores.max()


def test_a_bell_that_is_too_wide_for_the_view_is_marked():
    lab = maximum_likelihood.bells()
    assert "Off the edge" not in lab.caption
    assert "Off the edge (▲): a bell's tail" in lab.set(theta=100, sigma=650).caption
