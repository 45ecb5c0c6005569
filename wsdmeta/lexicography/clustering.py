"""Group unit vectors by k-means."""

import numpy as np
from numpy.typing import NDArray

from wsdmeta.inference.scoring import Floats, normalised

MOST_GROUPS = 16
STARTS = 8  # of k-means
ROUNDS = 50  # the most after one start
DIMENSIONS = 50
NEAR_DUPLICATE = 0.98  # a cosine
Groups = NDArray[np.intp]
"""For each point, the number of its group."""


def principal(vectors: Floats, count: int) -> Floats:
    """The centred vectors on their `count` main axes."""
    result: Floats = (vectors - vectors.mean(0)) @ main_axes(vectors, count).T
    return result


def main_axes(vectors: Floats, count: int) -> Floats:
    """By subspace iteration: (count, width). Any that the vectors do not span are zero."""
    centred = vectors - vectors.mean(0)
    basis = np.random.default_rng(0).normal(size=(len(centred), count + 10))
    for _ in range(4):
        basis = np.linalg.qr(centred @ (centred.T @ basis))[0]
    axes = np.linalg.svd(basis.T @ centred, full_matrices=False)[2][:count]
    return np.pad(axes, ((0, count - len(axes)), (0, 0)))


def group(vectors: Floats, count: int | None) -> Groups:
    """Each vector's group, numbered from the largest.

    The usual count errs towards too many, since merging groups is easier than splitting them.
    """
    count = count or min(MOST_GROUPS, round((len(vectors) / 2) ** 0.5))
    points = principal(vectors, DIMENSIONS)
    best = _best_k_means(points, min(count, len(points)), np.random.default_rng(0))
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


def typical(vectors: Floats, count: int) -> list[int]:
    """The indices nearest the centre, passing over any that nearly repeats one already chosen."""
    chosen: list[int] = []
    for i in np.argsort(-vectors @ normalised(vectors.mean(0)), kind="stable"):
        if len(chosen) < count and not (vectors[chosen] @ vectors[i] > NEAR_DUPLICATE).any():
            chosen.append(int(i))
    return chosen
