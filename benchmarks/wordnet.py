"""WordNet tagging on the test sets of Raganato et al. (2017), beside NLTK's Lesk.

    python benchmarks/wordnet.py [--model accurate] [--data DIR] [--set ALL] [--only raw]

It needs the corpus raganato, the `wordnet` extra and an English pipeline for spaCy. Each time is
that of a whole process with an empty cache, so run it on an idle machine.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median

from scorer.running import ANNOTATE
from scorer.scoring import auroc

import wsdmeta
from wsdmeta.datasets.locations import locate
from wsdmeta.formats.annotated.all_words import read_keys, read_unified
from wsdmeta.formats.rows import Row
from wsdmeta.metrics import calibration_error
from wsdmeta.progress import silent
from wsdmeta.tagging.options import Options, open_tagger
from wsdmeta.wordnet.semcor_uses import nltk_corpus
from wsdmeta.wordnet.words import pos_letter

FIRST_SENTENCE = "The old farmer moored his small boat by the muddy bank of the river."
FIRST_RUNS = 5
Figure = tuple[str, float]


@dataclass(frozen=True)
class Bench:
    source: Path
    rows: list[Row]
    gold: dict[str, set[str]]
    model: str
    folder: Path

    def annotate(self, source: Path, **more: str) -> tuple[list[list[dict]], float]:
        """Each row's answers, and the seconds that the command took. `more` are its variables."""
        output = self.folder / "tagged.jsonl"
        command = [*ANNOTATE, source, "--wordnet", "--model", self.model, "--output", output]
        with tempfile.TemporaryDirectory() as cache:
            # Another model is prepared in the cache folder, so its vectors are kept out instead.
            empty = (
                {"WSDMETA_CACHE": cache} if self.model == "default" else {"WSDMETA_CACHE_MB": "0"}
            )
            began = time.perf_counter()
            subprocess.run(command, env=os.environ | empty | more, check=True)
            seconds = time.perf_counter() - began
        lines = output.read_text("utf-8").splitlines()
        output.unlink()
        return [json.loads(line)["senses"] for line in lines], seconds

    def at_instances(self, answers: list[list[dict]]) -> dict[str, dict]:
        """The answers that have exactly the span of an instance, by its id."""
        found = {}
        for row, entries in zip(self.rows, answers, strict=True):
            by_span = {(entry["start"], entry["end"]): entry for entry in entries}
            found |= {x.id: by_span[x.span] for x in row.markup.instances if x.span in by_span}
        return found

    def scores(self, keys: dict[str, str]) -> list["wsdmeta.KeyScore"]:
        path = self.folder / "answers.key"
        path.write_text("".join(f"{name} {key}\n" for name, key in keys.items()))
        return wsdmeta.score_keys(self.source, path)


def given(bench: Bench) -> Iterator[Figure]:
    """The usual task, in which the words, their lemmas and their parts of speech are given."""
    answers, seconds = bench.annotate(bench.source)
    yield from _accuracy(bench, bench.at_instances(answers))
    yield "words a second", len(bench.gold) / seconds


def raw(bench: Bench, **variables: str) -> Iterator[Figure]:
    """The same sentences as plain text. An instance that is not found gets no answer."""
    path = bench.folder / "plain.jsonl"
    texts = (row.markup.text.replace("_", " ") for row in bench.rows)
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    answers, seconds = bench.annotate(path, **variables)
    found = bench.at_instances(answers)
    yield from _accuracy(bench, found)
    yield "found", len(found) / len(bench.gold)
    yield (
        "right, of all",
        sum(x["sense"] in bench.gold[n] for n, x in found.items()) / len(bench.gold),
    )
    yield "words a second", sum(map(len, answers)) / seconds


def spacy(bench: Bench) -> Iterator[Figure]:
    """As `raw`, with spaCy's lemmas and parts of speech."""
    return raw(bench, WSDMETA_SPACY="en_core_web_sm")


def _accuracy(bench: Bench, answers: dict[str, dict]) -> Iterator[Figure]:
    for score in bench.scores({name: entry["sense"] for name, entry in answers.items()}):
        yield f"F1, {score.part}", score.f1
    outcomes = [(x["confidence"], x["sense"] in bench.gold[name]) for name, x in answers.items()]
    yield "calibration error", calibration_error(outcomes)
    yield "poor fit", fmean(entry["fit"] < wsdmeta.NONE_BELOW for entry in answers.values())


def withheld(bench: Bench) -> Iterator[Figure]:
    """Each use is judged twice: with all its word's senses, and without the right ones."""
    tagger = open_tagger(Options(bench.model, wordnet=True))
    wordnet = tagger.wordnet
    targets, whole, lacking = [], [], []
    for row in bench.rows:
        for token in row.markup.instances:
            target = wordnet.at(token.lemma, row.markup.text, token.span, token.pos)
            senses = wordnet.dictionary.senses(target.word, target.pos)
            if wrong := [x for x in senses if x.entry.key not in bench.gold[token.id]]:
                targets.append(target)
                whole.append(senses)
                lacking.append(wrong)
    vectors = tagger.model.embed([target.use for target in targets], in_full=True)
    with tagger.model.workers() as workers:
        known = wordnet.judge_among(whole, targets, vectors, workers, silent)
        unknown = wordnet.judge_among(lacking, targets, vectors, workers, silent)
    yield "uses", len(targets)
    yield "AUROC of fit", auroc([x.fit for x in known], [x.fit for x in unknown])
    for name, predictions in (("with the right sense", known), ("without it", unknown)):
        yield f"poor fit, {name}", fmean(x.fit < wsdmeta.NONE_BELOW for x in predictions)
        yield f"flagged ok, {name}", fmean(x.flag == "ok" for x in predictions)


def first(bench: Bench) -> Iterator[Figure]:
    path = bench.folder / "first.txt"
    path.write_text(FIRST_SENTENCE)
    yield "seconds", median(bench.annotate(path)[1] for _ in range(FIRST_RUNS))


def lesk(bench: Bench) -> Iterator[Figure]:
    """NLTK's Lesk on the usual task. Its time leaves out the loading of WordNet."""
    import nltk.wsd

    nltk.data.path.append(str(nltk_corpus("wordnet", silent).parent.parent))
    nltk.corpus.wordnet.ensure_loaded()
    answers = {}
    began = time.perf_counter()
    for row in bench.rows:
        words = [row.markup.text[slice(*token.span)] for token in row.markup.tokens]
        for token in row.markup.instances:
            lemmas = nltk.corpus.wordnet.lemmas(token.lemma, pos_letter(token.pos))
            keys = {lemma.synset(): lemma.key() for lemma in lemmas}
            answers[token.id] = keys[nltk.wsd.lesk(words, token.lemma, synsets=list(keys))]
    yield "words a second", len(answers) / (time.perf_counter() - began)
    yield from ((f"F1, {score.part}", score.f1) for score in bench.scores(answers))


def main() -> None:
    parts = {part.__name__: part for part in (first, given, raw, spacy, withheld, lesk)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--model", default="default")
    parser.add_argument("--data", type=Path, help="by default, where `wsdmeta data fetch` saves")
    parser.add_argument("--set", default="ALL")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    source = locate(options.data, "raganato", f"raganato/{options.set}/{options.set}.data.xml")
    rows = list(read_unified(str(source)))
    gold = read_keys(str(source).replace(".data.xml", ".gold.key.txt"))
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(source, rows, gold, options.model, Path(folder))
        for name in options.only:
            for title, figure in parts[name](bench):
                print(f"{name:9} {title:42} {figure:.4g}", flush=True)


if __name__ == "__main__":
    main()
