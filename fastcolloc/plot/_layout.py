"""Where the words of a network go. Each is a box; lengths are in font sizes, and y points down."""

import numpy as np
import scipy

from .._util.aliases import Floats, Integers
from ._untangling import untangle

# The part of an edge that shows between two boxes, inside a community and between two.
_SHOWN_INSIDE, _SHOWN_BETWEEN = 1.8, 4.0
_BETWEEN_WORDS = np.array([1.0, 0.6])
_BETWEEN_COMPONENTS = 0.9
_WIDEST_RING = 14
_ROUNDS = 150


def lay_out(
    sizes: Floats, ends: Integers, communities: Integers, shape: float
) -> tuple[Floats, Floats]:
    """The centres of boxes of these sizes, and the whole's size: about `shape` times as wide."""
    from scipy.sparse import csgraph

    ends = np.unique(np.sort(ends[ends[:, 0] != ends[:, 1]], axis=1), axis=0)
    lengths = _choose_lengths(sizes, ends, communities)
    graph = scipy.sparse.csr_matrix((lengths, ends.T.astype(np.int32)), (len(sizes), len(sizes)))
    distances = csgraph.shortest_path(graph, directed=False)
    n_components, component_of = csgraph.connected_components(graph, directed=False)
    centres, footprints = np.empty_like(sizes), []
    for component in range(n_components):
        words = np.flatnonzero(component_of == component)
        own_ends = np.searchsorted(words, ends[component_of[ends[:, 0]] == component])
        own = _lay_out_component(sizes[words], own_ends, distances[np.ix_(words, words)])
        reach = sizes[words] / 2 + _BETWEEN_COMPONENTS
        centres[words] = own - (own - reach).min(axis=0)
        footprints.append(_trace_footprint(centres[words], reach, own_ends))
    centres += _pack(footprints, shape)[component_of]
    return centres, (centres + sizes / 2 + _BETWEEN_COMPONENTS).max(axis=0)


def _choose_lengths(sizes: Floats, ends: Integers, communities: Integers) -> Floats:
    """How long each edge should be."""
    spans = sizes.mean(axis=1)
    is_inside = communities[ends[:, 0]] == communities[ends[:, 1]]
    # A word with many neighbours needs a wide ring to hold them, or a disc if they are very many.
    around = np.bincount(ends.ravel(), spans[ends[:, ::-1]].ravel() + 1, len(sizes))
    discs = np.sqrt(around * spans.mean() / 4)
    rings = np.minimum(around / (2 * np.pi), np.maximum(discs, _WIDEST_RING))
    shortest = np.maximum(spans[ends].mean(axis=1) + _SHOWN_INSIDE, rings[ends].max(axis=1))
    lengths: Floats = shortest + (_SHOWN_BETWEEN - _SHOWN_INSIDE) * ~is_inside
    return lengths


def _lay_out_component(sizes: Floats, ends: Integers, distances: Floats) -> Floats:
    if len(sizes) <= 2:
        # One above the other, where even long labels leave the edge in sight.
        return np.array([[0, 0], [0, sizes[:, 1].mean() + _SHOWN_INSIDE]])[: len(sizes)]
    centres = _push_apart(_place_by_distances(distances), sizes)
    return untangle(centres, sizes + _BETWEEN_WORDS, ends, distances)


def _place_by_distances(distances: Floats) -> Floats:
    """Points about this far apart, by stress majorisation."""
    squares = distances**2 - (distances**2).mean(axis=0)
    values, vectors = np.linalg.eigh((squares.mean(axis=1, keepdims=True) - squares) / 2)
    # Classical scaling puts the leaves of one word on one spot, so they are shaken apart.
    points = vectors[:, :-3:-1] * np.sqrt(values[:-3:-1].clip(0))
    points += np.random.default_rng(0).normal(0, 0.5, points.shape)
    weights = 1 / np.where(distances > 0, distances, np.inf) ** 2
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, 1e-10, hermitian=True)
    for _ in range(_ROUNDS):
        offsets = points[:, None] - points
        pulls = weights * distances / np.hypot(*offsets.T).clip(1e-9)
        points = inverse @ (pulls[..., None] * offsets).sum(axis=1)
    # An eigenvector's sign is arbitrary. The first word goes to the upper left.
    turned: Floats = points * np.where(points[0] > 0, -1, 1)
    return turned


def _push_apart(centres: Floats, sizes: Floats) -> Floats:
    needed = (sizes[:, None] + sizes) / 2 + _BETWEEN_WORDS
    later = np.triu(np.ones((len(sizes), len(sizes))), 1)
    while True:
        offsets = centres[:, None] - centres
        overlaps = needed - np.abs(offsets)
        collide = (overlaps > 0.05).all(axis=2) & (later + later.T > 0)
        if not collide.any():
            return centres
        # Each pair parts along the axis where it overlaps less. The steady swelling makes room.
        axis = np.eye(2)[overlaps.argmin(axis=2)]
        away = np.where(offsets == 0, (later.T - later)[..., None], np.sign(offsets))
        centres = 1.003 * centres + (0.3 * overlaps * axis * away * collide[..., None]).sum(axis=1)


def _trace_footprint(centres: Floats, reach: Floats, ends: Integers) -> Floats:
    """A grid of (x, y) cells a font size wide, with 1 for those that a component takes up."""
    from scipy import ndimage

    footprint = np.zeros(np.ceil((centres + reach).max(axis=0)).astype(int), np.bool_)
    for first, second in centres[ends]:
        steps = np.linspace(first, second, 2 * int(np.hypot(*(second - first))) + 2)
        footprint[*steps.astype(int).T] = True
    footprint = ndimage.binary_dilation(footprint, iterations=2)
    for low, high in zip(centres - reach, centres + reach, strict=True):
        footprint[round(low[0]) : round(high[0]), round(low[1]) : round(high[1])] = True
    filled: Floats = ndimage.binary_fill_holes(footprint).astype(np.float64)
    return filled


def _pack(footprints: list[Floats], shape: float) -> Floats:
    """The corner of each footprint: the largest goes first, and each as high up as it fits."""
    from scipy import fft

    areas = np.array([footprint.sum() for footprint in footprints])
    sides = np.array([footprint.shape for footprint in footprints])
    width = max(int(np.sqrt(1.35 * shape * areas.sum())), sides[:, 0].max())
    taken, bottom = np.zeros((width, sides[:, 1].sum())), 0
    corners = np.empty((len(footprints), 2))
    for i in np.argsort(-areas, kind="stable"):
        (wide, high), room = sides[i], taken[:, : bottom + sides[i, 1]]
        # The correlation counts the cells that clash, at every corner at once.
        spectrum = fft.rfft2(room) * fft.rfft2(footprints[i], room.shape).conj()
        clashes = fft.irfft2(spectrum, room.shape)[: width - wide + 1, : bottom + 1]
        top, left = np.argwhere(clashes.T < 0.5)[0]
        taken[left : left + wide, top : top + high] += footprints[i]
        corners[i], bottom = (left, top), max(bottom, top + high)
    return corners
