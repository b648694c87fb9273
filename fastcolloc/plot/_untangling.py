"""Moves the words of a network, one at a time, off the edges of others."""

import numpy as np

from .._util.aliases import Floats, Integers, Mask

# What each fault costs, beside the squared relative error of each distance.
_OVERLAP, _EDGE_OVER_WORD, _CROSSING = 1000, 3, 0.3
# An edge's own length matters more than the distances along longer paths.
_WEIGHT_OF_AN_EDGE = 3
_PLACES_TRIED = 40
_ROUNDS = 14
# Pairs of edges compared in all rounds. A tangle too dense to gain much gets few rounds, or none.
_MOST_COMPARISONS = 1_000_000
_FIRST_STEP, _LAST_STEP = 7.0, 0.7


def untangle(centres: Floats, sizes: Floats, ends: Integers, distances: Floats) -> Floats:
    """Better centres for boxes that do not overlap, and that should be `distances` apart."""
    centres, random = centres.copy(), np.random.default_rng(0)
    n_rounds = min(_ROUNDS, _MOST_COMPARISONS // len(ends) ** 2)
    for step in np.geomspace(_FIRST_STEP, _LAST_STEP, n_rounds):
        for word in range(len(centres)):
            places = centres[word] + random.normal(0, step, (_PLACES_TRIED, 2))
            places[0] = centres[word]
            costs = _compute_costs(word, places, centres, sizes / 2, ends, distances[word])
            centres[word] = places[costs.argmin()]
    return centres


def _compute_costs(
    word: int, places: Floats, centres: Floats, halves: Floats, ends: Integers, distances: Floats
) -> Floats:
    """How bad each of `places` is for a word, while all the others stay."""
    is_own = (ends == word).any(axis=1)
    neighbours, foreign = ends[is_own].sum(axis=1) - word, ends[~is_own]
    others = np.flatnonzero(np.arange(len(centres)) != word)
    weights = np.ones(len(centres))
    weights[neighbours] = _WEIGHT_OF_AN_EDGE

    offsets = places[:, None] - centres[others]
    errors = np.hypot(offsets[..., 0], offsets[..., 1]) / distances[others] - 1
    gaps = np.abs(offsets) - halves[others] - halves[word]
    overlaps = np.maximum(gaps[..., 0], gaps[..., 1]) < -0.05

    # The axes below are: place, own edge, and other word or edge.
    here, there = places[:, None, None], centres[neighbours, None]
    firsts, seconds = centres[foreign[:, 0]], centres[foreign[:, 1]]
    covered = _pass_over(firsts, seconds, places[:, None], halves[word])
    covering = _pass_over(here, there, centres[others], halves[others])
    covering &= neighbours[:, None] != others
    crossings = _separate(here, there, firsts, seconds) & _separate(firsts, seconds, here, there)
    costs: Floats = (
        errors**2 @ weights[others]
        + _OVERLAP * overlaps.sum(axis=1)
        + _EDGE_OVER_WORD * (covered.sum(axis=1) + covering.sum(axis=(1, 2)))
        + _CROSSING * crossings.sum(axis=(1, 2))
    )
    return costs


def _pass_over(starts: Floats, stops: Floats, centres: Floats, halves: Floats) -> Mask:
    """Whether segments meet boxes: they do unless x, y or the segment's normal divides them."""
    dx, dy = ((stops[..., axis] - starts[..., axis]) / 2 for axis in (0, 1))
    x, y = centres[..., 0] - (starts[..., 0] + dx), centres[..., 1] - (starts[..., 1] + dy)
    wide, high = halves[..., 0], halves[..., 1]
    meet: Mask = (abs(x) < wide + abs(dx)) & (abs(y) < high + abs(dy))
    return meet & (abs(dx * y - dy * x) < wide * abs(dy) + high * abs(dx))


def _separate(starts: Floats, stops: Floats, firsts: Floats, seconds: Floats) -> Mask:
    """Whether the lines through `starts` and `stops` have two points on different sides."""
    x, y = starts[..., 0], starts[..., 1]
    dx, dy = stops[..., 0] - x, stops[..., 1] - y
    one, other = (dx * (p[..., 1] - y) - dy * (p[..., 0] - x) for p in (firsts, seconds))
    are_apart: Mask = one * other < -1e-9
    return are_apart
