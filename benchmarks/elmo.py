"""The time and memory of the ELMo encoder at the shapes of the paper's model, with random weights.

    OMP_NUM_THREADS=1 python benchmarks/elmo.py [--data DIR]

Random weights cost what real ones do, and say nothing about accuracy. The last line is for the
`costs` of a profile. It needs the corpus semcor-noad, and an idle machine.
"""

import argparse
import resource
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from random import Random

import torch
from msgspec.structs import replace
from scorer.running import BYTES_IN_MAXRSS

from wsdmeta.datasets.noad import read_noad
from wsdmeta.encoders.caches import DiskCache
from wsdmeta.encoders.elmo import ElmoEncoder
from wsdmeta.progress import silent
from wsdmeta.reproduction import standins
from wsdmeta.reproduction.caches import fill_cache
from wsdmeta.reproduction.profile import read_profile
from wsdmeta.reproduction.wsd.profile import WsdProfile
from wsdmeta.training.curriculum import paper_curriculum, paper_split

EPISODES = 20
SMALL, LARGE = 8, 32
PASSES = 200


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, help="by default, where `wsdmeta data fetch` saves")
    data = parser.parse_args().data
    changes = {"data": {"support_size": LARGE}}
    recipe = read_profile("paper", WsdProfile).recipe(changes, encoders="elmo", methods="fomaml")
    split = paper_split(recipe.data, read_noad(data))
    curriculum = paper_curriculum(recipe, split)
    episodes = [curriculum.sample(Random(0), number) for number in range(EPISODES)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        standins.write_bilm(folder / "bilm", standins.FULL_SIZE_BILM)
        began = time.perf_counter()
        encoder = ElmoEncoder(replace(recipe.encoder, base=str(folder / "bilm")))
        print(f"loading: {time.perf_counter() - began:.1f} s")

        def sentences(examples):
            return {encoder.cut(example).tokens for example in examples}

        words = sum(map(len, sentences(x for e in episodes for x in e.support + e.query)))
        cache = DiskCache(folder / "cache.sqlite")
        rate = words / seconds(lambda: fill_cache(encoder, cache, episodes, silent))
        print(f"frozen layers: {rate:.0f} words a second, on {words:,}")
        parts = split.train, split.validation, split.test
        total = sum(map(len, sentences(x for p in parts for uses in p.values() for x in uses)))
        print(f"the whole corpus: {total:,} words, {total * 4 * encoder.bilm.width / 1e9:.1f} GB")

        encoder.cache = cache
        features = encoder.prepare(episodes[0].support)

        def a_pass(size):
            return seconds(
                lambda: [encoder(features[:size]).sum().backward() for _ in range(PASSES)]
            )

        small, large = a_pass(SMALL) / PASSES, a_pass(LARGE) / PASSES
        cache.close()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * BYTES_IN_MAXRSS
    print(f"peak memory: {peak / 1e9:.1f} GB, with {torch.get_num_threads()} threads")
    each = (large - small) / (LARGE - SMALL)
    costs = f"per_pass = {small - SMALL * each:.2g}, per_example = {each:.2g}"
    print(f"elmo = {{ {costs}, once = {total / rate:.0f} }}")


if __name__ == "__main__":
    main()
