"""Where the labels of a network go. Lengths are in font sizes, and y points down."""

import numpy as np
from scipy import sparse

from .._util.aliases import Floats, Integers

# An arrow's length where it runs level, and where it runs down.
_STEP = np.array([7.5, 4.0])
_BETWEEN_LABELS = np.array([2.0, 1.2])
_BETWEEN_GROUPS = np.array([1.6, 1.6])
_ROUNDS = 150


def lay_out(sizes: Floats, edges: Integers, shape: float) -> tuple[Floats, Floats]:
    """The centres of boxes of these sizes, and the whole's size: about `shape` times as wide."""
    from scipy.sparse import csgraph

    adjacent = np.zeros((len(sizes), len(sizes)))
    adjacent[edges[:, 0], edges[:, 1]] = 1
    graph = sparse.csr_matrix(adjacent)
    distances = csgraph.shortest_path(graph, directed=False, unweighted=True)
    n_groups, group_of = csgraph.connected_components(graph, directed=False)
    groups = [np.flatnonzero(group_of == group) for group in range(n_groups)]
    centres, extents = np.empty_like(sizes), np.empty((n_groups, 2))
    for group, words in enumerate(groups):
        own = _pushed_apart(_by_distances(distances[np.ix_(words, words)]) * _STEP, sizes[words])
        reach = (sizes[words] + _BETWEEN_GROUPS) / 2
        centres[words] = own - (own - reach).min(axis=0)
        extents[group] = (centres[words] + reach).max(axis=0)
    corners = _shelved(extents, shape)
    return centres + corners[group_of], (corners + extents).max(axis=0)


def _by_distances(distances: Floats) -> Floats:
    """Points about this far apart, by stress majorisation. A short chain runs downwards."""
    n = len(distances)
    if n <= 2 or (n <= 4 and distances[0].max() == n - 1):
        return np.stack([np.zeros(n), distances[0]], axis=1)
    squares = distances**2 - (distances**2).mean(axis=0)
    values, vectors = np.linalg.eigh((squares.mean(axis=1, keepdims=True) - squares) / 2)
    # Classical scaling puts the leaves of one word on one spot, so they are shaken apart.
    points = vectors[:, :-3:-1] * np.sqrt(values[:-3:-1].clip(0))
    points += np.random.default_rng(0).normal(0, 0.1, (n, 2))
    weights = 1 / np.where(distances > 0, distances, np.inf) ** 2
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, 1e-10, hermitian=True)
    for _ in range(_ROUNDS):
        offsets = points[:, None] - points
        pulls = weights * distances / np.hypot(*offsets.T).clip(1e-9)
        points = inverse @ (pulls[..., None] * offsets).sum(axis=1)
    # An eigenvector's sign is arbitrary. The first word goes to the upper left.
    turned: Floats = points * np.where(points[0] > 0, -1, 1)
    return turned


def _pushed_apart(centres: Floats, sizes: Floats) -> Floats:
    needed = (sizes[:, None] + sizes) / 2 + _BETWEEN_LABELS
    later = np.triu(np.ones((len(sizes), len(sizes))), 1)
    while True:
        offsets = centres[:, None] - centres
        overlaps = needed - np.abs(offsets)
        collide = (overlaps > 0.05).all(axis=2) & (later + later.T > 0)
        if not collide.any():
            return centres
        # Each pair parts along the axis where it overlaps less. The steady swelling makes room.
        axis = np.eye(2)[(overlaps / _STEP).argmin(axis=2)]
        away = np.where(offsets == 0, (later.T - later)[..., None], np.sign(offsets))
        centres = 1.003 * centres + (0.3 * overlaps * axis * away * collide[..., None]).sum(axis=1)


def _shelved(extents: Floats, shape: float) -> Floats:
    """The corners of boxes set side by side, the tallest first, each as high up as it fits."""
    width = max(np.sqrt(1.15 * shape * extents.prod(axis=1).sum()), extents[:, 0].max())
    skyline = np.zeros(int(np.ceil(width)))
    corners = np.empty_like(extents)
    for box in np.argsort(-extents[:, 1].round(3), kind="stable"):
        span = int(np.ceil(extents[box, 0]))
        floors = np.lib.stride_tricks.sliding_window_view(skyline, span).max(axis=1)
        left = int(floors.argmin())
        corners[box] = left, floors[left]
        skyline[left : left + span] = floors[left] + extents[box, 1]
    return corners
