"""Lesson 15: its figures, its open code and its numbers recomputed, and the answers to its choices."""

import re
from functools import cache
from itertools import product

import numpy as np
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.path import Path
from scipy.optimize import linprog
from scipy.special import expit

import gdlib as gd
from gdlib.labs import backpropagation as lab
from gdlib.labs.backpropagation import exercises
from gdlib.labs.backpropagation.figures.depth import RACERS
from gdlib.labs.backpropagation.networks import Network, NetworkLoss, four_fields, signal_map
from gdlib.live.labels import Label
from tests.labs.notebooks import prose
from tests.labs.reference import PENGUINS, close, nudged, with_ones
from tools.catalogue import LESSONS, cells

RIGHT_OPTIONS = {
    "weights_for_a_tunnel": "z = 3 - 6a_1",
    "shape_of_hidden_slopes": "(8, 3)",
    "which_start_lets_neurons_differ": "$w$ is random",
    "read_a_failed_check": "left out",
    "what_backpropagation_does": "finds the gradient",
}
LESSON = LESSONS[15]
SIGNAL, CLOUDS = signal_map(), four_fields()
PLAIN = {"sigmoid": expit, "ReLU": lambda u: u * (u > 0)}


def scores(theta, X, widths, activation="sigmoid", nudge=(None, 0)):
    """A plain forward pass. `nudge` is a hidden layer's number, and what to add to its scores."""
    for k, width in enumerate([*widths, 1]):
        count = (X.shape[1] + 1) * width
        U = with_ones(*X.T) @ theta[:count].reshape(-1, width)
        U = U + nudge[1] if k == nudge[0] else U
        theta, X = theta[count:], PLAIN[activation](U)
    return U[:, 0]


def costs(z, y):
    return np.logaddexp(0, (1 - 2 * y) * z)


def random_start(widths, seed=0, spread=1):
    return Network(*SIGNAL, widths).random_start(seed, spread)


def descend(data, theta, rate=3, steps=300, frozen=False):
    """The path of a network with one hidden layer, by sums over indices."""
    X1, y, path, K = with_ones(*data[0].T), data[1], [theta], len(theta) // 4
    for _ in range(steps):
        V, b, w = path[-1][: 3 * K].reshape(3, K), path[-1][3 * K], path[-1][-K:]
        U = X1 @ V
        r = (expit(b + expit(U) @ w) - y) / len(y)
        for_V = np.einsum("i,k,ik,ij->jk", r, w, expit(U) * expit(-U), X1) * (not frozen)
        path.append(path[-1] - rate * np.r_[for_V.ravel(), r.sum(), r @ expit(U)])
    return np.array(path)


