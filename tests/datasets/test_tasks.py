from collections import Counter
from random import Random

import pytest

from wsdmeta.datasets.tasks import Task, TaskSampler
from wsdmeta.example import Example


def test_label_pairs_are_tasks_drawn_by_the_square_root_of_their_size():
    def task(name, sizes):
        rows = ((label, n) for label, size in enumerate(sizes) for n in range(size))
        return Task(name, [Example(f"{label} {n}", label=str(label)) for label, n in rows])

    sampler = TaskSampler([task("a", [800, 800]), task("b", [50] * 3)], 8, 4, True, 20)
    rng = Random(0)
    episodes = [sampler(rng) for _ in range(3500)]
    shares = Counter(frozenset(x.label for x in episode.support) for episode in episodes)
    assert sorted(shares.values()) == pytest.approx([500, 500, 500, 2000], rel=0.12)
    assert all(len({*e.support}) == 8 and not {*e.support} & {*e.query} for e in episodes)
