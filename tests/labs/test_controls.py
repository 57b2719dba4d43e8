"""Every control of every lab in the lessons, driven to its ends."""

import re
import warnings
from itertools import product

import pytest

from tools.catalogue import labs


def ends(control):
    if hasattr(control, "options"):
        return control.options[0], control.options[-1]
    base = getattr(control, "base", None)
    return (base**control.min, base**control.max) if base else (control.min, control.max)


@pytest.mark.parametrize("name", labs())
def test_every_corner_draws_quietly(name, capsys):
    lab = labs()[name]()
    order = sorted(lab.controls, key=lambda control: control not in lab.redraws)
    pictures = set()
    with warnings.catch_warnings(action="error"):
        for corner in product(*(ends(lab.controls[control]) for control in order)):
            for control, value in zip(order, corner):
                assert lab.set(**{control: value}).error is None, lab.caption
            assert lab.caption.strip() and not re.search(r"\b(nan|inf)\b", lab.caption)
            pictures.add(lab.overlay.value.partition("</svg>")[0])
    assert len(pictures) > 1 and capsys.readouterr() == ("", "")
    assert all(getattr(control, "continuous_update", True) for control in lab.controls.values())
