"""What the figures of lesson 08 share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from gdlib.live import style
from gdlib.losses import CrossEntropy, Loss, SigmoidSquaredError

SQUARED, ENTROPY = "squared error", "cross-entropy"
LOOKS: dict[str, style.Style] = {
    SQUARED: style.SQUARED_ERROR | {"linewidth": 2.6},
    ENTROPY: style.CROSS_ENTROPY | {"linewidth": 2.6},
}
COLOURS = {name: look["color"] for name, look in LOOKS.items()}
DOTS = {name: style.dot(look) for name, look in LOOKS.items()}


def both_losses(X: Any, y: Any) -> dict[str, Loss]:
    return {SQUARED: SigmoidSquaredError(X, y), ENTROPY: CrossEntropy(X, y)}


def score_label(left: str, right: str) -> str:
    """The name of a score axis. Its gaps are em spaces, as a browser would close up plain ones."""
    return f"← sure and {left}\N{EM SPACE} score z \N{EM SPACE}sure and {right} →"


def ring_on_curve(loss: Loss) -> Callable[[float], tuple[float, float]]:
    """Where a ring sits on the loss of one sample. With w = 0, the bias is the score."""
    return lambda score: (score, loss([score, 0]))
