"""The HTML that stands in for a figure's widgets. recorded.js brings it to life."""

import json
from collections.abc import Collection
from html import escape
from typing import Any

NOTCH_BUTTONS = (  # a finger's arrow keys
    '<button type="button" class="gd-notch" aria-label="Less" value="-1">−</button>'
    '<button type="button" class="gd-notch" aria-label="More" value="1">+</button>'
)


def figure(plan: dict[str, Any], root: str, extra: str = "", hidden: Collection[str] = ()) -> str:
    """`root` leads from the page to the top of the site, and `extra` goes after the controls."""
    controls = "".join(_control(each, each["name"] in hidden) for each in plan["controls"])
    facts = json.dumps(plan | {"folder": root + plan["folder"]}, separators=(",", ":"))
    facts = facts.replace("<", r"\u003c")  # so that no caption can end the script
    return (
        f'<figure class="gd-recorded" data-prevent-swipe style="--full: {plan["wide"]["size"][0]}">'
        f'<script type="application/json">{facts}</script>'
        f'<div class="gd-controls">{controls}</div>{extra}'
        f"<noscript>This figure needs JavaScript. {escape(plan['alt'])}</noscript></figure>"
    )


def _control(control: dict[str, Any], is_hidden: bool) -> str:
    hidden = " hidden" if is_hidden else ""
    label, readouts = escape(control["label"]), control["readouts"]
    if control["is_choice"]:
        buttons = "".join(f'<button type="button">{escape(text)}</button>' for text in readouts)
        group = f'role="group" aria-label="{label}"'
        return (
            f'<div class="gd-control gd-choice" {group}{hidden}><span>{label}</span>{buttons}</div>'
        )
    return (
        f'<label class="gd-control"{hidden}><span>{label}</span>'
        f'<input type="range" aria-label="{label}" max="{len(readouts) - 1}" autocomplete="off">'
        f'<span class="gd-readout" style="min-width: {max(map(len, readouts))}ch"></span>'
        f"{NOTCH_BUTTONS}</label>"
    )
