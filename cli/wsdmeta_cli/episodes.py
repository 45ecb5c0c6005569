"""wsdmeta episodes"""

from pathlib import Path
from typing import Annotated

from typer import Option

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.progress import progress
from wsdmeta_cli.terminal import print_table, printable

EXAMPLES = """\b
Examples:
  wsdmeta episodes --output episodes --size 8
  wsdmeta episodes --output episodes --corpus labelled.csv
  wsdmeta episodes -o episodes --corpus semcor --split benchmark --seed 1 --data corpora"""


def episodes(
    *,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="A new folder.")],
    corpus: Annotated[
        str,
        Option(
            metavar="NAME|FILE",
            help="semcor-noad (the paper's), semcor (WordNet senses) or a labelled file.",
        ),
    ] = "semcor-noad",
    size: Annotated[int, Option(metavar="N", help="Examples in each support set.")] = 8,
    train_episodes: Annotated[int, Option(metavar="N", help="How many to draw.")] = 10_000,
    split: Annotated[
        str, Option(metavar="NAME", help="random (60/15/25, by the seed) or benchmark (fixed).")
    ] = "random",
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same files.")] = 0,
    overlap: options.Overlap = False,
    data: options.Data = None,
    language: options.Language = None,
    reading: options.FileFlags,
) -> None:
    """Split a corpus's words, and write few-shot episodes."""
    with progress() as report:
        made = wsdmeta.make_episodes(
            output,
            corpus=corpus,
            size=size,
            train_episodes=train_episodes,
            split=split,
            seed=seed,
            overlap=overlap,
            data=data,
            language=language or "en",
            report=report,
            **reading.options,
        )
    print(
        f"{printable(corpus)}: {made.sentences:,} sentences, {made.tags:,} tags, "
        f"{made.lemmas:,} lemmas, {made.ambiguous:,} with several senses"
    )
    print_table(
        [
            (str(output / f"{part}.jsonl"), f"{made.words[part]:,} words", f"{number:,} episodes")
            for part, number in made.episodes.items()
        ]
    )
