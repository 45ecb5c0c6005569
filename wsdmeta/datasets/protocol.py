"""From a corpus to a folder of training, validation and test episodes."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from random import Random

from wsdmeta.datasets.corpus import uses_by_word
from wsdmeta.datasets.episode_files import FORMAT_VERSION, write_episodes
from wsdmeta.datasets.episodes import PaperSampler, word_episodes
from wsdmeta.datasets.noad import read_noad
from wsdmeta.datasets.semcor import read_semcor
from wsdmeta.datasets.splits import ambiguous, benchmark_split, random_split
from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.progress import Report, silent
from wsdmeta.system.files import AnyPath, atomic_folder, write_text

READERS = {"semcor-noad": read_noad, "semcor": read_semcor}
SPLITS = ("random", "benchmark")
MOST_EPISODES = 1_000_000


@dataclass(frozen=True)
class EpisodeCounts:
    """The first four describe the corpus; `words` and `episodes` are by part of the split."""

    sentences: int
    tags: int
    lemmas: int
    ambiguous: int
    words: dict[str, int]
    episodes: dict[str, int]


def make_episodes(
    output: AnyPath,
    *,
    corpus: str = "semcor-noad",
    size: int = 8,
    train_episodes: int = 10_000,
    split: str = "random",
    seed: int = 0,
    overlap: bool = False,
    data: AnyPath | None = None,
    report: Report = silent,
) -> EpisodeCounts:
    """Write `train.jsonl`, `validation.jsonl`, `test.jsonl` and `words.json` to a new folder."""
    _require_choice("corpus", corpus, READERS)
    _require_choice("split", split, SPLITS)
    if not 1 <= train_episodes <= MOST_EPISODES:
        remedy = f"Ask for 1 to {MOST_EPISODES:,}."
        raise WsdmetaError(f"cannot draw {train_episodes:,} training episodes.", remedy)
    with atomic_folder(Path(output)) as folder:
        report(f"Reading {corpus}", 0, None)
        sentences = list(READERS[corpus](None if data is None else Path(data)))
        uses = uses_by_word(sentences, repeats=overlap)
        parts = random_split(uses, Random(seed)) if split == "random" else benchmark_split(uses)
        # Each part has its own generator, so that more training episodes leave the test alone.
        sampler = PaperSampler(parts.train, size, overlap=overlap)
        rng = Random(f"{seed}/train")
        episodes = {
            "train": [sampler(rng) for _ in range(train_episodes)],
            "validation": word_episodes(parts.validation, size, Random(f"{seed}/validation")),
            "test": word_episodes(parts.test, size, Random(f"{seed}/test")),
        }
        origin = {"corpus": corpus, "size": size, "split": split, "seed": seed, "overlap": overlap}
        for part, drawn in episodes.items():
            write_episodes(folder / f"{part}.jsonl", drawn, origin)
        words = {part: list(getattr(parts, part)) for part in episodes}
        write_text(folder / "words.json", json.dumps({"format_version": FORMAT_VERSION, **words}))
    return EpisodeCounts(
        sentences=len(sentences),
        tags=sum(len(sentence.tags) for sentence in sentences),
        lemmas=len(uses),
        ambiguous=len(ambiguous(uses_by_word(sentences, repeats=True))),
        words={part: len(listed) for part, listed in words.items()},
        episodes={part: len(drawn) for part, drawn in episodes.items()},
    )


def _require_choice(kind: str, name: str, choices: Collection[str]) -> None:
    if name not in choices:
        raise WsdmetaError(f"there is no {kind} {quoted(name)}.", f"Use {' or '.join(choices)}.")
