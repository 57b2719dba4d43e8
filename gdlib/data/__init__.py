"""The course's data sets. CREDITS.md, beside this file, gives their sources and licences."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gdlib import inputs
from gdlib.inputs import Array

Columns = dict[str, NDArray[Any]]


def load_houses() -> Columns:
    """1,081 house sales in King County, USA, from 2014 and 2015.

    Columns: area (m²), bedrooms, bathrooms, year_built, price (thousands of dollars).
    """
    return _load("houses.csv")


def load_penguins() -> Columns:
    """333 penguins of the Palmer Archipelago, Antarctica.

    Columns: species (Adelie, Chinstrap, Gentoo), island, bill_length, bill_depth and
    flipper_length (mm), body_mass (g), sex (female, male).
    """
    return _load("penguins.csv")


def load_bikes() -> Columns:
    """Bicycle hires in Washington, DC, in the hour from noon on each day of 2011.

    Columns: temperature (°C), humidity (%), working_day (0 or 1), riders (those with no pass).
    """
    return _load("bikes.csv")


def example_file(name: str) -> Path:
    """Where "houses.csv", "penguins.csv" or "bikes.csv" is kept."""
    return Path(__file__).parent / name


def standardise(X: ArrayLike) -> Array:
    """Each column minus its mean, divided by its standard deviation (ddof=0)."""
    table = inputs.features(X)
    constant = np.flatnonzero(np.ptp(table, axis=0) == 0)
    if constant.size:
        raise ValueError(f"Column {constant[0]} is constant, so it has no spread. Leave it out.")
    return ((table - table.mean(axis=0)) / table.std(axis=0)).reshape(np.shape(X))


def _load(name: str) -> Columns:
    lines = example_file(name).read_text(encoding="utf-8").splitlines()
    table = np.genfromtxt(lines, delimiter=",", names=True, dtype=None, encoding="utf-8")
    return {
        column: table[column].astype(str if table[column].dtype.kind == "U" else float)
        for column in table.dtype.names or ()
    }
