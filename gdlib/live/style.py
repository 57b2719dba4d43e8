"""How the course's figures look. Each solver and loss keeps its colour and dashes throughout."""

from typing import Any

from matplotlib.colors import LinearSegmentedColormap
from matplotlib.font_manager import fontManager

Style = dict[str, Any]

# From Okabe and Ito's palette for colour-blind readers, and Paul Tol's. Gold is darker than theirs,
# so that it shows on a map, and red is redder. A test holds the colours that share a figure apart.
BLUE, GOLD, GREEN, RED = "#0072B2", "#CC8F00", "#009E73", "#D93E14"
SKY, INDIGO, WINE = "#56B4E9", "#332288", "#882255"
INK, SLATE, GREY, PALE = "#222222", "#3D566E", "#777777", "#C8C8C8"

# Low ground is pale and high ground is blue. A map stays light, so that paths stand out on it.
LANDSCAPE = LinearSegmentedColormap.from_list("map", ["#FFFCE8", "#DDEEDD", "#BFDCE3", "#A3BFE0"])
SOLID = LinearSegmentedColormap.from_list("solid", ["#FFFCE0", "#C9E6CF", "#93C4D2", "#6F97CB"])

BATCH: Style = {"color": BLUE, "linestyle": "-", "linewidth": 2.4}
SGD: Style = {"color": RED, "linestyle": "-", "linewidth": 1.3}
MINI_BATCH: Style = {"color": GREEN, "linestyle": "-", "linewidth": 1.9}
DECAYING: Style = {"color": INK, "linestyle": "-", "linewidth": 1.9}

MOMENTUM: Style = {"color": GOLD, "linestyle": "-"}
NESTEROV: Style = {"color": WINE, "linestyle": (0, (4, 1))}
RMSPROP: Style = {"color": RED, "linestyle": (0, (4, 1))}
ADAM: Style = {"color": INK, "linestyle": "-"}
LOCAL_STEPS: Style = {"color": GOLD, "linestyle": (0, (4, 1))}
DELAYED: Style = {"color": WINE, "linestyle": (0, (2, 1))}
NEWTON: Style = {"color": WINE, "linestyle": "-"}
BFGS: Style = {"color": GOLD, "linestyle": (0, (2, 1))}

SQUARED_ERROR: Style = {"color": RED, "linestyle": "-"}
CROSS_ENTROPY: Style = {"color": INDIGO, "linestyle": "-"}

MODEL: Style = {"color": BLUE, "linestyle": "-", "linewidth": 2.4}
PREDICTION: Style = {"color": BLUE, "linestyle": "", "marker": "s", "markersize": 7}
RESIDUAL: Style = {"color": RED, "linestyle": "-"}
GRADIENT: Style = {"color": INK, "linestyle": "-", "linewidth": 2.4}
BOUNDARY: Style = {"color": INK, "linestyle": "-.", "linewidth": 1.5}
YOURS: Style = {"color": RED, "linestyle": "-", "linewidth": 1.6}
GUIDE: Style = {"color": GREY, "linestyle": ":", "linewidth": 1.5}
DATA: Style = {"color": GREY, "linestyle": "", "marker": "o", "markersize": 3, "alpha": 0.5}
LABEL_0: Style = {"color": GOLD, "linestyle": "", "marker": "o", "markersize": 5}
LABEL_1: Style = {"color": WINE, "linestyle": "", "marker": "D", "markersize": 4.2}
LABEL_2: Style = {"color": BLUE, "linestyle": "", "marker": "s", "markersize": 4.5}
NOW: Style = {
    "color": INK,
    "linestyle": "",
    "marker": "o",
    "markersize": 9,
    "markeredgecolor": "white",
}
HOUSE: Style = {"color": INK, "linestyle": "", "marker": "p", "markersize": 9}
BEST: Style = {
    "color": INK,
    "linestyle": "",
    "marker": "*",
    "markersize": 14,
    "markeredgecolor": "white",
}
HANDLE: Style = NOW | {
    "markersize": 15,
    "markeredgecolor": INK,
    "markeredgewidth": 2,
    "markerfacecolor": (1, 1, 1, 0.45),
}
HEIGHT: Style = {"color": SLATE, "size": 9.5, "weight": "normal", "minor": True}

FONT = "'DejaVu Sans',Verdana,sans-serif"  # matplotlib's, and the common font most like it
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
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "figure.facecolor": "white",  # a white card reads alike in light and dark themes
    "figure.constrained_layout.w_pad": 0.07,
    "legend.frameon": False,
    "legend.fontsize": 11,
    "lines.linewidth": 2,
    "svg.fonttype": "none",  # the browser draws the text: quick, sharp, and in any script
    "text.parse_math": False,  # labels are plain Unicode, so a "$" in one stays a "$"
}


def dot(look: Style) -> Style:
    """The marker for where a run of this look stands, drawn above its path."""
    return NOW | {"color": look["color"], "zorder": 6}
