"""The texts and targets on which a student imitates its teachers."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import torch
from torch import Tensor

from wsdmeta.datasets.phrases import FUNCTION_WORDS, TOKEN
from wsdmeta.datasets.tagged_sentences import sample_up_to
from wsdmeta.encoders.batches import length_batches, padded, span_weights
from wsdmeta.example import Episode, Example
from wsdmeta.spec.pieces import Tokens, Windower, Word
from wsdmeta.training.corpora import TrainingCorpora, is_held_out
from wsdmeta.training.recipe import DistillationSettings

CHANGED_TEXTS = 0.4
CHANGED_WORDS = 0.15
"""In that share of the texts, this share of the words gives way to words from other texts."""
NO_WORD = -1


@dataclass(frozen=True)
class Windows:
    """Windows of similar length, each with the same number of places for targets.

    Attributes:
        ids, mask: (windows, pieces)
        spans: (windows, targets, 2), each target's first piece and the one after its last
        words: (windows, targets), a number that one word's uses share, or `NO_WORD` if unused
        from_episode: (windows,), whether the first target is an episode's
        numbers: (windows,), each window's place in its step
    """

    ids: Tensor
    mask: Tensor
    spans: Tensor
    words: Tensor
    from_episode: Tensor
    numbers: Tensor

    def to(self, device: torch.device) -> "Windows":
        return Windows(**{name: tensor.to(device) for name, tensor in vars(self).items()})

    @property
    def targets(self) -> Tensor:
        """The weights of a mean over each target's pieces: (windows, targets, pieces)."""
        return span_weights(self.spans, self.ids.shape[1])


@dataclass(frozen=True)
class Window:
    """One of `Windows`, before it is padded."""

    tokens: Tokens
    targets: list[Word]
    from_episode: bool


class TextSampler:
    """Draws unlabelled texts by their sources' weights, and changes some of their words.

    The corpora are small, and a student would learn their topics by heart. Changed texts show it
    how the teachers treat rare words in new company.
    """

    def __init__(self, settings: DistillationSettings, sources: TrainingCorpora) -> None:
        self.corpora = [sources.texts(name) for name in settings.texts]
        self.weights = list(settings.texts.values())

    def __call__(self, rng: Random) -> str:
        (corpus,) = rng.choices(self.corpora, self.weights)
        text = rng.choice(corpus)
        if rng.random() >= CHANGED_TEXTS:
            return text
        (other,) = rng.choices(self.corpora, self.weights)
        words = text.split()
        for place, word in enumerate(words):
            if _is_content_word(word) and rng.random() < CHANGED_WORDS:
                # The longest of three is likely to be a rare word.
                candidates = sample_up_to(TOKEN.findall(rng.choice(other)), 3, rng)
                words[place] = max(candidates, key=len)
        return " ".join(words)


def cut_windows(
    episodes: Sequence[Episode], texts: Sequence[str], windower: Windower, most: int, rng: Random
) -> list[Window]:
    """A window for each example of the episodes, and then for each text.

    Random words make up each window's targets to `most`.
    """
    windows = []
    for episode in episodes:
        for example in episode.support + episode.query:
            pieces, words = windower.cut_with_words(example)
            own = Word(episode.name, pieces.first, pieces.last)
            others = [word for word in words if not own.first <= word.first < own.last]
            targets = [own, *_random_targets(others, most - 1, rng)]
            windows.append(Window(pieces.tokens, targets, True))
    for text in texts:
        pieces, words = windower.cut_with_words(Example(text, (0, 1)))
        windows.append(Window(pieces.tokens, _random_targets(words, most, rng), False))
    return windows


def _random_targets(words: Sequence[Word], count: int, rng: Random) -> list[Word]:
    allowed = [word for word in words if _is_content_word(word.text) and not is_held_out(word.text)]
    return sample_up_to(allowed, count, rng)


def as_tensors(windows: Sequence[Window], padding: int, device: torch.device) -> list[Windows]:
    """The windows in batches of a size that suits the device. The tensors stay on the CPU."""
    numbers: dict[str, int] = {}
    batches = []
    for batch in length_batches([window.tokens for window in windows], device):
        chosen = [windows[i] for i in batch]
        places = max(1, *(len(window.targets) for window in chosen))
        rows = []
        for window in chosen:
            row = [
                (numbers.setdefault(word.text.lower(), len(numbers)), word.first, word.last)
                for word in window.targets
            ]
            rows.append(row + [(NO_WORD, 0, 1)] * (places - len(row)))
        table = torch.tensor(rows)
        ids, mask = padded([window.tokens for window in chosen], padding)
        from_episode = torch.tensor([window.from_episode for window in chosen])
        spans, words = table[:, :, 1:], table[:, :, 0]
        batches.append(Windows(ids, mask, spans, words, from_episode, torch.tensor(batch)))
    return batches


def _is_content_word(word: str) -> bool:
    return word.isalpha() and len(word) > 1 and word.lower() not in FUNCTION_WORDS
