"""Any labelled texts, pairs or mentions as few-shot episodes, sampled as in LEOPARD."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from random import Random

from wsdmeta.datasets.tagged_sentences import by_sense, sample_up_to
from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Episode, Example


@dataclass(frozen=True)
class Task:
    name: str
    examples: Sequence[Example]


@dataclass(frozen=True)
class _Choice:
    """Some of a task's labels, with the examples of each, and the weight of drawing them."""

    name: str
    classes: Sequence[Sequence[Example]]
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
        self.support = support
        self.query = query
        self.choices: list[_Choice] = []
        self.labels: list[str] = []
        for task in tasks:
            classes = _classes(task)
            kept = [_named(task, examples, most) for examples in classes]
            self.labels += [str(examples[0].label) for examples in kept]
            ways = 2 if label_pairs else len(classes)
            for chosen in combinations(range(len(classes)), ways):
                size = sum(len(classes[n]) for n in chosen)
                self.choices.append(_Choice(task.name, [kept[n] for n in chosen], size**0.5))

    def __call__(self, rng: Random) -> Episode:
        (choice,) = rng.choices(self.choices, [choice.weight for choice in self.choices])
        shots = max(1, self.support // len(choice.classes))
        queries = max(1, self.query // len(choice.classes))
        return _episode(choice.name, choice.classes, shots, queries, rng)


def task_episodes(task: Task, count: int, shots: int, queries: int, rng: Random) -> list[Episode]:
    """Draw episodes over all the task's labels. `shots` and `queries` are for each label."""
    classes = _classes(task)
    return [_episode(task.name, classes, shots, queries, rng) for _ in range(count)]


def _episode(
    name: str, classes: Sequence[Sequence[Example]], shots: int, queries: int, rng: Random
) -> Episode:
    """Draw a support and a query that have no example in common."""
    support = []
    query = []
    for examples in classes:
        drawn = sample_up_to(examples, shots + queries, rng)
        cut = shots
        if len(drawn) < shots + queries:  # too few, so the support takes no more than half
            cut = min(shots, (len(drawn) + 1) // 2)
        support += drawn[:cut]
        query += drawn[cut : cut + queries]
    return Episode(name, tuple(support), tuple(query))


def _classes(task: Task) -> list[list[Example]]:
    """The task's distinct examples, grouped by label, with the labels in alphabetical order."""
    classes = by_sense(dict.fromkeys(task.examples))
    classes.sort(key=lambda examples: str(examples[0].label))
    if len(classes) < 2 or min(map(len, classes)) < 2:
        remedy = "Give it at least two labels, each with at least two different examples."
        raise WsdmetaError("this task is too small to train on.", remedy, task.name)
    return classes


def _named(task: Task, examples: list[Example], most: int | None) -> list[Example]:
    """At most `most` of the examples, with the task's name put before their label."""
    if most and most < len(examples):
        examples = Random(0).sample(examples, most)
    return [replace(example, label=f"{task.name}/{example.label}") for example in examples]
