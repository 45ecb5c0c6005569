"""Any labelled texts, pairs or mentions as few-shot episodes, sampled as in LEOPARD."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from random import Random

from wsdmeta.datasets.corpus import by_sense
from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Episode, Example


@dataclass(frozen=True)
class Task:
    name: str
    examples: Sequence[Example]


@dataclass(frozen=True)
class _Choice:
    name: str
    piles: Sequence[Sequence[Example]]
    weight: float


class TaskSampler:
    """Draws a task by the square root of its size, and then as many examples of each label.

    Labels become `task/label`, so that two tasks never share one.

    Args:
        label_pairs: make every pair of a task's labels a task of its own.
        most: how many examples of each label to draw from. It changes no task's weight.
    """

    def __init__(
        self, tasks: Iterable[Task], support: int, query: int, label_pairs: bool, most: int | None
    ) -> None:
        self.support, self.query = support, query
        self.choices: list[_Choice] = []
        self.labels: list[str] = []
        for task in tasks:
            piles = _piles(task)
            kept = [_named(task, pile, most) for pile in piles]
            self.labels += [str(pile[0].label) for pile in kept]
            for chosen in combinations(range(len(piles)), 2 if label_pairs else len(piles)):
                size = sum(len(piles[n]) for n in chosen)
                self.choices.append(_Choice(task.name, [kept[n] for n in chosen], size**0.5))

    def __call__(self, rng: Random) -> Episode:
        (choice,) = rng.choices(self.choices, [choice.weight for choice in self.choices])
        shots, queries = (max(1, n // len(choice.piles)) for n in (self.support, self.query))
        return _episode(choice.name, choice.piles, shots, queries, rng)


def task_episodes(task: Task, count: int, shots: int, queries: int, rng: Random) -> list[Episode]:
    """Over all the task's labels; `shots` and `queries` are for each label."""
    piles = _piles(task)
    return [_episode(task.name, piles, shots, queries, rng) for _ in range(count)]


def _episode(
    name: str, piles: Sequence[Sequence[Example]], shots: int, queries: int, rng: Random
) -> Episode:
    """A label with too few examples shares what it has, and the query never repeats the support."""
    support, query = [], []
    for pile in piles:
        drawn = rng.sample(pile, min(len(pile), shots + queries))
        cut = shots if len(drawn) == shots + queries else min(shots, (len(drawn) + 1) // 2)
        support += drawn[:cut]
        query += drawn[cut : cut + queries]
    return Episode(name, tuple(support), tuple(query))


def _piles(task: Task) -> list[list[Example]]:
    piles = sorted(by_sense(dict.fromkeys(task.examples)), key=lambda pile: str(pile[0].label))
    if len(piles) < 2 or min(map(len, piles)) < 2:
        remedy = "Give it at least two labels, each with at least two different examples."
        raise WsdmetaError("this task is too small to train on.", remedy, task.name)
    return piles


def _named(task: Task, pile: list[Example], most: int | None) -> list[Example]:
    kept = Random(0).sample(pile, most) if most and most < len(pile) else pile
    return [replace(example, label=f"{task.name}/{example.label}") for example in kept]
