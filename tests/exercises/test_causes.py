"""Slips in a learner's Python, each typed into a notebook that has variables of its own."""

import gc
import re
import sys
import threading
import time

import numpy as np
import pytest

import gdlib as gd
from gdlib.exercises import Write, running, write

GRADIENT = "X1.T @ (X1 @ theta - y) / len(y)"
MOMENTUM = "def f(theta, X1, y, a, beta, steps):\n v = 0\n for _ in range(steps):\n  g = %s\n"
MOMENTUM = MOMENTUM % GRADIENT + "  %s\n return theta"
LOOP = "def f(theta, X1, y):\n total = 0\n for i in %s:\n  %s\n return total / 2 / len(y)"
SQUARE = "(X1[i] @ theta - y[i])**2"


def check(name, code):
    notebook = {"np": np, "areas": np.array([50.0, 60, 70]), "m": 4, "alpha": 0.1, "HALF": 0.5}
    notebook["loss"] = gd.SquaredError([1, 2, 3], [2, 3, 5])
    exec(code, notebook)
    before = dict(notebook)
    verdict = gd.exercise(name).check(notebook["f"])
    assert all(notebook[key] is value for key, value in before.items())
    return verdict


@pytest.mark.parametrize(
    "name, code, said",
    [
        ("mse_gradient", f"f = lambda X1, y, theta: {GRADIENT}", "order must be `theta, X1, y`"),
        (
            "mse_gradient",
            "f = lambda X, w, t: X.T @ (X @ w - t) / len(t)",
            "`theta` and `X1` changed",
        ),
        (
            "mse_loss",
            "f = lambda theta, X1, y: ((theta @ X1 - y) ** 2).mean() / 2",
            "places inside",
        ),
        ("scale_test", "f = lambda a, b: (a - b.mean(0)) / b.std(0)", "changed places"),
        ("mse_gradient", "f = lambda theta, y: y", "these parameters: `theta, X1, y`"),
        ("predict_prices", "f = lambda rate, a: rate * areas", "`areas`, a global"),
        ("predict_prices", "f = lambda rate, a: rate * areas", "own parameters: `rate, a`"),
        ("predict_prices", "g = lambda: areas\nf = lambda r, a: r * g()", "`areas`, a global"),
        ("mse_gradient", "f = lambda theta, X1, y: loss.gradient(theta)", "`loss`, a global"),
        ("mse_loss", "f = lambda t, X, y: HALF * sum((X @ t - y)**2) / m", "`m`, a global"),
        ("mse_loss", "f = lambda t, X, y: HALF * sum((X @ t - y)**2) / m", "Use `len(y)`"),
        ("predict_prices", "f = lambda rate, a: alpha * a", "Use `rate`"),
        ("mse_loss", LOOP % ("range(len(y))", f"return {SQUARE}"), "`return` inside the loop"),
        ("mse_loss", LOOP % ("range(len(y))", f"total = {SQUARE}"), "`+=`"),
        ("mse_loss", LOOP % ("range(1, len(y))", f"total += {SQUARE}"), "first sample is left"),
        ("predict_prices", "def f(r, a):\n for x in a:\n  return r * x", "`return` inside"),
        (
            "average_miss",
            "def f(g, p):\n for i in [0, 1]:\n  return abs(g - p)[i] / 3",
            "`return` ins",
        ),
        ("momentum_descent", MOMENTUM % "return theta - a * g", "`return` inside the loop"),
        (
            "momentum_descent",
            MOMENTUM % "v = beta*v + g; theta = theta - a*(g + beta*v)",
            "Nesterov",
        ),
        (
            "momentum_descent",
            MOMENTUM % "v = v + beta*g; theta = theta - a*v",
            "β multiplies the g",
        ),
        ("momentum_descent", MOMENTUM % "v = beta*v + a*g; theta = theta - a*v", "applied twice"),
        (
            "adam_direction",
            "f = lambda v, s, t: v*(1 - .9**t) / (s*(1 - .999**t))**.5",
            "multiplied",
        ),
        ("adam_direction", "f = lambda v, s, t: v/(1 - .9**2) / (s/(1 - .999**2))**.5", "β²"),
        ("mse_gradient", f"f = lambda theta, X1, y: ({GRADIENT}, 1.0)", "several things"),
        ("average_miss", "f = lambda g, p: abs(g - p).mean", "add brackets"),
        ("average_miss", "def f(g, p):\n r = g - p\n return ...", "still returns `...`"),
        ("softmax", "f = lambda z: (e := np.exp(z - z[:, :1])) / e.sum(1)[:, None]", "overflow"),
    ],
)
def test_the_cause_is_named(name, code, said):
    verdict = check(name, code)
    assert verdict.status == "Not yet" and said in verdict.message


