"""Lesson 02: its figures and the numbers in its prose recomputed, and the answers to its choices."""

import re
from fractions import Fraction

import numpy as np
from pytest import approx
from scipy import optimize, signal, stats

from gdlib.labs import maximum_likelihood as lab
from gdlib.live.labels import Label
from gdlib.live.marks import in_panel, is_outside
from tests.labs.reference import HOUSES, PRICE, X, Y, close, parabola, with_ones

RIGHT_OPTIONS = {
    "which_crate_makes_a_bell": "and add nothing",
    "size_of_a_power_of_e": f"{np.exp(-0.5):.2f}",
    "flats_by_the_motorway": "Multiplying the densities",
    "two_sizes_of_noise": "nine times",
    "many_residuals": "Lopsided, as before",
    "density_above_one": "a probability of about 0.04",
}
AREA = HOUSES.area.to_numpy()


def words(figure):
    return [label.text for label in figure.figure.findobj(Label)]


def noise_of(x, y):
    return y - np.polyval(np.polyfit(x, y, 1), x)


def bars_of(polygon):
    """The left edge and the height of each bar."""
    corners = polygon.get_xy()
    return corners[: len(corners) // 4 * 4].reshape(-1, 4, 2)[:, 1].T


def shows_the_bells(figure, theta, sigma=350):
    close(figure["drag theta"].get_xydata(), [[82, 82 * theta]])
    for k, (x, y) in enumerate(zip(X, Y)):
        normal = stats.norm(theta * x, sigma)
        across, up = figure[f"bell {k}"].get_xy()[1:-2].T
        close(across, x + 5800 * normal.pdf(up))
        close(figure[f"bar {k}"].get_xydata(), [[x, y], [x + 5800 * normal.pdf(y), y]])


def test_believable_prices():
    figure = lab.believable_prices()
    shows_the_bells(figure, 80)
    assert words(figure)[-3:] == ["very surprising", "unusual", "ordinary"]
    shows_the_bells(figure.set(theta=91), 91)
    assert words(figure)[-3:] == ["ordinary"] * 3
    assert "450 above, 40 above and 370 below" in figure.caption
    thetas = np.arange(76, 106.5, 0.5)
    ordinary = [t for t in thetas if words(figure.set(theta=t))[-3:] == ["ordinary"] * 3]
    assert ordinary == list(np.arange(90, 93.5, 0.5))


def test_many_effects():
    figure, edges = lab.many_effects(), np.arange(-4, 5.1, 0.25)
    assert figure.caption.startswith("With 1 effect for")
    for k in (1, 5, 40):
        lefts, shares = bars_of(figure.set(effects=k)["histogram"])
        exact = np.diff(stats.gamma.cdf(k + np.sqrt(k) * edges, k))
        close(lefts, edges[:-1])
        close(shares, exact, atol=0.012)
        assert f"standard deviation of {np.sqrt(k):.1f}" in figure.caption
        assert figure["a bell"].get_visible() == (k > 1)


def test_every_kind_of_effect_reaches_the_same_bell():
    figure, normal = lab.many_effects(), np.diff(stats.norm.cdf(np.arange(-4, 5.1, 0.25)))

    def shares(kind, effects):
        return bars_of(figure.set(kind=kind, effects=effects)["histogram"])[1]

    for kind in ("lopsided", "flat", "two humps"):
        assert np.minimum(shares(kind, 1), normal).sum() < 0.85
        assert np.minimum(shares(kind, 40), normal).sum() > 0.94
    for effects in (1, 2, 3):
        humps = signal.find_peaks(shares("two humps", effects), prominence=0.005)[0]
        assert len(humps) == effects + 1
    assert abs(shares("flat", 5) - normal).sum() < abs(shares("lopsided", 5) - normal).sum()


def test_effects_are_added_one_by_one_and_glide_between():
    figure = lab.many_effects().set(effects=3)
    effects = np.random.default_rng(0).exponential(size=(40, 10_000))[:, -8:] - 1
    close(figure["totals"].get_ydata().reshape(8, 5)[:, 1:4], effects[:3].cumsum(axis=0).T)
    ends = figure["totals now"]
    assert figure.frame([3.5, 0])["caption"].startswith("With 4 effects")
    close(ends.get_data(), [[3.5] * 8, effects[:3].sum(axis=0) + effects[3] / 2])


def test_shares_and_densities():
    figure = lab.shares_and_densities()
    assert "19.1% of the buses" in figure.caption and "0.191 / 0.5 ≈ 0.38" in figure.caption
    for width in (1, 0.5, 0.25, 0.125):
        lefts, shares = bars_of(figure.set(width=width)["shares"])
        close(shares, stats.norm.cdf(lefts + width) - stats.norm.cdf(lefts))
        close(bars_of(figure["densities"])[1], shares / width)
        close(bars_of(figure["one of the shares"]), [[0], [stats.norm.cdf(width) - 0.5]])
    close(shares / width, stats.norm.pdf(lefts + width / 2), atol=0.001)


def test_area_under_the_bell():
    figure = lab.area_under_the_bell()
    assert "0.5 × (0.387 + 0.301) ≈ 0.34" in figure.caption
    for start, end, sigma, percent in [
        (0, 1, 1, 34),
        (0, 2, 1, 48),
        (-1, 1, 1, 68),
        (2, -2, 1, 95),
        (-2, 2, 2, 68),
        (-6, 6, 0.5, 100),
        (-6, 6, 2, 100),
    ]:
        figure.set(start=start, end=end, sigma=sigma)
        normal, lefts = stats.norm(0, sigma), np.arange(min(start, end), max(start, end), 0.5)
        tops = figure["rectangles"].get_xy()[2::4][: len(lefts)]
        close(tops, np.column_stack([lefts, normal.pdf(lefts + 0.25)]))
        close(figure["bell"].get_ydata(), normal.pdf(figure["bell"].get_xdata()))
        assert round(100 * abs(normal.cdf(end) - normal.cdf(start))) == percent
        assert figure.caption.endswith(f"a probability of {percent}%.")
    assert "probability 0" in figure.set(start=1, end=1).caption


def test_bent_coin():
    figure, tosses = lab.bent_coin(), np.array([1, 1, 0, 1, 1])
    assert figure.caption.endswith("0.5 × 0.5 × 0.5 × 0.5 × 0.5 = 0.03125.")
    assert not len(figure["best"].get_xdata())
    for theta in (0.35, 0.8, 1):
        thetas, curve = figure.set(theta=theta)["likelihood"].get_data()
        close(thetas[-1], theta)
        close(curve, stats.bernoulli.pmf(tosses, thetas[:, None]).prod(axis=1))
        heights = [figure[f"toss {k}"].get_ydata()[1] for k in range(5)]
        close(heights, stats.bernoulli.pmf(tosses, theta))
    close(figure["best"].get_xydata(), [[0.8, 0.08192]])


def test_the_coins_caption_says_equals_only_of_an_exact_product():
    figure = lab.bent_coin()
    for hundredths in range(101):
        theta = Fraction(hundredths, 100)
        sign, shown = figure.set(theta=float(theta)).caption.removesuffix(".").split()[-2:]
        assert sign == ("=" if Fraction(shown) == theta**4 * (1 - theta) else "≈")


def test_powers_of_e():
    assert words(lab.powers_of_e()) == ["0.05", "0.14", "0.37", "1.00", "2.72", "0.325"]


def test_building_the_bell():
    figure = lab.building_the_bell()
    assert all(number in figure.caption for number in ["is −1.125,", "0.325", "5.013", "0.0648"])
    for noise, sigma in [(-1.5, 1), (4, 3)]:
        figure.set(noise=noise, sigma=sigma)
        normal = stats.norm(0, sigma)
        for suffix in ("", " now"):
            at, density = figure["density" + suffix].get_data()
            close(density, normal.pdf(at))
            close(figure["shape" + suffix].get_ydata(), normal.pdf(at) / normal.pdf(0))
            close(figure["exponent" + suffix].get_ydata(), normal.logpdf(at) - normal.logpdf(0))
        close(at, [noise])
        assert f"middle curve is {1 / normal.pdf(0):.3f}" in figure.caption
        assert f"area {1 / normal.pdf(0):.3f}" in words(figure)


def test_square_or_no_square():
    (axes,) = lab.square_or_no_square().figure.axes
    (lefts, heights), misfits = bars_of(axes.patches[0]), []
    for line, shape in zip(axes.lines, [stats.norm(), stats.laplace(scale=0.5**0.5)]):
        close(line.get_ydata(), shape.pdf(line.get_xdata()))
        misfits.append(abs(heights - shape.pdf(lefts + 0.125)).sum())
    assert misfits[0] < misfits[1] / 3


def test_house_likelihood():
    figure = lab.house_likelihood()
    assert not len(figure["best"].get_xdata())
    assert figure.caption.startswith("At θ = 90, L = 0.0004109 × 0.001094 × 0.0007894 ≈ 3.55")
    at_90 = figure["likelihood now"].get_ydata()[0]
    shows_the_bells(figure.set(theta=100), 100)
    thetas, curve = figure["likelihood"].get_data()
    close(curve, [1e10 * stats.norm.pdf(Y, theta * X, 350).prod() for theta in thetas])
    close(figure["best"].get_xdata(), [90.9])
    assert curve[-1] < at_90 / 30 and round(at_90, 2) == 3.55


def test_logarithm():
    figure = lab.logarithm()
    for a, c in [(1.5, 2), (2, 0.5), (0.6, 0.3), (1.5, 1)]:
        figure.set(a=a, c=c)
        for name, number in [("a", a), ("c", c), ("a × c", a * c)]:
            across, up = figure[name].get_xydata()[1]
            close([across, np.e**up], [number, number])
            close(np.diff(figure[f"ln {name}"].get_ydata()), [up])
        close(figure["ln c"].get_ydata(), [figure[k].get_ydata()[1] for k in ("ln a", "ln a × c")])


def test_the_caption_says_when_the_rounded_logarithms_do_not_add_up():
    figure = lab.logarithm()
    for c in np.arange(3, 23) / 10:
        caption = figure.set(a=1.5, c=c).caption.replace("−", "-")
        first, second, both = map(Fraction, re.findall(r"= (-?\d\.\d\d)", caption))
        gap = Fraction("0.01") if "wrong by 0.01" in caption else 0
        assert abs(first + second - both) == gap


def test_minus_ln_of_the_bell():
    figure = lab.minus_ln_of_the_bell()
    r, curve = figure.figure.axes[1].lines[0].get_data()
    close(curve, -stats.norm.logpdf(r))
    assert words(figure)[-4:] == ["0.92", "1.42", "2.92", "5.42"]


def test_bells():
    figure = lab.bells()
    for theta, sigma in [(86, 350), (100, 300), (81, 600)]:
        thetas, curve = figure.set(theta=theta, sigma=sigma)["minus log"].get_data()
        shows_the_bells(figure, theta, sigma)
        exact = np.array([-stats.norm.logpdf(Y, t * X, sigma).sum() for t in thetas])
        close(curve, exact - exact.min())
        close(figure["likelihood"].get_ydata(), np.exp(curve.min() - curve))
        close(figure["loss now"].get_xydata(), [[theta, parabola(theta)]], atol=5)
        minus_log = -stats.norm.logpdf(Y, theta * X, sigma).sum()
        rise = minus_log + stats.norm.logpdf(Y, 1000 / 11 * X, sigma).sum()
        assert f"−ln L = {minus_log:.1f} ({rise:.1f} above its lowest)" in figure.caption
        assert f"J = {parabola(theta):,.0f}" in figure.caption
        for name in ("likelihood", "minus log", "loss"):
            close(figure[f"{name} best"].get_xdata(), [90.9])


def test_the_scores_stay_in_view_at_the_worst_lines():
    figure = lab.bells()
    for theta in (81, 101):
        figure.set(theta=theta, sigma=300)
        for name in ("likelihood now", "minus log now", "loss now", "line"):
            assert not is_outside(in_panel(figure[name])).any()


def test_the_widest_bells_stay_in_view():
    figure = lab.bells()
    for theta in (81, 101):
        heights = figure.set(theta=theta, sigma=600)["bells"].get_ydata()
        low, high = figure["bells"].axes.get_ylim()
        assert low < np.nanmin(heights) and np.nanmax(heights) < high


def test_two_zero_slopes():
    figure, x, y = lab.two_zero_slopes(), np.arange(4), np.array([2, 5, 4, 9])
    for b, w in [(0, 1), (5, 0), (2, 2)]:
        across, up = figure.set(b=b, w=w)["line"].get_data()
        close(up, b + w * across)
        close(figure["residuals"].get_ydata().reshape(4, 3)[:, :2].T, [y, b + w * x])
        said = re.findall(r"∂J/∂. = (\S+\d)", figure.caption.replace("−", "-"))
        close(said, [b + 1.5 * w - 5, 1.5 * b + 3.5 * w - 10])
    close(np.polyfit(x, y, 1), [2, 2])
    for_b, for_w = (k.get_xydata() for k in figure.figure.axes[1].lines if len(k.get_xdata()) == 41)
    close(for_b @ [1, 1.5], 5)
    close(for_w @ [1.5, 3.5], 10)


def test_the_most_likely_weight_is_the_same_for_any_sigma():
    w, b = np.polyfit(AREA / 100, PRICE, 1)
    guesses = np.arange(250, 350)
    for sigma in (100, 300, 1000):
        densities = stats.norm.pdf(PRICE, b + np.outer(guesses, AREA / 100), sigma)
        assert densities.min() > 0
        scores = -np.log(densities).sum(axis=1)
        assert guesses[np.argmin(scores)] == round(w) == 298
    assert stats.norm.pdf(PRICE, b + 298 * AREA / 100, 50).min() == 0


def test_the_bar_that_is_too_short_to_see():
    assert round(stats.norm.pdf(Y[2], 100 * X[2], 350), 6) == 0.000019


def test_choosing_sigma():
    figure, r = lab.choosing_sigma(), 1000 / 11 * X - Y
    sigmas, curve = figure.figure.axes[0].lines[0].get_data()
    close(curve, -stats.norm.logpdf(r[:, None], 0, sigmas).sum(axis=0))
    close(r.round(1), [-454.5, -45.5, 363.6])
    assert round((r.round(1) ** 2).mean(), -2) == 113_600
    assert "σ = 337" in words(figure) and round(stats.norm.fit(r, floc=0)[1]) == 337


def test_residual_histograms_show_every_house():
    noise = noise_of(AREA, PRICE)
    (axes,) = lab.residual_histograms({"prices": noise}).figure.axes
    close(bars_of(axes.patches[0])[1].sum() * 0.25, 1)
    scores = stats.zscore(noise)
    close(axes.lines[1].get_xdata(), scores[scores > 4])
    assert axes.get_xlim()[1] > scores.max()
    assert 1 / stats.norm.sf(4) == approx(30_000, rel=0.06)


def test_the_spread_grows_with_area_for_prices_but_not_for_their_logarithms():
    noises = {"prices": noise_of(AREA, PRICE), "logs": noise_of(np.log(AREA), np.log(PRICE))}
    figure, (low, high) = lab.residuals_by_area(AREA, noises), np.quantile(AREA, [0.25, 0.75])
    ends = [noise[rows].std() for noise in noises.values() for rows in (low >= AREA, high < AREA)]
    assert words(figure) == [f"σ = {spread:.3g}" for spread in ends]
    smallest = noises["prices"][low >= AREA]
    band = [line.get_ydata()[0] for line in figure.figure.axes[0].lines[1:]]
    close(band, smallest.mean() + smallest.std() * np.array([-1, 1]))
    assert words(figure)[:2] == ["σ = 137", "σ = 435"] and ends[3] == approx(ends[2], rel=0.1)


def test_laplace_and_bell():
    left, right = lab.laplace_and_bell().figure.axes
    for k, shape in enumerate([stats.norm(), stats.laplace(scale=0.5**0.5)]):
        r, density = left.lines[k].get_data()
        close(shape.std(), 1)
        assert f"{shape.pdf(4):.2g}" == ["0.00013", "0.0025"][k]
        close(density, shape.pdf(r))
        close(right.lines[k].get_ydata(), -shape.logpdf(r))


def test_outlier():
    figure, weights = lab.outlier(), {}
    for price in (100, 440, 800, 1200):
        x, y = figure.set(price=price)["houses"].get_data()
        assert y[-1] == price
        ends, squared = figure["squared"].get_data()
        close(squared, np.polyval(np.polyfit(x, y, 1), ends))
        absolute = np.polyfit(*figure["absolute"].get_data(), 1)
        least = optimize.linprog(
            [0, 0] + [1] * 18,
            A_eq=np.hstack([with_ones(x), np.eye(9), -np.eye(9)]),
            b_eq=y,
            bounds=[(None, None)] * 2 + [(0, None)] * 18,
        )
        close(np.abs(np.polyval(absolute, x) - y).sum(), least.fun)
        weights[price] = np.polyfit(x, y, 1)[0], absolute[0]
    assert weights[1200][0] == approx(2 * weights[440][0], rel=0.05)
    assert weights[1200][1] == approx(weights[440][1]) == weights[800][1]
