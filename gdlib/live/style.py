"""How the course's figures look. Each solver and loss keeps its colour and dashes throughout."""

from typing import Any

from matplotlib.font_manager import fontManager

Style = dict[str, Any]

# Okabe and Ito's palette for colour-blind readers, with three of Paul Tol's.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PINK, SKY, INDIGO, WINE = "#CC79A7", "#56B4E9", "#332288", "#882255"
OLIVE = "#999933"
INK, GREY, PALE = "#222222", "#777777", "#C8C8C8"

BATCH: Style = {"color": BLUE, "linestyle": "-"}
SGD: Style = {"color": ORANGE, "linestyle": "-", "linewidth": 0.9}
MINI_BATCH: Style = {"color": GREEN, "linestyle": "--"}
DECAYING: Style = {"color": INK, "linestyle": "-", "linewidth": 1.3}

MOMENTUM: Style = {"color": PINK, "linestyle": "--"}
NESTEROV: Style = {"color": WINE, "linestyle": ":"}
RMSPROP: Style = {"color": SKY, "linestyle": "-."}
ADAM: Style = {"color": INK, "linestyle": (0, (5, 1, 1, 1, 1, 1))}
LOCAL_STEPS: Style = {"color": GREEN, "linestyle": "-.", "marker": "o", "markersize": 3}
DELAYED: Style = {"color": ORANGE, "linestyle": ":", "linewidth": 1.5}
NEWTON: Style = {"color": WINE, "linestyle": "-", "marker": "o", "markersize": 4}
BFGS: Style = {"color": OLIVE, "linestyle": "--", "marker": "s", "markersize": 3}

SQUARED_ERROR: Style = {"color": RED, "linestyle": "--"}
CROSS_ENTROPY: Style = {"color": INDIGO, "linestyle": "-"}

MODEL: Style = {"color": BLUE, "linestyle": "-"}
PREDICTION: Style = {"color": BLUE, "linestyle": "", "marker": "s", "markersize": 7}
BOUNDARY: Style = {"color": INK, "linestyle": "-.", "linewidth": 1.5}
YOURS: Style = {"color": INK, "linestyle": "--", "linewidth": 1.2, "marker": "."}
GUIDE: Style = {"color": GREY, "linestyle": ":", "linewidth": 1.3}
DATA: Style = {"color": GREY, "linestyle": "", "marker": "o", "markersize": 3, "alpha": 0.5}
LABEL_0: Style = {"color": PINK, "linestyle": "", "marker": "o", "markersize": 4}
LABEL_1: Style = {"color": SKY, "linestyle": "", "marker": "^", "markersize": 4.5}
NOW: Style = {"color": INK, "linestyle": "", "marker": "o", "markersize": 7}
HOUSE: Style = {"color": INK, "linestyle": "", "marker": "p", "markersize": 9}
BEST: Style = {"color": INK, "linestyle": "", "marker": "*", "markersize": 11}

# The browser finds its own fonts. These are for Chinese labels in the saved PNG.
CHINESE = [
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "WenQuanYi Micro Hei",
    "Noto Sans CJK JP",
]

RC: dict[Any, Any] = {
    "font.family": ["sans-serif", *sorted(set(CHINESE) & set(fontManager.get_font_names()))],
    "font.size": 11.5,
    "axes.titlesize": 12,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "figure.facecolor": "white",  # a white card reads alike in light and dark themes
    "legend.frameon": False,
    "legend.fontsize": 11,
    "lines.linewidth": 2,
    "svg.fonttype": "none",  # the browser draws the text: quick, sharp, and in any script
    "text.parse_math": False,  # labels are plain Unicode, so a "$" in one stays a "$"
}
