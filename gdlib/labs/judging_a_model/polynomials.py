"""The days off on which lesson 14 overfits: their polynomials, and the panel that shows one."""

from __future__ import annotations

from functools import cache

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from gdlib.data import load_bikes
from gdlib.inputs import Array
from gdlib.live import moving, style
from gdlib.live.labels import blank

TRAINING: style.Style = {"color": style.INK, "marker": "o", "markersize": 5.5}
VALIDATION: style.Style = {"color": style.GREEN, "marker": "s", "markersize": 4.5}
LOOKS = {"training": TRAINING, "validation": VALIDATION}
STRENGTH = "strength s (log scale)"
DAYS, TEST_DAYS = np.arange(60), np.arange(60, 115)  # rows of `days_off`
HIGHEST_DEGREE = 12


@cache
def days_off() -> tuple[Array, Array]:
    """The temperature and the riders on the 115 days off, shuffled as in the lesson."""
    bikes = load_bikes()
    off = np.flatnonzero(bikes["working_day"] == 0)
    rows = np.random.default_rng(1).permutation(off)
    return bikes["temperature"][rows], bikes["riders"][rows]


class Polynomial:
    """Penalised least squares on these rows of `days_off`, which also set each power's scale."""

    def __init__(self, rows: Array, degree: int, strengths: ArrayLike) -> None:
        """One model is fitted for each strength, and each result has a row for each."""
        temperature, riders = (column[rows] for column in days_off())
        self.exponents = np.arange(1, degree + 1)
        raw = self._powers(temperature)
        self.means, self.spreads = raw.mean(axis=0), raw.std(axis=0)
        self.bias = riders.mean()  # since the features are centred
        # High powers are nearly alike, so the normal equation would lose digits. The SVD does not.
        U, sizes, Vt = np.linalg.svd((raw - self.means) / self.spreads, full_matrices=False)
        factors = sizes / (sizes**2 + len(rows) * np.reshape(strengths, (-1, 1)))
        self.weights = (factors * (U.T @ (riders - self.bias))) @ Vt

    def _powers(self, temperature: Array) -> Array:
        return ((temperature[:, None] - 15) / 20) ** self.exponents

    def predict(self, temperature: Array) -> Array:
        return (
            self.bias + self.weights @ ((self._powers(temperature) - self.means) / self.spreads).T
        )

    def losses(self, rows: Array) -> Array:
        """Half the mean squared residual on these rows, with no penalty."""
        temperature, riders = (column[rows] for column in days_off())
        return ((self.predict(temperature) - riders) ** 2).mean(axis=1) / 2


def riders_panel(axes: Axes, title: str) -> None:
    axes.set(xlim=(-7, 37), ylim=(-60, 340), title=title)
    axes.set(xlabel="temperature (°C)", ylabel="riders")


class DaysAndCurve:
    """The training days, the validation days, and a model's curve through them."""

    TEMPERATURES = np.linspace(-6, 36, 169)

    def __init__(self, axes: Axes, title: str) -> None:
        riders_panel(axes, title)
        self.training = moving(axes, "training days", **TRAINING, linestyle="", zorder=4)
        self.validation = moving(axes, "validation days", **VALIDATION, linestyle="", zorder=3)
        self.curve = moving(axes, "curve", "the curve", **style.MODEL)
        for (name, look), up in zip(LOOKS.items(), [295, 265]):
            blank(axes, f"{name} key", 0, up, "right", color=look["color"]).text = f"{name} days"

    def show(self, training: Array, validation: Array, predictions: Array) -> None:
        self.training.set_data(*(column[training] for column in days_off()))
        self.validation.set_data(*(column[validation] for column in days_off()))
        self.curve.set_data(self.TEMPERATURES, predictions)
