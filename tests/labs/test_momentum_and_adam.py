"""Lesson 09: its figures recomputed, and the answers to its choices."""

import numpy as np

from gdlib.labs import momentum_and_adam
from tests.labs import reference as ref
from tests.labs.reference import PRICE, close

RIGHT_OPTIONS = {"too_much_momentum": "Swing to and fro", "what_adam_fixes": "in grams"}


BEST = np.linalg.lstsq(ref.HUNDREDS, PRICE)[0]
ALONG, ACROSS = np.linalg.eigh(ref.HUNDREDS.T @ ref.HUNDREDS)[1].T


def rolled(rate, beta, start, look_ahead=0):
    """Momentum by its last move. Nesterov's path is that of its look-ahead point."""
    path, move = [np.array(start, dtype=float)], np.zeros(2)
    for _ in range(30):
        gradient = ref.HUNDREDS.T @ (ref.HUNDREDS @ path[-1] - PRICE) / 1081
        move, last = beta * move - rate * gradient, move
        path.append(path[-1] + move + look_ahead * beta * (move - last))
    return np.array(path)


def errors(lab, name, direction):
    return (lab[f"{name} path"].get_xydata() - BEST) @ direction


def test_heavy_ball():
    lab = momentum_and_adam.heavy_ball().set(rival="both")
    for rate, beta, b, w in [(0.1, 0.76, 400, 0), (0.02, 0.98, -200, 430), (0.2, 0.3, 600, 120)]:
        paths = {
            "plain": rolled(rate, 0, [b, w]),
            "momentum": rolled(rate, beta, [b, w]),
            "Nesterov": rolled(rate, beta, [b, w], look_ahead=1),
        }
        for step in (0, 7, 30):
            lab.set(rate=rate, beta=beta, b=b, w=w, step=step)
            close(lab["drag b w"].get_xydata(), [[b, w]])
            for name, path in paths.items():
                so_far = path[: step + 1]
                close(lab[f"{name} path"].get_xydata(), so_far)
                close(lab[f"{name} curve"].get_ydata(), ref.excess(ref.HUNDREDS, PRICE, so_far))
                assert f"{name} {np.linalg.norm(path[step] - BEST):.1f}" in lab.caption


def test_heavy_ball_opens_with_a_zigzag_that_momentum_cancels():
    lab = momentum_and_adam.heavy_ball()
    plain, heavy = errors(lab, "plain", ACROSS), errors(lab, "momentum", ACROSS)
    assert (plain[1:] * plain[:-1] < 0).all() and abs(plain[-1]) > 20
    assert np.abs(heavy[15:]).max() < 3
    assert abs(errors(lab, "momentum", ALONG)[-1]) < 2 < 100 < abs(errors(lab, "plain", ALONG)[-1])
    assert "Off the edge" not in lab.caption and not len(lab["Nesterov path"].get_xdata())
    low, high = np.linalg.eigvalsh(ref.HUNDREDS.T @ ref.HUNDREDS / 1081)
    assert abs(lab.controls["rate"].value - 2 / (low + high)) < 0.01


def test_heavy_ball_does_what_the_lesson_says():
    lab = momentum_and_adam.heavy_ball().set(rival="both")
    assert lab.caption.count("diverged") == 1 and "Nesterov has diverged" in lab.caption
    assert "diverged" not in lab.set(step=1).caption
    along = errors(lab.set(step=30, beta=0.96), "momentum", ALONG)
    assert (along / along[0]).min() < -0.5
    lab.set(rate=0.203, beta=0.6)
    swings = [np.abs(errors(lab, name, ACROSS)[2:]).max() for name in ("Nesterov", "momentum")]
    assert swings[0] < swings[1] / 2
    assert "the paths coincide" in lab.set(beta=0).caption and "fold" not in lab.caption
    for name in ("momentum", "Nesterov"):
        close(lab[f"{name} path"].get_xydata(), lab["plain path"].get_xydata())


def test_rotate():
    lab = momentum_and_adam.rotate()
    for angle, rate in [(0, 0.05), (45, 0.01), (80, 0.3)]:
        turn = np.exp(1j * np.radians(angle))
        plain = (-4 * (99 / 101) ** np.arange(81) + 1j * (-99 / 101) ** np.arange(81)) * turn
        close(
            lab.set(angle=angle, rate=rate)["plain, tuned path"].get_data(),
            [plain.real, plain.imag],
        )
        theta, v, s = np.array([plain[0].real, plain[0].imag]), 0, 0
        for t in range(1, 31):
            level = complex(*theta) / turn
            g = complex(level.real, 100 * level.imag) * turn
            v, s = (
                0.9 * v + 0.1 * np.r_[g.real, g.imag],
                0.999 * s + 0.001 * np.r_[g.real, g.imag] ** 2,
            )
            theta = theta - rate * v / (1 - 0.9**t) / (np.sqrt(s / (1 - 0.999**t)) + 1e-8)
        close(lab["Adam path"].get_xydata()[30], theta)
        close(lab["drag angle"].get_xydata(), [[plain[0].real, plain[0].imag]])
        rim = (lab["band 0"].get_xy() @ [1, 1j]) / turn
        close(rim.real**2 + 100 * rim.imag**2, 10)
        close(lab.set(step=30)["Adam now"].get_xydata(), [theta])
        assert f"plain {abs(plain[30]):.2f}" in lab.caption
        assert f"Adam {np.hypot(*theta):.2f}" in lab.caption
        lab.set(step=80)


def test_rotate_does_what_the_lesson_says():
    lab = momentum_and_adam.rotate()

    def distances():
        names = ["plain, tuned", "RMSProp", "Adam"]
        return [np.linalg.norm(lab[f"{name} now"].get_xydata()) for name in names]

    plain, rms, adam = distances()
    assert max(rms, adam) < plain / 5 and "Off the edge" not in lab.caption
    lab.set(angle=45)
    plain, rms, adam = distances()
    assert 0.8 * plain < rms < plain < adam
    for angle in (0, 45):
        across = lab.set(angle=angle, rate=0.3)["RMSProp path"].get_ydata()[-10:]
        assert np.abs(np.diff(across)).min() > 0.1
