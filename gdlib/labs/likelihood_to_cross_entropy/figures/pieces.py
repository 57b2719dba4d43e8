"""What the figures of lesson 07 share."""

from __future__ import annotations

from typing import Any

import numpy as np

from gdlib.live import style

SEXES = {"female": style.LABEL_0["color"], "male": style.LABEL_1["color"]}
LOSS: style.Style = style.CROSS_ENTROPY | {"linewidth": 3}
P_AXIS = "p, the model's probability of male"


def cross_entropy(q: float, p: Any) -> Any:
    """The average surprise of a model that says p, when the truth is q."""
    return -q * np.log(p) - (1 - q) * np.log(1 - p)
