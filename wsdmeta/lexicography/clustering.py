"""Group unit vectors by k-means, with the number of groups chosen by silhouette."""

import numpy as np
from numpy.typing import NDArray

from wsdmeta.inference.scoring import Floats, normalised

MOST_GROUPS = 8
STARTS = 8  # of k-means, for each number of groups
ROUNDS = 50  # the most after one start
DIMENSIONS = 50
NEAR_DUPLICATE = 0.98  # a cosine
Groups = NDArray[np.intp]
"""For each point, the number of its group."""


def principal(vectors: Floats, count: int) -> Floats:
    """The centred vectors on their `count` main axes, by subspace iteration."""
    centred = vectors - vectors.mean(0)
    basis = np.random.default_rng(0).normal(size=(len(centred), count + 10))
    for _ in range(4):
        basis = np.linalg.qr(centred @ (centred.T @ basis))[0]
    axes = np.linalg.svd(basis.T @ centred, full_matrices=False)[2][:count]
    result: Floats = np.pad(centred @ axes.T, ((0, 0), (0, count - len(axes))))
    return result


def group(vectors: Floats, count: int | None) -> Groups:
    """Each vector's group, numbered from the largest. Too few to compare make one group."""
    points = principal(vectors, DIMENSIONS)
    rng = np.random.default_rng(0)
    if count:
        counts = [min(count, len(points))]
    else:
        counts = list(range(2, min(MOST_GROUPS, len(points) // 3) + 1))
    if not counts:
        return np.zeros(len(points), np.intp)
    tried = [_best_k_means(points, k, rng) for k in counts]
    best = max(tried, key=lambda groups: silhouette(points, groups))
    largest_first = np.argsort(-np.bincount(best), kind="stable")
    ranks: Groups = np.argsort(largest_first)[best]
    return ranks


def _best_k_means(points: Floats, count: int, rng: np.random.Generator) -> Groups:
    runs = [_k_means(points, count, rng) for _ in range(STARTS)]
    _, groups = min(runs, key=lambda run: run[0])
    return groups


def _k_means(points: Floats, count: int, rng: np.random.Generator) -> tuple[float, Groups]:
    """Run once from a k-means++ start, and return the sum of squares and the groups."""
    centres = points[[rng.integers(len(points))]]
    while len(centres) < count:
        gaps = _squared_distances(points, centres).min(1)
        if gaps.sum() <= 1e-9:  # every point is a centre already
            break
        centres = np.vstack([centres, points[rng.choice(len(points), p=gaps / gaps.sum())]])
    groups = np.full(len(points), -1)
    for _ in range(ROUNDS):
        squares = _squared_distances(points, centres)
        if np.array_equal(squares.argmin(1), groups):
            break
        groups = np.unique(squares.argmin(1), return_inverse=True)[1]
        centres = np.stack([points[groups == g].mean(0) for g in range(groups.max() + 1)])
    return float(squares.min(1).sum()), groups


def _squared_distances(points: Floats, centres: Floats) -> Floats:
    lengths = np.square(points).sum(1)[:, None] + np.square(centres).sum(1)
    squares: Floats = np.maximum(lengths - 2 * points @ centres.T, 0)
    return squares


def silhouette(points: Floats, groups: Groups) -> float:
    """Rousseeuw's score, over squared distances, whose means need only centres and variances."""
    sizes = np.bincount(groups)
    own = np.arange(len(points)), groups
    if len(sizes) < 2:
        return -1.0
    members = [points[groups == g] for g in range(len(sizes))]
    means = _squared_distances(points, np.stack([m.mean(0) for m in members]))
    means += np.array([m.var(0).sum() for m in members])
    inside = means[own] * sizes[groups] / np.maximum(sizes[groups] - 1, 1)
    means[own] = np.inf
    scores = (means.min(1) - inside) / np.maximum(np.maximum(means.min(1), inside), 1e-12)
    return float(np.where(sizes[groups] > 1, scores, 0).mean())


def typical(vectors: Floats, count: int) -> list[int]:
    """The indices nearest the centre, passing over any that nearly repeats one already chosen."""
    chosen: list[int] = []
    for i in np.argsort(-vectors @ normalised(vectors.mean(0)), kind="stable"):
        if len(chosen) < count and not (vectors[chosen] @ vectors[i] > NEAR_DUPLICATE).any():
            chosen.append(int(i))
    return chosen
