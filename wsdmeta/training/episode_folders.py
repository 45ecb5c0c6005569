"""From a corpus to a folder of training, validation and test episodes."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Unpack

from wsdmeta.arguments import checked
from wsdmeta.datasets.episode_files import FORMAT_VERSION, write_episodes
from wsdmeta.datasets.episodes import PaperSampler, word_episodes
from wsdmeta.datasets.noad import read_noad
from wsdmeta.datasets.semcor import read_semcor
from wsdmeta.datasets.splits import ambiguous, benchmark_split
from wsdmeta.datasets.tagged_sentences import uses_by_word
from wsdmeta.errors import WsdmetaError, quoted, warn
from wsdmeta.formats.options import FOR_EXAMPLES, Reading, ReadingOptions
from wsdmeta.progress import Report, silent
from wsdmeta.system.files import AnyPath, atomic_folder, optional_path, write_text
from wsdmeta.training.labelled_corpus import read_labelled_corpus, split_words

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


@checked
def make_episodes(
    output: AnyPath,
    *,
    corpus: AnyPath = "semcor-noad",
    size: int = 8,
    train_episodes: int = 10_000,
    split: str = "random",
    seed: int = 0,
    overlap: bool = False,
    data: AnyPath | None = None,
    language: str = "en",
    report: Report = silent,
    **reading: Unpack[ReadingOptions],
) -> EpisodeCounts:
    """Write `train.jsonl`, `validation.jsonl`, `test.jsonl` and `words.json` to a new folder.

    Args:
        corpus: semcor-noad, semcor, or any labelled file that `evaluate` reads.
    """
    corpus = os.fspath(corpus)
    if corpus not in READERS and not os.path.exists(corpus):
        remedy = f"Use {', '.join(READERS)}, or a labelled file."
        raise WsdmetaError(f"there is no corpus {quoted(corpus, 200)}.", remedy)
    if split not in SPLITS:
        raise WsdmetaError(f"there is no split {quoted(split)}.", f"Use {' or '.join(SPLITS)}.")
    if not 1 <= train_episodes <= MOST_EPISODES:
        remedy = f"Ask for 1 to {MOST_EPISODES:,}."
        raise WsdmetaError(f"cannot draw {train_episodes:,} training episodes.", remedy)
    with atomic_folder(Path(output)) as folder:
        report(f"Reading {corpus}", 0, None)
        if corpus in READERS:
            sentences = list(READERS[corpus](optional_path(data)))
        else:
            how = Reading.of(reading, FOR_EXAMPLES)
            sentences = read_labelled_corpus(corpus, how, language).sentences
        uses = uses_by_word(sentences, repeats=overlap)
        parts = split_words(uses, seed, corpus) if split == "random" else benchmark_split(uses)
        # Each part has its own generator, so that more training episodes leave the test alone.
        sampler = PaperSampler(parts.train, size, overlap=overlap)
        rng = Random(f"{seed}/train")
        episodes = {
            "train": [sampler(rng) for _ in range(train_episodes)],
            "validation": word_episodes(parts.validation, size, Random(f"{seed}/validation")),
            "test": word_episodes(parts.test, size, Random(f"{seed}/test")),
        }
        name = Path(corpus).name
        origin = {"corpus": name, "size": size, "split": split, "seed": seed, "overlap": overlap}
        for part, drawn in episodes.items():
            if not drawn:
                cause = f"no {part} word has more than {size} uses and at most {size} senses"
                warn(f"{cause}, so {part}.jsonl is empty.\n  Try another size.")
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
