"""Words joined by the rows that hold them."""

from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from .._util import display
from ..results import Ranking
from ._arguments import check_axes, prepare_axes, take_best_rows
from ._labels import prepare_labels
from ._layout import lay_out

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FONT_POINTS = 10
# A label with its frame, in font sizes.
_LETTER_WIDTH, _FRAME_WIDTH, _LABEL_HEIGHT = 0.6, 1.0, 1.7
_MOST_WORDS = 500
_MOST_INCHES = 40


def network(ranking: Ranking, *, top: int | None = 40, ax: "Axes | None" = None) -> "Axes":
    """Draw each row as arrows from word to word, the thicker the better its score.

    The same ranking always gives the same picture.

    Parameters
    ----------
    ranking : Ranking
        Its rows have two words or more.
    top : int or None
        How many rows to draw; None for all.
    ax : Matplotlib axes, optional
        As in `bars`.
    """
    rows = take_best_rows(ranking, top)
    words = {word: None for row in rows for word in row.words}
    if len(words) > _MOST_WORDS:
        raise ValueError(
            f"a network shows {_MOST_WORDS} words at most; found {len(words):,}. Lower top"
        )
    places = {word: place for place, word in enumerate(words)}
    arrows: dict[tuple[int, int], float] = {}
    for row, strength in zip(rows, _compute_strengths(rows), strict=True):
        for ends in pairwise(places[word] for word in row.words):
            arrows.setdefault(ends, strength)
    if not arrows:
        raise ValueError("a network needs rows of two words or more. For single words, draw bars")

    labels, style = prepare_labels(words)
    widths = np.array([_FRAME_WIDTH + _LETTER_WIDTH * display.width(label) for label in labels])
    sizes = np.stack([widths, np.full(len(widths), _LABEL_HEIGHT)], axis=1)
    shape = 1.5 if ax is None else check_axes(ax).bbox.width / ax.bbox.height
    centres, extent = lay_out(sizes, np.array(list(arrows)), shape)
    width, height = (extent * _FONT_POINTS / 72).clip(1.5, _MOST_INCHES)
    if ax is None:
        ax = prepare_axes(None, (width, height))
    else:
        width, height = np.divide(ax.bbox.size, ax.figure.dpi)
    points = min(_FONT_POINTS, *(72 * np.array([width, height]) / extent))

    ax.set(xlim=(0, extent[0]), ylim=(extent[1], 0))
    ax.set_axis_off()
    frame = {"boxstyle": "round,pad=0.3", "facecolor": "#eaf2f8", "edgecolor": "none"}
    texts = [
        ax.text(
            x, y, label, size=points, color="0.1", ha="center", va="center", bbox=frame, **style
        )
        for (x, y), label in zip(centres, labels, strict=True)
    ]
    for (first, second), strength in arrows.items():
        if first == second:
            texts[first].set_text(f"{labels[first]} ↺")
            continue
        arrow = {
            "arrowstyle": "-|>",
            "color": "C0",
            "linewidth": (0.06 + 0.18 * strength) * points,
            "mutation_scale": 0.8 * points,
            "patchA": texts[first].get_bbox_patch(),
            "patchB": texts[second].get_bbox_patch(),
            "shrinkA": 1,
            "shrinkB": 1,
        }
        # After the labels, whose frames have no size until they are drawn.
        ax.annotate("", tuple(centres[second]), tuple(centres[first]), arrowprops=arrow, zorder=4)
    return ax


def _compute_strengths(rows: Ranking) -> list[float]:
    """From 1 for the first row's score to 0 for the last row's."""
    levels = np.cumsum(np.append(0, rows.scores[1:] != rows.scores[:-1]))
    return list(1 - levels / max(levels[-1], 1))
