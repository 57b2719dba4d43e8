"""Which cell made or shows each live figure, so that running the cell again frees the old one.

ipywidgets keeps a widget until it is closed, and IPython keeps every result in ``Out``.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets
from IPython.core.getipython import get_ipython

from gdlib.live.picture import Picture

if TYPE_CHECKING:
    from gdlib.live.figure import Live


@dataclass(eq=False)
class Use:
    """A figure that a cell made or, if there is a box, that it shows."""

    cell: str | None
    live: Live
    box: widgets.Box | None = None


_uses: list[Use] = []
_spared: set[widgets.DOMWidget] = set()  # to be closed once they are off the page and have no name


def made(live: Live) -> None:
    """Note that the running cell made this figure."""
    if cell := _running_cell():
        _uses.append(Use(cell, live))


def show(live: Live) -> widgets.Box:
    """A new output for the running cell: the figure's controls, above its picture."""
    for control in live.controls.values():
        for part in _parts(control):
            widgets.Widget.open(part)  # it was closed if the figure's last output was replaced
    box = widgets.Box(
        [*live.controls.values(), Picture(live)],
        layout={"max_width": f"{round(live.size[0] * 96)}px"},
    )
    _uses.append(Use(_running_cell(), live, box))
    return box.add_class("gd-live")


def pictures_of(live: Live) -> list[Picture]:
    """Wherever the figure is on the page."""
    return [use.box.children[-1] for use in _uses if use.box and use.live is live]


def _running_cell() -> str | None:
    """The id of the cell that is running, if a notebook has told the kernel."""
    shell: Any = get_ipython()
    if not hasattr(shell, "get_parent"):
        return None
    if _free_cell not in shell.events.callbacks["pre_run_cell"]:
        shell.events.register("pre_run_cell", _free_cell)
    return shell.get_parent().get("metadata", {}).get("cellId")


def _free_cell(about_to_run: Any) -> None:
    old = [use for use in _uses if use.cell and use.cell == about_to_run.cell_id]
    _uses[:] = [use for use in _uses if use not in old]
    on_the_page = [child for use in _uses if use.box for child in use.box.children]
    shell: Any = get_ipython()
    named = [value for value in shell.user_ns.values() if isinstance(value, widgets.ValueWidget)]
    for use in old:
        _spared.update([use.box, *use.box.children] if use.box else use.live.controls.values())
    for widget in _spared - {*on_the_page, *named}:
        _spared.remove(widget)
        for part in reversed(_parts(widget)):
            part.close()
    results = shell.history_manager.output_hist
    for number in [n for n, result in results.items() if any(result is use.live for use in old)]:
        del results[number]
        getattr(shell.history_manager, "outputs", {}).pop(number, None)  # its PNG, since IPython 9
        shell.del_var(f"_{number}", by_name=True)


def _parts(widget: widgets.DOMWidget) -> list[widgets.Widget]:
    """A widget's layout and style are widgets too."""
    return [getattr(widget, name) for name in ("layout", "style") if widget.has_trait(name)] + [
        widget
    ]