def right(theta, data):
    return ((scores(theta, data[0], [len(theta) // 4]) >= 0) == data[1]).sum()


def points_of(line):
    points = line.get_xydata()
    return points[~np.isnan(points).any(axis=1)]


def is_the_boundary(line, theta, widths, activation="sigmoid"):
    """Is the score zero within a short distance of each of the line's points?"""
    points = points_of(line)
    around = [points + step for step in 0.04 * np.array([[1, 0], [-1, 0], [0, 1], [0, -1]])]
    z = np.array([scores(theta, near, widths, activation) for near in around])
    return len(points) > 10 and (z.min(axis=0) * z.max(axis=0) < 0).mean() > 0.95


def words(figure):
    return {k.line.get_gid(): k.text for k in figure.figure.findobj(Label) if k.line.get_gid()}


@cache
def notebook():
    """The names that the lesson's open cells define: on the main path, and after Going deeper."""
    names = {"np": np, "gd": gd, "NetworkLoss": NetworkLoss}
    for cell in cells(LESSON):
        if cell.source.startswith("values = []"):
            main = dict(names)
        if not cell.metadata.get("jupyter") and "gd.exercise" not in cell.source:
            exec(cell.source, names)
    return main, names


@given(
    st.lists(st.integers(1, 4), min_size=1, max_size=3),
    st.sampled_from([*PLAIN]),
    st.integers(0, 999),
)
def test_any_networks_gradient_matches_nudges(widths, activation, seed):
    X, y = SIGNAL[0][::9], SIGNAL[1][::9]
    network = Network(X, y, widths, activation)
    theta = np.random.default_rng(seed).normal(size=network.size)

    def loss(theta):
        return costs(scores(theta, X, widths, activation), y).mean()

    close(network(theta), loss(theta))
    close(network.gradient(theta), nudged(loss, theta), 1e-6)


@given(st.integers(1, 7), st.integers(1, 4), st.integers(1, 5), st.integers(0, 999))
def test_the_notebooks_passes_and_the_solutions_match_nudges(m, n, K, seed):
    rng, names = np.random.default_rng(seed), notebook()[0]
    X, y = rng.normal(1, 1, (m, n)), rng.integers(2, size=m)
    X1, theta = with_ones(*X.T), rng.normal(size=(n + 2) * K + 1)
    loss = NetworkLoss(names["forward"], names["backward"], X1, y)
    V, b, w = loss.unpack(theta)
    close(loss.pack(V, b, w), theta)
    close(loss(theta), costs(scores(theta, X, [K]), y).mean())
    close(loss.gradient(theta), nudged(loss, theta))
    close(np.mean([loss.gradient(theta, [i]) for i in range(m)], axis=0), nudged(loss, theta))
    p = exercises.network_probabilities(V, b, w, X1)
    close(p, expit(scores(theta, X, [K])))
    for_V = exercises.hidden_layer_gradient(X1, expit(X1 @ V), p, w, y)
    close(for_V.ravel(), nudged(loss, theta)[: V.size])
    r = expit(scores(theta, X, [K], "ReLU")) - y
    wanted = nudged(lambda e: costs(scores(theta, X, [K], "ReLU", (0, e)), y), np.zeros(K))
    close(exercises.relu_hidden_slopes(X1 @ V, r, w).T, wanted)


@pytest.mark.parametrize("X, y", [SIGNAL, CLOUDS])
def test_no_line_separates_the_made_up_data(X, y):
    margins = (1 - 2 * y)[:, None] * with_ones(*X.T)
    assert linprog(np.zeros(3), margins, -np.ones(len(y)), bounds=(None, None)).status == 2


def test_bending_boundary():
    figure = lab.bending_boundary()
    for neurons, rate, step in [(6, 3, 21), (3, 3, 300), (2, 3, 300), (1, 3, 300), (8, 1, 150)]:
        figure.set(neurons=neurons, rate=rate, step=step)
        path = descend(SIGNAL, random_start([neurons]), rate, step)
        losses = [costs(scores(theta, SIGNAL[0], [neurons]), SIGNAL[1]).mean() for theta in path]
        close(figure["curve"].get_ydata(), losses)
        assert is_the_boundary(figure["network boundary"], path[-1], [neurons])
        assert f"with {right(path[-1], SIGNAL)} of" in figure.caption
        assert f"has {4 * neurons + 1} parameters" in figure.caption
        reaches_the_edge = np.abs(points_of(figure["network boundary"])).max() > 2.999
        assert reaches_the_edge == (neurons < 3)
    tinted = Path(points_of_area(figure["network +0.0"])).contains_points(SIGNAL[0])
    assert (tinted == (scores(path[-1], SIGNAL[0], [8]) > 0)).all()
    assert "too long" in figure.set(neurons=6, rate=30, step=300).caption
    assert figure.set(rate=0.3)["curve"].get_ydata()[-1] > 0.4


def points_of_area(area):
    return area.get_xy()[~np.isnan(area.get_xy()).any(axis=1)]


@pytest.mark.parametrize("seed", range(5))
def test_three_hidden_neurons_are_enough_and_two_are_not(seed):
    two, three = (right(descend(SIGNAL, random_start([K], seed))[-1], SIGNAL) for K in (2, 3))
    assert two < 90 and three == 100


def test_two_sigmoids():
    figure = lab.two_sigmoids()
    assert "labels 5 of" in figure.caption
    x, a = figure.set(first=3, second=7, w2=-6)["a₂"].get_data()
    z = -3 + 6 * expit(-6 + 2 * x) - 6 * expit(-14 + 2 * x)
    close(a, expit(-14 + 2 * x))
    close(figure["z"].get_ydata(), z)
    close(figure["p"].get_ydata(), expit(z))
    assert "labels 10 of" in figure.caption
    in_the_table = np.interp([1, 5, 9], x, z)
    close(in_the_table.round(1), [-2.9, 2.8, -2.9])
    close(expit(in_the_table).round(2), [0.05, 0.94, 0.05])


def test_hidden_lines():
    figure, theta = lab.hidden_lines(), descend(SIGNAL, random_start([3]))[-1]
    assert theta[9].round(1) == 4.7 and (np.abs(theta[10:] + 8.8) < 0.2).all()
    for east, north, on in [(0, 0, 0), (1.5, 1.8, 1), (-2.5, 0, 1), (0.5, -2.5, 1)]:
        figure.set(east=east, north=north)
        a = expit([1, east, north] @ theta[:9].reshape(3, 3))
        z = theta[9] + a @ theta[10:]
        close(figure["place 1"].get_xydata(), [[east, north]])
        assert [words(figure)[f"a {k}"][-4:] for k in range(3)] == [f"{x:.2f}" for x in a]
        assert f"p = {expit(z):.2f}" in figure.caption
        assert a.round().sum() == on and round(z) == (-4 if on else 5)


@cache
def tiny_network():
    """By sympy: each box's value, and the slope of the cost in it."""
    given = {"x": 2, "c₁": -0.8, "v₁": 1.5, "c₂": -6.1, "v₂": 2.5, "b": -1.3, "w₁": 3, "w₂": -4}
    nudge = {name: sp.Dummy() for name in [*given, "u₁", "u₂", "a₁", "a₂", "z", "C"]}
    box = {name: value + nudge[name] for name, value in given.items()}
    for k in "₁₂":
        box[f"u{k}"] = box[f"c{k}"] + box[f"v{k}"] * box["x"] + nudge[f"u{k}"]
        box[f"a{k}"] = 1 / (1 + sp.exp(-box[f"u{k}"])) + nudge[f"a{k}"]
    box["z"] = box["b"] + box["w₁"] * box["a₁"] + box["w₂"] * box["a₂"] + nudge["z"]
    box["p"] = 1 / (1 + sp.exp(-box["z"]))
    box["C"] = -sp.log(box["p"]) + nudge["C"]
    still = dict.fromkeys(nudge.values(), 0)
    values = {name: float(value.subs(still)) for name, value in box.items()}
    return values, {name: float(box["C"].diff(h).subs(still)) for name, h in nudge.items()}


def last_number(text):
    return float(text.split()[-1].replace("−", "-"))


def lights_up(figure, name):
    """Is the gold tint on the box that holds this name's words?"""
    (label,) = (k for k in figure.figure.findobj(Label) if k.line.get_gid() == name)
    middle = figure["at work"].get_xy()[:4].mean(axis=0)
    return np.allclose(middle, label.line.get_xydata()[0], atol=[0.01, 0.3])


def test_forward_pass():
    figure, values = lab.forward_pass(), tiny_network()[0]
    for step, name in enumerate(["u₁", "u₂", "a₁", "a₂", "z", "p", "C"], 1):
        assert words(figure)[name].endswith("?")
        assert lights_up(figure.set(step=step), name)
        assert last_number(words(figure)[name]) == round(values[name], 2)


def test_backward_pass():
    figure, slopes = lab.backward_pass(), tiny_network()[1]
    assert lights_up(figure, "z") and not words(figure)["v₂"]
    assert "which is 0.6 − 1 = −0.4." in figure.caption
    assert lights_up(figure.set(step=12), "v₂") and not words(figure)["x"]
    filled = lab.backward_pass(opening_step=12)
    assert words(filled) == words(figure)
    assert figure.alt.endswith("as far as z.") and filled.alt.endswith("as far as v₂.")
    shown = words(figure.set(step=14))
    assert {k: last_number(shown[k]) for k in slopes} == {k: round(x, 2) for k, x in slopes.items()}
    assert figure.caption.endswith("−0.16 + 0.75 = 0.59.") and round(slopes["v₁"], 3) == -0.216


def test_a_product_in_the_backward_pass_has_an_equals_sign_just_when_it_is_exact():
    figure, signs = lab.backward_pass(), set()
    for step in range(1, 15):
        caption = figure.set(step=step).caption.replace("−", "-")
        a, b, sign, c = re.search(r": (\S+) × \(?([-.\d]+)\)? (.) (-?[.\d]*\d)", caption).groups()
        assert (sign == "=") == (sp.Rational(a) * sp.Rational(b) == sp.Rational(c)), caption
        signs.add(sign)
    assert signs == {"=", "≈"}


def test_the_tables_of_slopes_match_nudges():
    theta, X, y = np.array([-0.8, -6.1, 1.5, 2.5, -1.3, 3, -4]), np.c_[1:4], np.array([0, 1, 0])
    G = nudged(lambda e: costs(scores(theta, X, [2], nudge=(0, e)), y), np.zeros(2))
    for_V = nudged(lambda theta: costs(scores(theta, X, [2]), y).mean(), theta)[:4]
    close(scores(theta, X, [2]).round(1), [0.6, 0.4, -1.6])
    close(expit(scores(theta, X, [2])).round(2), [0.65, 0.6, 0.17])
    for still, wanted in [(lab.hidden_slopes(), np.ravel(G, "F")), (lab.hidden_gradient(), for_V)]:
        cells_drawn = still.figure.axes[0].texts[-3 - len(wanted) : -3]
        close([last_number(text.get_text()) for text in cells_drawn], np.round(wanted, 2))


def test_your_network():
    starts = [np.random.default_rng(seed).normal(size=17) for seed in range(9)]
    trained, frozen = (
        [right(descend(CLOUDS, start, frozen=k)[-1], CLOUDS) for start in starts] for k in (0, 1)
    )
    assert set(trained) == {80} and np.median(frozen) <= frozen[0] < 80  # the seed shown is fair
    start, solution = starts[0], exercises.hidden_layer_gradient
    figure = lab.your_network()
    assert is_the_boundary(figure["true boundary"], descend(CLOUDS, start)[-1], [4])
    assert is_the_boundary(figure["your boundary"], descend(CLOUDS, start, frozen=True)[-1], [4])
    assert "agree" in lab.your_network(solution).caption
    assert "has left" in lab.your_network(lambda *given: solution(*given) / 2).caption


@pytest.mark.parametrize(
    "function, said",
    [
        (lambda X1, A, p, w, y: A, "shape (80, 4)"),
        (lambda X1, A, p, w, y: None, "no numbers"),
        (lambda X1, A, p, w, y: X1 @ A, "ValueError"),
        (lambda X1, A, p, w, y: np.nan * X1.T @ A, "not numbers"),
    ],
)
def test_a_function_that_cannot_train_is_explained(function, said):
    figure = lab.your_network(function)
    assert figure.caption.startswith("⚠") and said in figure.caption and not figure.error


def test_equal_start():
    figure = lab.equal_start().set(step=1000)
    for name, start in [("random weights", random_start([3], 6)), ("zeros", np.zeros(13))]:
        path = descend(SIGNAL, start, steps=1000)
        V = path[::10, :9].reshape(-1, 3, 3)
        for k in range(3):
            close(figure[f"{name} weight {k}"].get_ydata(), V[:, 2, k], 1e-5)
            close(with_ones(*figure[f"{name} line {k}"].get_data()) @ V[-1, :, k], 0, 1e-4)
    close(V - V[:, :, :1], 0)
    close(path[1], [0] * 9 + [-0.3] + [-0.15] * 3)
    assert np.abs(V[:40]).max() < 1 < np.abs(V[50]).max()
    assert "zeros: 57 of 100" in figure.caption and "weights: 100 of 100" in figure.caption


def test_which_starts_let_neurons_differ():
    V, w = np.random.default_rng(0).normal(size=(2, 3))
    starts = [np.r_[np.zeros(10), w], np.full(13, 0.5), np.r_[V.repeat(3), 0, 1, 1, 1]]
    ends = [descend(SIGNAL, start, 1, 100)[-1, :9].reshape(3, 3) for start in starts]
    assert [np.ptp(end, axis=1).max() > 1e-9 for end in ends] == [True, False, False]


def test_seeds_matter_less_with_spare_neurons():
    titles = [axes.get_title("left") for axes in lab.four_seeds().figure.axes]
    narrow, wide = (
        [right(descend(CLOUDS, random_start([K], seed))[-1], CLOUDS) for seed in range(10)]
        for K in (2, 8)
    )
    assert [int(title.split()[2]) for title in titles] == narrow[:4] + wide[:4]
    assert narrow[:4] == [80, 54, 80, 77] and set(wide) == {80}
    end = descend(CLOUDS, random_start([2], 1), steps=10_000)[-1]
    assert costs(scores(end, CLOUDS[0], [2]), CLOUDS[1]).mean().round(2) == 0.35


def held_out_right(features, shuffle):
    """Held-out penguins right: by logistic regression, one hidden neuron, and the notebook's eight."""
    raw, male = PENGUINS[features].to_numpy(), (PENGUINS.sex == "male").to_numpy() * 1.0
    train, test = np.split(np.random.default_rng(shuffle).permutation(333), [250])
    X = (raw - raw[train].mean(axis=0)) / raw[train].std(axis=0)
    starts = random_start([1]), notebook()[0]["start"]
    thetas = (descend((X[train], male[train]), start, 2, 2000)[-1] for start in starts)
    line = gd.newton(gd.CrossEntropy(X[train], male[train])).theta
    straight = ((with_ones(*X[test].T) @ line >= 0) == male[test]).sum()
    return straight, *(right(theta, (X[test], male[test])) for theta in thetas)


def test_the_penguins():
    names = notebook()[0]
    assert ((names["z"] >= 0) == names["labels"][names["test"]]).sum() == 66
    close(names["line"], gd.newton(names["logistic"]).theta, 1e-6)
    assert len(names["gaps"]) == 33 and max(names["gaps"]) < 1e-9
    lengths, sizes = (
        np.array([held_out_right(features, shuffle) for shuffle in range(10)])
        for features in (["bill_length", "flipper_length"], ["bill_depth", "body_mass"])
    )
    assert [*lengths[0]] == [41, 59, 66]
    assert lengths.mean(axis=0) == pytest.approx([48, 60, 65], abs=0.5)
    assert abs((sizes[:, 2] - sizes[:, 0]).mean()) < 1


def test_the_penguins_three_boundaries():
    names = notebook()[0]
    X, male, train, line = (names[name] for name in ["X", "labels", "train", "line"])
    small = descend((X[train], male[train]), random_start([1]), 2, 2000)[-1]
    models = [(line, [], 41), (small, [1], 59), (names["run"].theta, [8], 66)]
    figure = lab.penguin_boundaries(X, male, names["test"], line, names["run"].theta).figure
    for axes, (theta, widths, count) in zip(figure.axes, models, strict=True):
        (boundary,) = axes.findobj(lambda artist: str(artist.get_gid()).endswith("boundary"))
        assert is_the_boundary(boundary, theta, widths)
        assert f"{count} held-out" in axes.get_title("left")
    p = expit(scores(small, X, [1]))[PENGUINS.species == "Adelie"]
    assert p.max() < 0.5 and p.min().round(1) == np.median(p).round(1) == 0.4


@given(st.lists(st.integers(1, 4), min_size=2, max_size=4), st.integers(0, 999))
def test_the_way_back_through_many_layers_matches_nudges(widths, seed):
    X, y = SIGNAL[0][::9], SIGNAL[1][::9]
    network = Network(X, y, widths)
    theta = network.random_start(seed)
    first, *_, last = (
        nudged(lambda e, k=k: costs(scores(theta, X, widths, nudge=(k, e)), y), np.zeros(width))
        for k, width in enumerate(widths)
    )
    weights = [layer[1:] for layer in network.layers(theta)[-2:0:-1]]
    activations = network.forward(theta, X)[0][-2:0:-1]
    close(
        exercises.back_through_many_layers(np.transpose(last), weights, activations).T, first, 1e-6
    )


def test_the_step_between_hidden_layers_matches_nudges():
    (line,) = re.findall(r"G_earlier = (.*)", prose(LESSON))
    (X, y), theta = SIGNAL, np.random.default_rng(0).normal(size=30)
    earlier, later = (
        nudged(lambda e, k=k: costs(scores(theta, X, [3, 4], nudge=(k, e)), y), np.zeros(width))
        for k, width in enumerate([3, 4])
    )
    A, W = expit(with_ones(*X.T) @ theta[:9].reshape(3, 3)), theta[13:25].reshape(3, 4)
    close(eval(line, {"G_later": np.transpose(later), "W": W, "A": A}).T, earlier, 1e-6)
    drawn = {label.text for label in lab.between_layers().figure.findobj(Label)}
    assert {"the routes add up to 0.4", "g = 0.064"} < drawn


def test_routes_with_random_signs_add_up_by_a_square_root():
    four, nine = (np.sum([*product([1, -1], repeat=routes)], axis=1) for routes in (4, 9))
    assert [*np.bincount(np.abs(four))] == [6, 0, 8, 0, 2]
    assert [np.mean(four**2), np.mean(nine**2)] == [4, 9]


def test_slope_by_layer():
    figure, (X, y) = lab.slope_by_layer(True).set(depth=3, spread=0.5), SIGNAL
    theta = random_start([18] * 3, 0, 0.5)
    for name in PLAIN:
        G = [
            nudged(lambda e: costs(scores(theta, X, [18] * 3, name, (k, e)), y), np.zeros(18))  # noqa: B023
            for k in range(3)
        ]
        close(10 ** figure[name].get_ydata(), np.sqrt(np.mean(np.square(G), axis=(1, 2))))
    (axes,) = figure.figure.axes
    ticks = {tick.get_text(): tick.get_position()[1] for tick in axes.get_yticklabels()}
    assert [ticks[text] for text in ("10⁻⁶", "1", "10⁴")] == [-6, 0, 4]
    assert "Off the edge" not in figure.set(depth=10, spread=1).caption
    assert "Off the edge" in figure.set(spread=0.1).caption
    assert np.nanmin(figure["sigmoid arrows"].get_ydata()) > axes.get_ylim()[0]


@pytest.mark.parametrize("seed", range(5))
def test_relus_activations_change_too_so_all_its_weights_share_one_fate(seed):
    def typical(tables):
        return np.array([np.sqrt(np.mean(table**2)) for table in tables])

    def weights_slopes(network, spread):
        gradient = network.gradient(network.random_start(seed, spread))
        return typical(layer[1:] for layer in network.layers(gradient))

    relu, sigmoid = (Network(*SIGNAL, [18] * 10, name) for name in ("ReLU", "sigmoid"))
    for spread in (0.1, 1):
        _, first, *_, last = typical(relu.forward(relu.random_start(seed, spread), relu.X)[0])
        assert (last / first) ** (1 / 9) == pytest.approx(3 * spread, rel=0.25)
    assert weights_slopes(relu, 0.1).max() < 1e-6 and weights_slopes(relu, 1).min() > 50
    first, *_, last, _ = weights_slopes(sigmoid, 0.33)
    assert first < last / 10_000  # with sigmoids, it is the early layers that starve


def test_the_sizes_quoted_for_ten_layers():
    relu, sigmoid = (Network(*SIGNAL, [18] * 10, name) for name in ("ReLU", "sigmoid"))
    inputs, slopes = relu.backward(relu.random_start(0, 1))
    sizes = [np.sqrt(np.mean(tables[k] ** 2)) for k in (0, 9) for tables in (slopes, inputs)]
    assert [float(f"{size:.2g}") for size in sizes] == [5100, 1.2, 0.42, 1100]
    layers = relu.layers(relu.gradient(relu.random_start(0, 1)))
    assert [np.sqrt(np.mean(layers[k][1:] ** 2)).round(-1) for k in (0, 9)] == [740, 250]
    assert "about 0.67" in lab.slope_by_layer().set(depth=10, spread=1).caption
    small, large = (
        np.abs(np.array(sigmoid.forward(sigmoid.random_start(0, spread), sigmoid.X)[0][1:]) - 0.5)
        for spread in (0.33, 2)
    )
    assert small.max() < 0.45 < np.median(large)  # none saturated, and then over half


@pytest.mark.parametrize(
    "name, spread, factor, low, high",
    [
        ("sigmoid", 0.33, "0.31", 1 / 45_000, 1 / 35_000),
        ("sigmoid", 2, "0.96", 0.5, 1),
        ("sigmoid", 4, "1.34", 10, 20),
        ("ReLU", 0.1, "0.28", 0, 1e-4),
        ("ReLU", 0.33, "0.92", 0.4, 1),
        ("ReLU", 1, "2.84", 1e4, 2e4),
    ],
)
def test_each_layers_factor_is_as_quoted_and_no_luck(name, spread, factor, low, high):
    figure = lab.slope_by_layer(name == "ReLU").set(depth=10, spread=spread)
    sizes, network = 10 ** figure[name].get_ydata(), Network(*SIGNAL, [18] * 10, name)
    assert low < sizes[0] / sizes[-1] < high
    assert re.search(f"{name}: .* about {factor}", figure.caption, re.I)
    for seed in range(1, 5):
        first, *_, last, _ = map(
            np.linalg.norm, network.backward(network.random_start(seed, spread))[1]
        )
        assert (first / last) ** (1 / 9) == pytest.approx(float(factor), rel=0.12)


def test_deep_race():
    figure, widths = lab.deep_race().set(step=60), [18] * 8
    network = Network(*SIGNAL, widths, "ReLU")
    theta = random_start(widths, 2, 0.33)
    for _ in range(60):
        theta = theta - 0.3 * network.gradient(theta)
    assert is_the_boundary(figure["ReLU 0.33 boundary"], theta, widths, "ReLU")
    assert figure["ReLU 0.33 loss"].get_ydata()[-1] == pytest.approx(network(theta))
    assert figure["ReLU 1 loss"].get_ydata()[0] > 1000
    counts = [re.findall(r"\d+", figure.set(step=step).caption)[2:] for step in range(0, 301, 3)]
    all_right = np.array(counts) == "100"
    assert [*all_right[all_right.any(axis=1)][0]] == [False, False, True, False]
    assert counts[0][:2] == ["40", "40"]  # at first, no boundary means "signal" everywhere
    assert counts[-1][:3] == ["60", "100", "100"]
    for step in range(18, 301, 3):
        assert not len(points_of(figure.set(step=step)["sigmoid 0.33 boundary"]))
    ragged, smooth = (len(points_of(figure[f"ReLU {k} boundary"])) for k in (1, 0.33))
    assert ragged > 2 * smooth
    with pytest.warns(UserWarning, match="diverged"):
        gd.gradient_descent(network, 0.3, 300, start=random_start(widths, 2))


def test_steady_relu_beats_the_steady_sigmoid_and_exploding_relu():
    def steps_to_stay(name, spread, rate, seed):
        network = Network(*SIGNAL, [18] * 8, name)
        run = gd.gradient_descent(network, rate, 300, start=network.random_start(seed, spread))
        return np.flatnonzero(run.losses >= 0.1)[-1] + 1

    sigmoid, relu, exploding = (
        np.median([steps_to_stay(*racer, seed) for seed in range(5)]) for racer in RACERS[1:]
    )
    assert round(sigmoid / relu) == 4 and exploding > 3 * relu, (sigmoid, relu, exploding)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:The run")
@pytest.mark.parametrize(
    "racer, learned, steps, share",
    [*zip(RACERS, [0, 5, 5, 4], [None, (90, 170), (20, 40), (40, 110)], [None, 1, 1, 0.92])],
)
def test_each_deep_network_races_at_its_best_rate(racer, learned, steps, share):
    name, spread, best = racer
    network, new = Network(*SIGNAL, [18] * 8, name), Network(*signal_map(2000, 1), [18] * 8, name)

    def steps_to_stay(rate, seed):
        run = gd.gradient_descent(network, rate, 300, start=network.random_start(seed, spread))
        last_above = np.flatnonzero(~(run.losses < 0.1))[-1]
        return np.inf if last_above == run.steps else last_above + 1, new.right(run.theta) / 2000

    rates = [float(f"{first}e{power}") for power in range(-4, 2) for first in (1, 3)]
    results = {rate: np.array([steps_to_stay(rate, seed) for seed in range(5)]) for rate in rates}
    medians = {rate: np.median(result[:, 0]) for rate, result in results.items()}
    assert medians[best] == min(medians.values()), medians
    finished = {rate: result[np.isfinite(result[:, 0])] for rate, result in results.items()}
    assert len(finished[best]) == learned
    assert max(map(len, finished.values())) == (5 if learned else 0)
    if learned == 4:
        safer = [rate for rate in rates if len(finished[rate]) == 5]
        assert any(rate < best and medians[rate] > medians[best] for rate in safer)
    if learned:
        taken, shares = finished[best].T
        assert (taken.min(), taken.max()) == pytest.approx(steps, abs=10)
        assert shares.mean() == pytest.approx(share, abs=0.01 if share < 1 else 0.002)


def test_the_tape_finds_the_slopes_of_the_graph():
    names, wanted = notebook()[1], tiny_network()[1]
    for name in ["x", "c₁", "v₁", "c₂", "v₂", "b", "w₁", "w₂"]:
        place = names[name.translate(str.maketrans("₁₂", "12"))]
        close(names["slopes"][place], wanted[name])


def test_the_tapes_examples_print_the_same_however_often_they_are_run(capsys):
    sources = [cell.source for cell in cells(LESSON) if not cell.metadata.get("jupyter")]
    (first,) = (k for k, source in enumerate(sources) if source.startswith("values = []"))
    names, printed = {"np": np}, {}
    for k in [0, 1, 1, 2, 3, 3, 2, 1, 2, 3]:
        exec(sources[first + k], names)
        out = capsys.readouterr().out
        assert printed.setdefault(k, out) == out
    assert printed[1].count("box") == 4


@given(st.floats(0.5, 3), st.floats(0.5, 3))
def test_the_tape_adds_routes_and_can_learn_to_divide(top, bottom):
    tape = notebook()[1]
    i, j = tape["number"](top), tape["number"](bottom)
    quotient = tape["box"](
        top / bottom, [*zip([i, j], exercises.division_stage_slopes(top, bottom))]
    )
    last = tape["add"](tape["multiply"](quotient, quotient), tape["log"](tape["multiply"](i, j)))
    wanted = nudged(lambda t: (t[0] / t[1]) ** 2 + np.log(t[0] * t[1]), np.array([top, bottom]))
    close(tape["slopes_of"](last)[[i, j]], wanted, 1e-6)
