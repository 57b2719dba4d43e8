"""What ``gdlib start`` changes in the JupyterLab server that it opens."""

import secrets
from typing import Any

from jupyter_server.auth.identity import PasswordIdentityProvider
from traitlets import validate

WIDGET = "application/vnd.jupyter.widget-view+json"


def keep_pictures(model: dict[str, Any], **_: Any) -> None:
    """On saving, keep a live figure's picture alone. Reopened, its widget would be an error."""
    if model["type"] == "notebook":
        for cell in model["content"]["cells"]:
            for output in cell.get("outputs", []):
                if "image/png" in output.get("data", {}):
                    output["data"].pop(WIDGET, None)


class AlwaysToken(PasswordIdentityProvider):
    """Jupyter's usual login, except that a config file cannot switch the token off."""

    @validate("token")
    def _never_empty(self, proposal: Any) -> str:
        if not proposal.value:
            self.token_generated = True  # so that the printed address includes it
        return proposal.value or secrets.token_hex(24)
