"""Divides a network into communities: words that have more edges among them than chance gives."""

import numpy as np

from .._util.aliases import Floats, Integers


def find_communities(n_words: int, ends: Integers) -> Integers:
    """Each word's community by the Louvain method, numbered from the largest.

    Words are visited in their order, so the result is always the same.
    """
    from scipy.sparse import csgraph

    links = np.zeros((n_words, n_words))
    links[ends[:, 0], ends[:, 1]] = links[ends[:, 1], ends[:, 0]] = 1
    np.fill_diagonal(links, 0)
    n_components, components = csgraph.connected_components(links, directed=False)
    communities = np.empty(n_words, np.int64)
    # Each component by itself: beside many lone pairs, even a large one would count as close-knit.
    for component in range(n_components):
        words = np.flatnonzero(components == component)
        communities[words] = component * n_words + _divide(links[np.ix_(words, words)])
    _, communities, sizes = np.unique(communities, return_inverse=True, return_counts=True)
    by_size: Integers = np.argsort(np.argsort(-sizes, kind="stable"))
    return by_size[communities]


def _divide(links: Floats) -> Integers:
    communities = np.arange(len(links))
    while links.any() and (merged := _move_nodes(links)).max() + 1 < len(links):
        communities = merged[communities]
        members = np.eye(merged.max() + 1)[merged]
        links = members.T @ links @ members
    return communities


def _move_nodes(links: Floats) -> Integers:
    """Move one node at a time to where it adds the most modularity, until none gains."""
    degrees, total = links.sum(axis=1), links.sum()
    communities, volumes = np.arange(len(links)), degrees.copy()
    has_moved = True
    while has_moved:
        has_moved = False
        for node, own in enumerate(communities.tolist()):
            volumes[own] -= degrees[node]
            shared = np.bincount(communities, links[node], len(links))
            shared[own] -= links[node, node]
            # These are whole numbers, so no rounding can move a node to and fro for ever.
            gains = shared * total - volumes * degrees[node]
            best = int(np.where(shared > 0, gains, -np.inf).argmax())
            if shared[best] and gains[best] > gains[own]:
                communities[node], has_moved = best, True
            volumes[communities[node]] += degrees[node]
    return np.unique(communities, return_inverse=True)[1]
