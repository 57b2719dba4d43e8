"""Correct digits of the worst coefficient, against the same data solved in 60-digit arithmetic."""

import warnings
from collections.abc import Iterator
from functools import partial
from typing import Any

import mpmath
import numpy as np
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor

import gdlib as gd
from benchmarks import table
from gdlib.inputs import Array


def problems() -> Iterator[tuple[str, str, Array, Array]]:
    houses, penguins, bikes = gd.load_houses(), gd.load_penguins(), gd.load_bikes()

    def columns(data: dict[str, Array], *names: str) -> Array:
        return np.column_stack([data[name] for name in names])

    rng = np.random.default_rng(0)
    x = rng.uniform(-9, -3, 120)
    powers = x[:, None] ** np.arange(1, 11)
    wave = np.sin(x)
    yield "houses", "gaussian", columns(houses, "area", "bedrooms", "year_built"), houses["price"]
    yield "degree 10", "gaussian", powers, wave + rng.normal(0, 0.01, 120)
    yield (
        "penguins",
        "bernoulli",
        columns(penguins, "bill_depth", "body_mass"),
        penguins["sex"] == "male",
    )
    yield "degree 6", "bernoulli", powers[:, :6], wave + rng.logistic(size=120) > 0
    yield (
        "bikes",
        "poisson",
        columns(bikes, "temperature", "humidity", "working_day"),
        bikes["riders"],
    )
    yield "degree 6", "poisson", powers[:, :6], rng.poisson(np.exp(2 + wave))
    species = np.unique(penguins["species"], return_inverse=True)[1]
    yield "penguins", "softmax", columns(penguins, "bill_length", "bill_depth"), species
    yield (
        "degree 4",
        "softmax",
        powers[:, :4],
        (np.outer(wave, [0, 1, -1]) + rng.gumbel(size=(120, 3))).argmax(1),
    )


def exact(family: str, X: Array, y: Array, near: Array) -> Array:
    """Newton's method in mpmath, from a start that need only be near."""
    with mpmath.workdps(60):
        big, exp = np.vectorize(mpmath.mpf, "O"), np.vectorize(mpmath.exp, "O")
        X1, theta, k = big(np.c_[np.ones(len(X)), X]), big(near), len(near)
        Y = 1 * (y[:, None] == np.arange(1, k + 1)) if family == "softmax" else 1.0 * y[:, None]
        for _ in range(4):
            z = X1 @ theta.T
            mean = z if family == "gaussian" else exp(z)
            if family in ("bernoulli", "softmax"):
                mean = mean / (1 + mean.sum(axis=1, keepdims=True))
                c = mean[:, :, None] * (np.eye(k) - mean[:, None, :])
            else:
                c = (mean if family == "poisson" else z * 0 + 1)[:, :, None]
            H = np.block([[(X1.T * c[:, a, b]) @ X1 for b in range(k)] for a in range(k)])
            step = mpmath.lu_solve(H.tolist(), ((mean - Y).T @ X1).ravel().tolist())
            theta = theta - np.reshape(step.tolist(), theta.shape)
        return theta.astype(float)


def ours(family: str, X: Array, y: Array) -> Array:
    return gd.fit(X, y, family).theta


def scikit_learn(family: str, X: Array, y: Array) -> Array:
    """At its defaults, except that the penalty is off, so that the problem is the same."""
    makers: dict[str, Any] = {"gaussian": LinearRegression(), "poisson": PoissonRegressor(alpha=0)}
    model = makers.get(family, LogisticRegression(C=np.inf)).fit(X, y)
    theta = np.c_[np.atleast_1d(model.intercept_), np.atleast_2d(model.coef_)]
    return theta[1:] - theta[0] if family == "softmax" else theta


def statsmodels(family: str, X: Array, y: Array) -> Array:
    counts = partial(sm.GLM, family=sm.families.Poisson())
    kind = {"gaussian": sm.OLS, "bernoulli": sm.Logit, "poisson": counts, "softmax": sm.MNLogit}
    options = {"disp": False} if family in ("bernoulli", "softmax") else {}
    return np.atleast_2d(kind[family](y * 1.0, sm.add_constant(X)).fit(**options).params.T)


def digits(family: str, X: Array, y: Array) -> list[float]:
    """For gdlib, scikit-learn and statsmodels."""
    with warnings.catch_warnings(action="ignore"):
        answers = [solve(family, X, y) for solve in (ours, scikit_learn, statsmodels)]
    truth = exact(family, X, y, answers[0])
    errors = [np.nan_to_num(np.abs(answer / truth - 1), nan=1).max() for answer in answers]
    return [float(-np.log10(np.clip(error, 1e-15, 1))) + 0 for error in errors]


def main() -> None:
    rows = ([f, name, *(f"{d:.1f}" for d in digits(f, X, y))] for name, f, X, y in problems())
    table(["Family", "Data", "gd.fit", "scikit-learn", "statsmodels"], rows)
