"""The command `fastcolloc`."""

from ..storage import publish as _publish
from ._main import main

__all__ = ["main"]

_publish(globals())
