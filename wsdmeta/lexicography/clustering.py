"""Group unit vectors by k-means, with the number of groups chosen by silhouette."""

import numpy as np
from numpy.typing import NDArray

from wsdmeta.inference.scoring import Floats, normalised

MOST_GROUPS, STARTS, ROUNDS, DIMENSIONS = 8, 8, 50, 50
Groups = NDArray[np.intp]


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
    points, rng = principal(vectors, DIMENSIONS), np.random.default_rng(0)
    counts = (
        [min(count, len(points))] if count else range(2, min(MOST_GROUPS, len(points) // 3) + 1)
    )
    tried = [
        min((_means(points, k, rng) for _ in range(STARTS)), key=lambda t: t[0])[1] for k in counts
    ]
    best = max(
        tried, key=lambda groups: silhouette(points, groups), default=np.zeros(len(points), int)
    )
    ranks: Groups = np.argsort(np.argsort(-np.bincount(best), kind="stable"))[best]
    return ranks


def _means(points: Floats, count: int, rng: np.random.Generator) -> tuple[float, Groups]:
    """One run from a k-means++ start: its sum of squares, and its groups."""
    centres = points[[rng.integers(len(points))]]
    while len(centres) < count and (gaps := _squares(points, centres).min(1)).sum() > 1e-9:
        centres = np.vstack([centres, points[rng.choice(len(points), p=gaps / gaps.sum())]])
    groups = np.full(len(points), -1)
    for _ in range(ROUNDS):
        squares = _squares(points, centres)
        if np.array_equal(squares.argmin(1), groups):
            break
        groups = np.unique(squares.argmin(1), return_inverse=True)[1]
        centres = np.stack([points[groups == g].mean(0) for g in range(groups.max() + 1)])
    return float(squares.min(1).sum()), groups


def _squares(points: Floats, centres: Floats) -> Floats:
    lengths = np.square(points).sum(1)[:, None] + np.square(centres).sum(1)
    squares: Floats = np.maximum(lengths - 2 * points @ centres.T, 0)
    return squares


def silhouette(points: Floats, groups: Groups) -> float:
    """Rousseeuw's, over squared distances, whose means need only each group's centre and spread."""
    sizes, own = np.bincount(groups), (np.arange(len(points)), groups)
    if len(sizes) < 2:
        return -1.0
    members = [points[groups == g] for g in range(len(sizes))]
    means = _squares(points, np.stack([m.mean(0) for m in members]))
    means += np.array([m.var(0).sum() for m in members])
    inside = means[own] * sizes[groups] / np.maximum(sizes[groups] - 1, 1)
    means[own] = np.inf
    scores = (means.min(1) - inside) / np.maximum(np.maximum(means.min(1), inside), 1e-12)
    return float(np.where(sizes[groups] > 1, scores, 0).mean())


def typical(vectors: Floats, count: int) -> list[int]:
    """Those nearest the centre, passing over any that nearly repeats one already chosen."""
    chosen: list[int] = []
    for i in np.argsort(-vectors @ normalised(vectors.mean(0)), kind="stable"):
        if len(chosen) < count and not (vectors[chosen] @ vectors[i] > 0.98).any():
            chosen.append(int(i))
    return chosen
