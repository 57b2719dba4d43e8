"""What the figures of lesson 12 share."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from gdlib.data import load_bikes
from gdlib.inputs import Array
from gdlib.live import style

TEMPERATURE, RIDERS = "temperature (°C)", "riders in the hour"
SPECIES = {"Adelie": style.LABEL_0, "Chinstrap": style.LABEL_1, "Gentoo": style.LABEL_2}
COLOURS = {name: look["color"] for name, look in SPECIES.items()}


def bike_days() -> tuple[Array, Array, Array]:
    """Each day's temperature, whether it was a day off, and its riders, from the coldest day up."""
    bikes = load_bikes()
    order = np.argsort(bikes["temperature"], kind="stable")
    return bikes["temperature"][order], bikes["working_day"][order] == 0, bikes["riders"][order]


def log_factorials(counts: Array) -> Array:
    return np.array([math.lgamma(count + 1) for count in counts])


def poisson(counts: Array, mean: float) -> Array:
    """The probability of each count. It goes by logarithms, since y! soon overflows."""
    return np.exp(counts * np.log(mean) - mean - log_factorials(counts))


def bars(places: ArrayLike, heights: ArrayLike, width: float = 0.8) -> Array:
    """The outline of a row of bars as one polygon, with four corners to a bar."""
    across = np.reshape(places, (-1, 1)) + np.array([-1, -1, 1, 1]) * width / 2
    return np.column_stack([across.ravel(), np.outer(np.asarray(heights), [0, 1, 1, 0]).ravel()])
