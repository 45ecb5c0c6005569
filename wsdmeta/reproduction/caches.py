"""The frozen layers' output, kept in a reproduction's folder for all of its cells."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

import torch

from wsdmeta.encoders.base import Encoder
from wsdmeta.encoders.caches import DiskCache
from wsdmeta.example import Episode
from wsdmeta.progress import Report

BATCH = 128


def open_disk_cache(encoder: Encoder, output: Path, purpose: str = "") -> DiskCache | None:
    """The cache of this encoder's frozen stage, or None if that stage is not worth keeping."""
    if not encoder.frozen_identity:
        return None
    name = hashlib.sha256((encoder.frozen_identity + purpose).encode()).hexdigest()[:16]
    return DiskCache(output / "cache" / f"{name}.sqlite")


@torch.no_grad()
def fill_cache(
    encoder: Encoder, cache: DiskCache, episodes: Iterable[Episode], report: Report
) -> None:
    """Run the frozen stage ahead of time, when batches can be large and of one length."""
    examples = {x for episode in episodes for x in episode.support + episode.query}
    sequences = {encoder.cut(example).tokens for example in examples}
    missing = sorted(filter(cache.lacks, sequences), key=lambda tokens: (len(tokens), tokens))
    for first in range(0, len(missing), BATCH):
        report("Running the frozen layers", first, len(missing))
        # Another process may have added some since.
        if batch := list(filter(cache.lacks, missing[first : first + BATCH])):
            cache.put(dict(zip(batch, encoder.frozen_stage(batch), strict=True)))
