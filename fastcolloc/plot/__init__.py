"""Pictures of rankings and pair tables. Needs the extra `plot`."""

from ..storage import publish as _publish
from ._charts import bars, heatmap
from ._network import network
from ._trend import trend

__all__ = ["bars", "heatmap", "network", "trend"]

_publish(globals())
