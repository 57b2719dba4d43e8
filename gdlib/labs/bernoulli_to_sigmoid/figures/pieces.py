"""What the figures of lesson 06 share."""

from __future__ import annotations

from gdlib.live import style

MASS = "body mass (kg)"
FEMALE, MALE = style.LABEL_0["color"], style.LABEL_1["color"]
SHARES: style.Style = style.NOW | {"markersize": 8}
SLACK = 1e-9  # so that rounding cannot move a bird that stands exactly on an edge
