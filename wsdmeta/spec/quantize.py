"""Weights as small integers. Export and the preparation of a shipped difference share this."""

import numpy as np
from numpy.typing import NDArray

# Without VNNI, x86 adds pairs of byte products in 16 bits: 2 * 255 * 63 fits, 2 * 255 * 127 not.
LARGEST_CODE = 63
Floats = NDArray[np.float32]


def row_scales(matrix: Floats, step: float) -> Floats:
    """Each row's unit: `step` standard deviations, or more if its largest weight needs it.

    A coarser step uses fewer distinct codes, which then compress better.
    """
    scales = np.maximum(np.abs(matrix).max(1) / LARGEST_CODE, step * matrix.std(1))
    return np.where(scales > 0, scales, 1).astype(np.float32)


def codes(matrix: Floats, scales: Floats) -> NDArray[np.int8]:
    rounded: Floats = np.rint(matrix / scales[:, None]).clip(-LARGEST_CODE, LARGEST_CODE)
    return rounded.astype(np.int8)


def adapted(base: Floats, up: NDArray[np.float16], down: NDArray[np.float16]) -> Floats:
    """In double precision, so that every machine rounds to the same codes."""
    return (base + up.astype(np.float64) @ down.astype(np.float64)).astype(np.float32)