@pytest.mark.parametrize(
    "code",
    [
        "f = lambda t, X, y: HALF * np.mean((X @ t - y)**4)",
        "def f(t, X, y):\n print(areas, m)\n return np.mean((X @ t - y)**4)",
    ],
)
def test_an_innocent_global_is_not_blamed(code):
    assert check("mse_loss", code).message.startswith("With `theta = [0.5, -1]")


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "while True:\n  print(z)",
        "while True:\n  try:\n   z = np.abs(z)\n  except:\n   pass",
        "while len(z) == 2: pass\n return np.exp(-np.logaddexp(0, -z))",  # only in an edge case
    ],
)
def test_an_endless_loop_is_stopped_on_any_thread_and_cannot_flood_the_page(
    body, monkeypatch, capsys
):
    monkeypatch.setattr(write, "SECONDS", 0.2)
    thread = threading.Thread(target=check, args=("sigmoid", f"def f(z):\n {body}"), daemon=True)
    thread.start()
    thread.join(60)
    assert "never ends" in gd.exercise("sigmoid").verdict.message
    assert len(capsys.readouterr().out.splitlines()) <= 13


def test_a_slow_import_is_no_endless_loop(tmp_path, monkeypatch):
    for k in range(8):
        (tmp_path / f"slow{k}.py").write_text("import time\ntime.sleep(0.2)", encoding="utf-8")
        monkeypatch.delitem(sys.modules, f"slow{k}", raising=False)
    monkeypatch.syspath_prepend(tmp_path)
    assert running.run(lambda: len([__import__(f"slow{k}") for k in range(8)]), (), 1).value == 8


def test_a_print_is_shown_for_the_first_test_only(capsys):
    assert check("predict_prices", "def f(r, a):\n print(a.shape)\n return r * a").passed
    assert capsys.readouterr().out == "(3,)\n"


@pytest.mark.parametrize(
    "name, code",
    [
        ("minus_log_likelihood", "f = lambda r, s: r"),
        ("sigmoid", "def f(z):\n raise ValueError('no\\n' * 9999)"),
        ("sigmoid", "f = lambda z: 'text\\n' * 9999"),
        ("sigmoid", "f = lambda z: np.ones((99, 99))"),
        ("sigmoid", "f = lambda z: np.ones(0)"),
        ("sigmoid", "f = lambda z: f(z)"),
        (
            "minus_log_likelihood",
            "f = lambda r, s: -np.log(np.prod(np.exp(-r**2/2/s**2) / s / np.sqrt(2*np.pi)))",
        ),
    ],
)
def test_a_verdict_is_a_few_lines(name, code):
    verdict = check(name, code)
    assert verdict.status == "Not yet" and len(verdict.message) < 330
    assert verdict.message.count("\n") < 3


@pytest.mark.parametrize(
    "rate",
    [
        lambda y, p, threshold: (y == 0 & p >= threshold).sum() / (y == 0).sum(),
        lambda y, p, threshold: (y == 0 & (p >= threshold) == 1).sum() / (y == 0).sum(),
        lambda y, p, threshold: (y == 0 and p >= threshold).sum() / (y == 0).sum(),
    ],
)
def test_two_comparisons_joined_wrongly_are_shown_their_brackets(rate):
    assert "`(a == 1) & (b" in gd.exercise("false_alarm_rate").check(rate).message


