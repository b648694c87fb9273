"""The arguments that the plots share."""

from typing import TYPE_CHECKING

from .._util import checks
from .._util.errors import Message, Option
from ..results import Ranking

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def take_best_rows(ranking: object, top: int | None) -> Ranking:
    if not isinstance(ranking, Ranking):
        raise TypeError(
            f"ranking must be a Ranking; found {checks.describe(ranking)}. "
            "Make one with fc.collocations or a table's rank method"
        )
    if not len(ranking):
        raise ValueError(
            Message(
                "ranking has no rows to draw. Lower ",
                Option("min_count"),
                ", or loosen its filters",
            )
        )
    return ranking if top is None else ranking[: checks.integer("top", top, 1)]


def prepare_axes(ax: "Axes | None", inches: tuple[float, float]) -> "Axes":
    """The caller's axes, or those of a new figure of this size."""
    if ax is None:
        pyplot = checks.import_extra("matplotlib.pyplot", "plot")
        ax = pyplot.subplots(figsize=inches, layout="constrained")[1]
    return check_axes(ax)


def check_axes(ax: object) -> "Axes":
    if not isinstance(ax, checks.import_extra("matplotlib.axes", "plot").Axes):
        raise TypeError(f"ax must be one Matplotlib Axes; found {checks.describe(ax)}")
    return ax  # type: ignore[no-any-return]
