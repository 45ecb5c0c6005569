"""Adapt a shipped model to some of the acronyms of the `terms` suite, and score it on the others.

    python benchmarks/adapting.py [--start default] [--split-seed 1] [--data DIR] [--output DIR]

The corpus has every use of an acronym, and each sense's long form as its definition. The acronyms
are split 60/15/25, as a recipe splits any corpus, and both models are scored on the last part. The
suite's own episodes leave out most of those words for having few uses, so these are drawn afresh.
Run it again to resume. It needs the corpus gladis.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from random import Random

import numpy as np
from scorer.running import ANNOTATE, Row, answer_queries, example_row, write_rows
from scorer.scoring import mean_f1, score
from scorer.suites import SUITES

import wsdmeta
from wsdmeta.datasets.tagged_sentences import Uses, by_sense
from wsdmeta.example import Episode, Example
from wsdmeta.reproduction.wsd.bootstrap import paired_bootstrap
from wsdmeta.training.labelled_corpus import corpus_split
from wsdmeta_cli.progress import progress

DRAWS = 10
MOST_QUERIES = 10  # for each sense
RECIPE = """start = {start}
data.corpus.file = "terms.jsonl"
data.split_seed = {seed}
"""


def long_form(sense: list[Example]) -> Example:
    return Example(sense[0].label, label=sense[0].label)


def corpus_rows(uses: Uses) -> Iterator[Row]:
    for word, examples in uses.items():
        for example in [*examples, *map(long_form, by_sense(examples))]:
            yield example_row(word, example)


def draw_episodes(uses: Uses, shots: int) -> Iterator[Episode]:
    """Up to `shots` examples of each sense, or at 0 its long form alone."""
    for (word, examples), draw in product(uses.items(), range(DRAWS)):
        rng = Random(f"{word}/{draw}")
        support, query = [], []
        for sense in by_sense({example.text: example for example in examples}.values()):
            rng.shuffle(sense)
            taught = min(shots, max(1, len(sense) - 1))
            support += sense[:taught] or [long_form(sense)]
            query += sense[taught : taught + MOST_QUERIES]
        if query:
            yield Episode(f"{word}#{draw}", tuple(support), tuple(query))


def f1_by_word(answers) -> np.ndarray:
    """The mean over each word's episodes, which are named `word#draw`."""
    by_word = defaultdict(list)
    for answer in answers:
        by_word[answer.episode.partition("#")[0]].append(answer)
    return np.array([mean_f1(by_word[word]) for word in sorted(by_word)])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--start", default="default")
    parser.add_argument("--split-seed", type=int, default=1)
    parser.add_argument("--data", type=Path, help="by default, where `wsdmeta data fetch` saves")
    parser.add_argument("--output", type=Path, default=Path("runs/adapting"))
    options = parser.parse_args()
    folder = options.output
    folder.mkdir(parents=True, exist_ok=True)
    uses = SUITES["terms"].read(options.data)
    write_rows(folder / "terms.jsonl", corpus_rows(uses))
    recipe = folder / "adapt.toml"
    recipe.write_text(RECIPE.format(start=json.dumps(options.start), seed=options.split_seed))
    with progress() as report:
        history = wsdmeta.train(recipe, folder / "run", report=report)
        if not (folder / "adapted").exists():
            wsdmeta.export(folder / "run", folder / "adapted", report=report)
    split, one_sense, _ = corpus_split(history.recipe.data)
    print(f"{len(split.train)} training words and {len(one_sense)} with one sense")
    print(f"{history.seconds:.0f} s, {history.validations}")
    unseen = {word: examples for word, examples in uses.items() if word.lower() in split.test}
    for shots in (0, 1, 3):
        episodes = list(draw_episodes(unseen, shots))
        by_word = []
        for model in (options.start, str(folder / "adapted")):
            answers = answer_queries([*ANNOTATE, "--model", model], episodes)
            print(f"shots {shots}:", model, json.dumps(score(episodes, answers)), flush=True)
            by_word.append(f1_by_word(answers))
        gain = paired_bootstrap(by_word[1] - by_word[0], np.random.default_rng(0))
        print(f"shots {shots}: gain on {len(by_word[0])} words:", gain, flush=True)


if __name__ == "__main__":
    main()
