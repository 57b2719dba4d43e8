"""The data as the lessons prepare it, so that a figure shows what its notebook computes."""

from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from gdlib.data import load_houses, load_penguins, standardise
from gdlib.inputs import Array
from gdlib.live import style
from gdlib.live.labels import note
from gdlib.losses import Loss, SigmoidSquaredError, SquaredError
from gdlib.solvers.descent import batches_of

AREA, PRICE = "area (m²)", "price (thousand $)"
HUNDREDS_VIEW = ((-250.0, 700.0), (-200.0, 500.0))
HOUSE_VIEW = ((-120.0, 960.0), (-200.0, 900.0))
HOUSE_AXES: dict[str, Any] = {
    "xlabel": "bias b (thousand $)",
    "ylabel": "weight w (thousand $ per s.d.)",
    "aspect": "equal",
}


def three_houses(intercept: bool = False) -> SquaredError:
    """The made-up houses of lesson 01."""
    return SquaredError([50, 60, 70], [5000, 5500, 6000], intercept)


def four_samples() -> SquaredError:
    """The made-up samples that lesson 05 follows by hand."""
    return SquaredError([-1, -0.5, 0.5, 1], [3, 2, 4, 7])


def ten_samples() -> SigmoidSquaredError:
    """The made-up samples of lesson 08, on which squared error has two valleys."""
    x, y = [-10, -6, 1, 1.5, 2, 2.5, 7, 8, 9, 10], [0, 1, 0, 0, 0, 0, 1, 1, 1, 1]
    return SigmoidSquaredError(x, y)


def house_prices() -> SquaredError:
    """Price against standardised area."""
    houses = load_houses()
    return SquaredError(standardise(houses["area"]), houses["price"])


def four_features() -> SquaredError:
    """Price against area, bedrooms, bathrooms and year built, all standardised."""
    houses = load_houses()
    price = houses.pop("price")
    return SquaredError(standardise(np.column_stack(list(houses.values()))), price)


def adelie() -> tuple[Array, Array]:
    """Body mass in kg, and 1 for a male, for the Adelie penguins."""
    penguins = load_penguins()
    rows = penguins["species"] == "Adelie"
    return penguins["body_mass"][rows] / 1000, (penguins["sex"][rows] == "male").astype(float)


def all_penguins() -> tuple[Array, Array]:
    """Standardised bill depth and body mass, and 1 for a male."""
    penguins = load_penguins()
    X = np.column_stack([penguins["bill_depth"], penguins["body_mass"]])
    return standardise(X), (penguins["sex"] == "male").astype(float)


def labelled_points(
    axes: Axes, x: Array, y: Array, labels: Array, names_at: Any = (), scale: float = 1
) -> None:
    """Penguins at (x, y), marked by sex. `names_at` has an (x, y) for "females", then "males"."""
    looks = [style.LABEL_0, style.LABEL_1]
    for label, look in enumerate(looks):
        size = {"markersize": scale * look["markersize"], "markeredgewidth": 0}
        axes.plot(x[labels == label], y[labels == label], **look | size)
    for name, look, (across, up) in zip(["females", "males"], looks, names_at):
        note(axes, across, up, name, color=look["color"], weight="bold")


@lru_cache(maxsize=32)
def rows_by_step(m: int, size: int, steps: int) -> list[Array]:
    """The rows that each step of `gradient_descent` looks at. There are none before step 1."""
    return [np.arange(0), *islice(batches_of(m, size, seed=0, replace=False), steps)]


def least_squares(loss: Loss) -> Array:
    """The bottom of a squared-error bowl."""
    return np.linalg.lstsq(loss.X1, loss.y)[0]


def houses_in_hundreds() -> SquaredError:
    """Price against area in hundreds of m². It is uncentred, so its bowl is long and tilted."""
    houses = load_houses()
    return SquaredError(houses["area"] / 100, houses["price"])
