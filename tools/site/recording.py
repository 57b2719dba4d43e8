"""One figure's frames as files, which a page can load even from ``file://``.

A position here is a whole number: the notch or, for the played slider, the tick of its film.
"""

import base64
import gzip
import itertools
import json
import math
import re
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from gdlib.live import Live
from gdlib.live.controls import stops
from tools.site import grids, panels
from tools.site.lesson import LessonError

BUDGETS = {2: 1200, 3: 1800, 4: 2400}  # frames in the first grid, by the number of controls
USUAL = 1800  # bytes in a zipped frame. A figure with larger frames gets fewer
# Most artists are the same in many frames, so a frame is stored as a list of shared pieces.
JOINTS = re.compile(r'(?=<g id=|<defs|"caption"|"handles"|"panel")')

Positions = tuple[int, ...]


def record(
    live: Live,
    settings: list[dict[str, Any]],
    folder: Path,
    draft: bool = False,
    phone_width: float = panels.WIDEST,
) -> dict[str, Any] | None:
    """Write the frames into the folder, and return the plan that recorded.js plays them by.

    Each of the `settings` gives values for some controls. They are recorded in every combination.
    A figure that cannot be cut up for a phone is also drawn `phone_width` inches wide.
    A `draft` has only the frames that the text and the slides need. A figure with a control that
    has no notches, such as a text box, cannot be recorded, and has no plan.
    """
    if not all(map(stops, live.controls.values())):
        return None
    named = {
        name: [each[name] for each in settings if name in each] for name in set().union(*settings)
    }
    if unknown := set(named) - set(live.controls):
        raise LessonError(f"The figure has the controls {[*live.controls]}, not {sorted(unknown)}.")
    axes = [grids.axis(name, each, named.get(name, [])) for name, each in live.controls.items()]
    controls = [_describe(live, name, named.get(name, [])) for name in live.controls]
    opening = live.frame(live.key)
    rings = [[track["control"] for track in ring["tracks"]] for ring in opening.get("handles", [])]
    budget = 1 if draft else _budget(live)
    chosen = [
        [_positions(control, notches) for control, notches in zip(controls, grid)]
        for grid in grids.grids(axes, rings, budget)[: 1 if draft else None]
    ]
    if not draft and any(control["film"] for control in controls):
        films = [_film(controls, setting) for setting in settings]
        chosen = grids.without_repeats([*chosen, _film(controls, {}, glides=True), *films])

    wide = _write(live, controls, chosen, folder, "wide")
    if panels.can_be_cut(live):
        narrow = wide | {"parts": panels.parts(live)}
    else:
        narrow = _write(panels.in_one_column(live, phone_width), controls, chosen, folder, "narrow")
    return {"alt": live.alt, "controls": controls, "grids": chosen, "wide": wide, "narrow": narrow}


def _budget(live: Live) -> int:
    if len(live.controls) < 2:
        return math.prod(len(stops(control)) for control in live.controls.values())
    middle = [places[len(places) // 2] for places in map(stops, live.controls.values())]
    size = max(
        len(gzip.compress(json.dumps(live.frame(key)).encode())) for key in (live.key, middle)
    )
    return int(BUDGETS[min(len(live.controls), 4)] / max(size / USUAL, 1))


def pack(data: bytes) -> str:
    """Zipped, and in letters that a script can hold."""
    return base64.b64encode(gzip.compress(data, mtime=0)).decode()


def _describe(live: Live, name: str, named: list[Any]) -> dict[str, Any]:
    control: Any = live.controls[name]
    places, film = stops(control), getattr(control, "film", None)
    every = film["every"] if film else 1
    if film:
        ticks = enumerate(film["values"])
        film = film | {"values": [every * places.index(x) if x in places else k for k, x in ticks]}
    return {
        "name": name,
        "label": control.description,
        "is_choice": isinstance(control, widgets.ToggleButtons),
        "readouts": grids.readouts(control),
        "stops": _positions({"film": film}, [*range(len(places))]),
        "opening": every * grids.notch_of(control, control.value),
        "named": {str(value): every * grids.notch_of(control, value) for value in named},
        "redraws": name in live.redraws,
        "film": film,
    }


def _film(
    controls: list[dict[str, Any]], setting: dict[str, Any], glides: bool = False
) -> grids.Grid:
    """Every notch of the played slider at one setting and, if it `glides`, the pictures between."""
    grid = []
    for control in controls:
        if control["film"]:
            grid.append(sorted(set(control["film"]["values"])) if glides else control["stops"])
        elif control["name"] in setting:
            grid.append([control["named"][str(setting[control["name"]])]])
        else:
            grid.append([control["opening"]])
    return grid


def _positions(control: dict[str, Any], notches: list[int]) -> list[int]:
    return [notch * (control["film"] or {"every": 1})["every"] for notch in notches]


def _write(
    live: Live, controls: list[dict[str, Any]], chosen: list[grids.Grid], folder: Path, stem: str
) -> dict[str, Any]:
    """A file for the opening frame and the still layers, and then one for each grid, smallest first."""
    opening = [[control["opening"]] for control in controls]
    batches = sorted((_in_drawing_order(grid, controls) for grid in [opening, *chosen]), key=len)
    places = [x.film["values"] if hasattr(x, "film") else stops(x) for x in live.controls.values()]
    stills: dict[str, str] = {}
    done: set[Positions] = set()
    files, longest = [], ""
    for batch in batches:
        frames = {}
        for positions in (each for each in batch if each not in done):
            scene = _compact([at for at, control in zip(positions, controls) if control["redraws"]])
            frame = live.frame(
                [place[at] for place, at in zip(places, positions)], scene not in stills
            )
            stills.setdefault(scene, frame.pop("still", ""))
            longest = max(longest, frame["caption"], key=_room)
            del frame["key"]
            frame["svg"] = re.sub(r"(?<=>)\n *|(?<= )\n|\n(?=\")", "", frame["svg"])
            frames[_compact(positions)] = _compact(frame)
        done.update(batch)
        if frames:
            files.append(_in_pieces(frames))
    files[0]["stills"] = stills
    names = [f"{stem}-{k}.js" for k in range(len(files))]
    for name, contents in zip(names, files):
        packed = pack(_compact(contents).encode())
        (folder / name).write_text(
            f'document.currentScript.packed = "{packed}";\n', encoding="ascii"
        )
    return {"size": live.size, "files": names, "longest": longest, "frames": len(done)}


def _in_drawing_order(grid: grids.Grid, controls: list[dict[str, Any]]) -> list[Positions]:
    """A still layer changes least often and the played slider most often, as labs expect."""
    slowest_first = sorted(
        range(len(controls)), key=lambda c: (not controls[c]["redraws"], bool(controls[c]["film"]))
    )
    return sorted(itertools.product(*grid), key=lambda at: [at[c] for c in slowest_first])


def _in_pieces(frames: dict[str, str]) -> dict[str, Any]:
    """Each piece once, beside the others of its artist, where gzip can see how alike they are."""
    rows = {key: JOINTS.split(text) for key, text in frames.items()}
    pieces = sorted({piece for row in rows.values() for piece in row})
    number = {piece: k for k, piece in enumerate(pieces)}
    return {"pieces": pieces, "rows": {key: [number[x] for x in row] for key, row in rows.items()}}


def _room(caption: str) -> tuple[int, int]:
    """About how many lines of a slide a caption takes, and then how long it is."""
    return sum(len(line) // 115 + 1 for line in caption.split("\n")), len(caption)


def _compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
