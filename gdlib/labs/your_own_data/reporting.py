"""`report`: all that lesson 13 does with a learner's file, in one cell and with no traceback."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import display

from gdlib.data import example_file
from gdlib.fitting import Model, fit
from gdlib.fitting.prepared import MOST_NOTES, Prepared
from gdlib.labs.your_own_data.figures import judging, looking, training
from gdlib.labs.your_own_data.figures.pieces import number_text, share_text
from gdlib.labs.your_own_data.judgement import results
from gdlib.labs.your_own_data.problems import TEXT, explain, reworded
from gdlib.labs.your_own_data.settings import BadSetting, Settings, meant_for, read_settings
from gdlib.tables.looking import overview
from gdlib.tables.preparing import prepare
from gdlib.tables.reading import read_table
from gdlib.text import listed, plain

PRACTICE = {"file": "messy_houses.csv", "target": "price"}
OUR_FILES = {name: example_file(name) for name in ("bikes.csv", "houses.csv", "penguins.csv")}
OUR_FILES[PRACTICE["file"]] = Path(__file__).with_name(PRACTICE["file"])
FEW_COLUMNS, FEW_HELD_OUT = 15, 50
MANY_WEIGHTS, MOST_WEIGHTS = 250, 3000  # `fit`'s work grows with the cube of their number
# Advice as the library prints it, such as leave_out=['fee'] or fill=True, drop_rows=True.
SETTING = rf"\w+=(?:True|False|\d+(?:\.\d+)?|{TEXT}|\[(?:{TEXT}|[^]])*\]|\{{(?:{TEXT}|[^}}])*\}})"
ADVICE = re.compile(rf"\b({SETTING}(?:, {SETTING})*)")
WAY_BACK = '<a href="#Run-the-report">section 3</a>'
FAMILIES = {
    "gaussian": "an amount",
    "bernoulli": "one of two labels",
    "poisson": "a count",
    "softmax": "one of several labels",
}


@dataclass
class Passage:
    """Words for the page. `html` is made from escaped text only."""

    text: str = ""
    html: str = ""

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.html


@dataclass(repr=False)
class Study:
    """What `report` made, under the names that lesson 13 uses. What it did not reach is None."""

    settings: Settings = field(default_factory=dict)
    table: pd.DataFrame | None = None
    data: Prepared | None = None
    model: Model | None = None
    problem: str = ""
    has_advice: bool = False  # does the problem hold a setting to paste?
    is_our_file: bool = False

    def __repr__(self) -> str:
        return f"<Study: {self.problem or 'it has .table, .data and .model'}>"


def _marked_up(text: str) -> str:
    """The text as HTML, with each setting set apart so that it is easy to copy."""
    code = '<code style="white-space:pre-wrap;font-weight:bold">{}</code>'
    lines = (
        "".join(
            code.format(plain(x)) if k % 2 else plain(x) for k, x in enumerate(ADVICE.split(line))
        )
        for line in text.split("\n")
    )
    return "<br>".join(lines)


def _says(title: str, text: str, colour: str = "", ending: str = "", bold: bool = True) -> Passage:
    """A paragraph with a bold beginning. A `colour` puts a bar beside it, and `ending` is HTML."""
    bar = f"border-left:5px solid {colour};padding:0.4em 0.9em;" if colour else "margin-top:1.8em;"
    gap = "<br>" if colour else " "
    body = _marked_up(text) if bold else "<br>".join(map(plain, text.split("\n")))
    html = f"<b>{plain(title)}</b>{gap}{body}{ending}"
    return Passage(f"{title}\n{text}", f'<p style="{bar}overflow-wrap:anywhere">{html}</p>')


def _folded(summary: str, table: Any) -> Passage:
    return Passage(
        repr(table), f"<details><summary>{summary}</summary>{table._repr_html_()}</details>"
    )


def _stop(study: Study, ending: str) -> Passage:
    title = "The report has stopped."
    if study.is_our_file:
        title = f"The report on the course's {study.settings['file']} has stopped."
    return _says(title, study.problem, "#D93E14", ending, bold=study.has_advice)


def _find(file: Any) -> Path:
    """The learner's file or, if they have none of that name, the course's."""
    if not file:
        raise ValueError('Name your file, as in file="my data.csv".')
    return Path(file) if Path(file).is_file() else OUR_FILES.get(file, Path(file))


def _columns(table: pd.DataFrame, is_folded: bool) -> Any:
    summary = overview(table)
    summary.title = reworded(summary.title)
    return _folded("Show the file's columns", summary) if is_folded else summary


def _headline(study: Study, data: Prepared, best: Model, ending: str = "") -> Passage:
    (baseline, ours), held = results(data, best)[1], len(data.y_test)
    measure, write = ("accuracy", share_text) if data.classes else ("typical miss", number_text)
    guess = "commonest label" if data.classes else "mean"
    name = Path(study.settings["file"]).name
    title = f"Your report on {name}"
    lines = [
        f"The target {data.target!r} is taken to be {FAMILIES[data.family]} ({data.family}). "
        f"Training rows: {len(data.y_train):,}. Held out: {held:,}.",
        f"On the held-out rows, the model's {measure} is {write(ours)}. "
        f"Always guessing the training rows' {guess} gives {write(baseline)}.",
    ]
    if not (ours > baseline if data.classes else ours < baseline):
        lines.append("By this measure, the model does no better than that guess.")
    if study.is_our_file:
        title = f"Report on the course's {name}"
        lines.insert(0, "This notebook's folder has no file of that name, so ours was used.")
    if held < FEW_HELD_OUT:
        lines.append("With so few held-out rows, luck plays a large part in these numbers.")
    if best.l2:
        lines.append(f"The weights carry a penalty of strength {best.l2:g}.")
    lines += data.notes[-MOST_NOTES:]
    if len(data.notes) > MOST_NOTES:
        lines.append(f"There are {len(data.notes) - MOST_NOTES} more notes in .data.notes.")
    return _says(title, "\n".join(lines), "#009E73", ending)


def _judgement(data: Prepared, best: Model) -> list[Any]:
    parts = [
        _says(
            "Against the baseline (section 7).",
            "The baseline ignores the features. Judge by the held-out bars.",
        ),
        judging.against_baseline(data, best),
    ]
    if not data.classes:
        how = "A dot above the diagonal is a prediction that is too high."
        return [*parts, _says("Its mistakes (section 7).", how), judging.mistakes(data, best)]
    how = (
        "Right verdicts are blue. Recall is the share of a class's rows that the model finds. "
        "Precision is the share of its verdicts for that class that are right."
    )
    parts += [_says("Its mistakes (section 8).", how), judging.mistakes(data, best)]
    if data.family != "bernoulli":
        return parts
    title = "Other thresholds (section 9)."
    if len(np.unique(data.y_test)) < 2:
        return [
            *parts,
            _says(title, "There is no ROC curve, as the held-out rows have only one label."),
        ]
    how = "An area of 1 under the curve is perfect, and 0.5 is no better than guessing."
    return [*parts, _says(title, how), judging.roc_curve(data, best)]


def _mind_the_size(data: Prepared) -> None:
    """Refuse a model that is too large to wait for, and give notice of one that is slow."""
    rows, columns = data.X_train.shape
    weights = columns * max(len(data.classes) - 1, 1)
    size = f"This model has {weights:,} weights, for {rows:,} training rows."
    if weights > MOST_WEIGHTS:
        raise ValueError(
            f"{size} The report can fit at most {MOST_WEIGHTS:,}. Use the features setting to list "
            "only the most useful columns, or merge rare classes and categories in your file."
        )
    if weights > MANY_WEIGHTS:
        display(_says("A large model.", f"{size} Its report may take a few minutes."))


def _work_through(study: Study, text: str) -> list[Any]:
    """Fill in the study, and return all that is to be shown."""
    settings = study.settings = read_settings(text)
    path = _find(settings.get("file"))
    study.is_our_file = path != Path(settings["file"])
    table = study.table = read_table(**meant_for(read_table, settings | {"file": path}))
    if settings.get("target") in (None, ""):
        raise ValueError(f"Name the column to predict, as in target={table.columns[-1]!r}.")
    data = study.data = prepare(table, **meant_for(prepare, settings))
    _mind_the_size(data)
    best = fit(data.X_train, data.y_train, data.family, **meant_for(fit, settings))
    study.model = data.in_own_units(best)
    negative = " A Poisson loss can be below zero." if data.family == "poisson" else ""
    reference = (
        f" Scores are measured against the label {listed(data.classes[:1])}."
        if data.classes
        else ""
    )
    return [
        _headline(study, data, best),
        _says("The columns (section 2).", "Compare these with what you know of the file."),
        _columns(table, is_folded=table.shape[1] > FEW_COLUMNS),
        _says(
            "Before fitting (section 1).", "Black lines mark means. Look for trends and stray dots."
        ),
        looking.look(data),
        _says("The split (section 4).", "A setting such as seed=1 picks other rows."),
        looking.split(data),
        _says("Descent (section 5).", f"Press Play to see it approach the best fit.{negative}"),
        training.train(data, best).set(step=training.STEPS),
        _says(
            "The weights (section 6).",
            f"Compare features by the right-hand bars.{reference} Two huge bars of opposite sign "
            "may be one thing recorded twice (case 3).",
        ),
        training.weights(data, best),
        _folded("Show the bias and all the weights, in the file's own units", study.model),
        *_judgement(data, best),
        # Shift+Enter can leave the view at the foot of a long output.
        _headline(study, data, best, f"<br><i>The report ends here. It begins in {WAY_BACK}.</i>"),
    ]


_reminder = Passage()
_is_reminder_shown = False


def report(settings: str) -> Study:
    """Show the report, or why it stopped, and bring the reminder up to date."""
    global _reminder
    study = Study()
    try:
        with np.errstate(all="ignore"):
            parts = _work_through(study, settings)
    except Exception as error:  # whatever went wrong, a traceback would not help a beginner
        study.problem, study.model = explain(error, study.settings, study.data), None
        study.has_advice = bool(ADVICE.search(study.problem)) and not isinstance(error, BadSetting)
        paste = "<br><i>Settings go in the cell above, each on a line of its own.</i>"
        parts = [_stop(study, paste if study.has_advice else "")]
        # Folded, so that the cell and its message fit on the screen together.
        parts += [] if study.table is None else [_columns(study.table, is_folded=True)]
    _reminder = Passage()
    if study.problem and study.settings != PRACTICE:  # that stop is part of the lesson
        _reminder = _stop(study, f"<br><i>Your settings are in {WAY_BACK}.</i>")
    for part in parts:
        display(part)
    if _is_reminder_shown:
        display(_reminder, display_id=__name__, update=True)
    return study


def remind() -> None:
    """Show the reminder in a place that later reports can rewrite."""
    global _is_reminder_shown
    _is_reminder_shown = True
    display(_reminder, display_id=__name__)
