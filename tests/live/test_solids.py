"""The solid surface hides the lines that are behind it."""

import numpy as np

from gdlib.labs.examples import houses_in_hundreds
from gdlib.live import Still
from gdlib.live.solids import solid_surface


def hidden_share(elevation, azimuth):
    def draw(figure):
        axes = solid_surface(figure, 111, houses_in_hundreds(), (-500, 500), (0, 600))
        axes.view_init(elevation, azimuth)

    still = Still(draw, "A valley.")
    still.png()
    (contours,) = still.figure.findobj(lambda artist: artist.get_gid() == "contours")
    return np.isnan(contours.get_xdata())[~np.isnan(contours.points[:, 0])].mean()


def test_every_contour_shows_from_above():
    assert hidden_share(89, -35) == 0


def test_the_near_wall_hides_the_contours_behind_it():
    assert 0.2 < hidden_share(10, 55) < 0.8
