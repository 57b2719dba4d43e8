"""What the figures of a learner's own path say about the true run."""

import numpy as np
import pytest

from gdlib.labs import more_glms


@pytest.mark.parametrize("rate, settles", [(0.01, True), (0.04, True), (0.05, False)])
def test_a_run_that_hops_below_its_starting_loss_is_called_overshooting(rate, settles):
    lab = more_glms.your_gradient().set(rate=rate)
    losses = lab["true curve"].get_ydata()
    assert losses[1:].max() < losses[0] and (np.diff(losses[-10:]).max() < 0.01) == settles
    assert ("overshoots" in lab.caption) != settles