def test_a_different_choice_at_a_kink_is_not_blamed_on_integers():
    def relu_slope(u):
        return 1.0 * (u > 0)

    task = Write(relu_slope, "The slope?", cases=[(np.array([-2.0, 0.3, 1.5]),)])
    verdict = task.check(lambda u: 1.0 * (u >= 0))
    assert verdict.passed and "integer" not in verdict.message


def test_the_time_limit_is_not_swallowed_by_the_garbage_collector():
    class SlowToGo:
        def __del__(self):
            for _ in range(waits[0]):
                time.sleep(0.001)

    def long_loop():
        litter = SlowToGo()
        litter.itself = litter
        del litter
        kept, end = [], time.monotonic() + 1
        while time.monotonic() < end:
            kept.append([])  # enough of these start a collection

    waits = [200]
    gc.collect()
    error = running.run(long_loop, (), 0.1).error
    waits[0] = 0
    assert isinstance(error, running.OutOfTime)


def share_of_zeros(y, p):
    return (p * (y == 0)).sum() / (y == 0).sum()


@pytest.mark.parametrize(
    "wrong, ignored",
    [
        (lambda y, p: p.sum() / (y == 0).sum(), []),  # the order of y does not matter, but y does
        (lambda y, p: np.argmin(p) + y.sum() / 7, []),  # nor does the scale of p
        (lambda y, p: abs(p).max(), ["y"]),
        (lambda y, p: y.mean() + 0.01, ["p"]),
    ],
)
def test_a_parameter_is_said_to_be_ignored_only_if_it_is(wrong, ignored):
    cases = [(np.array([0, 1, 0, 0, 1]), np.array([0.1, 0.8, 0.45, 0.3, 0.6]))]
    said = str(Write(share_of_zeros, "?", cases=cases).judge(wrong).message)
    assert re.findall(r"Changing `(\w+)` makes no difference", said) == ignored


def test_a_clash_of_shapes_lists_the_arrays_inside_lists():
    said = check("back_through_many_layers", "def f(G, W, A): return W[0] @ G").message
    assert re.search(r"weights\[0\] \(\d+, \d+\)", said)


def test_no_zero_is_shown_with_a_minus_sign():
    said = check("relu_hidden_slopes", "def f(U, r, w): return -0.0 * abs(U)").message
    assert "gives `[[0, 0" in said


def test_of_a_large_array_one_wrong_entry_is_shown():
    def doubled(table):
        return 2 * table

    task = Write(doubled, "Double it.", [(np.arange(15.0).reshape(5, 3) + 0.25,)])
    message = task.check(lambda table: np.minimum(2 * table, 14)).message
    assert "it gives `14` at `[2, 1]`, but should give `14.5`" in message


@pytest.mark.parametrize(
    "gradient, sign, blamed",
    [("...", "-", True), ("X1.T @ (X1 @ theta - y)", "-", True), ("...", "+", False)],
)
def test_a_fault_in_an_earlier_answer_is_traced_to_it(gradient, sign, blamed):
    notebook = {}
    exec(
        f"def mse_gradient(theta, X1, y):\n    return {gradient}\n"
        "def batch_descent(theta, X1, y, learning_rate, steps):\n    for _ in range(steps):\n"
        f"        theta = theta {sign} learning_rate * mse_gradient(theta, X1, y)\n    return theta",
        notebook,
    )
    verdict = gd.exercise("batch_descent").check(notebook["batch_descent"])
    assert not verdict.passed and ("in your `mse_gradient`" in verdict.message) == blamed


def test_a_logarithm_written_as_on_paper_is_given_its_python_name():
    verdict = gd.exercise("sigmoid").check(lambda z: np.ln(z))
    assert "`np.log`" in verdict.message


def test_data_that_the_solution_also_reads_is_not_called_stray():
    notebook = {"rows": np.array([1.0, 2, 4])}
    exec("def total(k):\n    return (k * rows**2).sum()", notebook)
    task = Write(notebook["total"], "Add up k times the squares of `rows`.", [(2,), (3,)])
    exec("def total(k):\n    return (k * rows).sum()", notebook)
    assert "gives `14`, but should give `42`" in task.check(notebook["total"]).message
