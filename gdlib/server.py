"""What gdlib changes in a Jupyter server.

Installing the course enables this module as an extension of every server in that environment.
"""

import secrets
from typing import Any

from jupyter_server.auth.identity import PasswordIdentityProvider
from traitlets import validate

WIDGET = "application/vnd.jupyter.widget-view+json"


def keep_pictures(cells: list[Any]) -> None:
    """Leave each live figure as its picture. Without its kernel, the widget shows an error."""
    for cell in cells:
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            text = "".join(data.get("text/plain", ""))  # a string, or a list of lines
            if "image/png" in data and text.startswith("<Live figure: "):
                data.pop(WIDGET, None)


def _before_saving(model: dict[str, Any], **_: Any) -> None:
    if model.get("type") == "notebook":
        keep_pictures(model.get("content", {}).get("cells", []))


def _attach(contents: Any) -> None:
    """Keep the pictures when a notebook is saved, and when one saved elsewhere is opened."""
    contents.register_pre_save_hook(_before_saving)
    mark_trusted_cells = contents.mark_trusted_cells

    # Jupyter has no hook for opening. This step follows the signature check, so trust is kept.
    def after_reading(notebook: Any, path: str = "") -> None:
        mark_trusted_cells(notebook, path)
        # An untrusted cell shows its picture anyway, and must match the file to be signed later.
        keep_pictures([cell for cell in notebook["cells"] if cell["metadata"].get("trusted")])

    contents.mark_trusted_cells = after_reading


def _load_jupyter_server_extension(server: Any) -> None:
    # Wait for the other extensions, since some (jupytext) replace the contents manager.
    server.io_loop.add_callback(lambda: _attach(server.contents_manager))


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


class AlwaysToken(PasswordIdentityProvider):
    """The login of ``gdlib start``: Jupyter's own, but a config file cannot switch the token off."""

    @validate("token")
    def _never_empty(self, proposal: Any) -> str:
        if not proposal.value:
            self.token_generated = True  # so that the printed address includes it
        return proposal.value or secrets.token_hex(24)
