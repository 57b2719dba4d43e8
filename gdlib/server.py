"""The login rule for the JupyterLab that ``gdlib start`` opens."""

import secrets
from typing import Any

from jupyter_server.auth.identity import PasswordIdentityProvider
from traitlets import validate


class AlwaysToken(PasswordIdentityProvider):
    """Jupyter's usual login, except that a config file cannot switch the token off."""

    @validate("token")
    def _never_empty(self, proposal: Any) -> str:
        if not proposal.value:
            self.token_generated = True  # so that the printed address includes it
        return proposal.value or secrets.token_hex(24)
