"""WordNet tagging on the test sets of Raganato et al. (2017), beside NLTK's Lesk.

    python benchmarks/wordnet.py [--model accurate] [--data DIR] [--set ALL] [--no-cache]
    python benchmarks/wordnet.py --fit

It needs the corpus raganato and the `wordnet` extra. `--fit` prints the weights that suit
semeval2007 best, and looks at no other set.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

import numpy as np

import wsdmeta
from wsdmeta.datasets.locations import locate
from wsdmeta.formats.builtin.keys import read_keys
from wsdmeta.formats.builtin.unified import read_unified
from wsdmeta.formats.reading import Reading
from wsdmeta.lexicon.targets import targets_of
from wsdmeta.metrics import calibration_error
from wsdmeta.tagging.options import Options, open_tagger
from wsdmeta.wordnet.candidates import learn_candidates
from wsdmeta.wordnet.corpora import own_folder
from wsdmeta.wordnet.words import pos_letter


def gold_of(source: Path) -> dict[str, set[str]]:
    return read_keys(str(source).replace(".data.xml", ".gold.key.txt"))


def fit(model: str, cache: bool, source: Path) -> None:
    """Newton's method on the likelihood of the gold senses."""
    tagger = open_tagger(Options(model, wordnet=True, cache=cache))
    inventory = tagger.wordnet.inventory
    gold = gold_of(source)
    cases = []
    for row in read_unified(str(source)).rows:
        _, targets = targets_of(row, Reading(), tagger)
        for token, target in zip(row.instances, targets, strict=True):
            senses = inventory.senses(target.word, target.pos)
            (candidates,) = learn_candidates([senses], inventory, tagger.model, map)
            (vector,) = tagger.model.embed([target.use])
            features = candidates.features(*candidates.support.evidence(target.use, vector))
            cases.append((features, np.array([s.entry.key in gold[token.id] for s in senses])))
    weights = np.zeros(cases[0][0].shape[1])
    for _ in range(40):
        slope, curvature = 0, 0
        for features, right in cases:
            chances = np.exp(features @ weights) / np.exp(features @ weights).sum()
            centred = features - chances @ features
            slope += chances * right @ centred / (chances @ right)
            curvature += centred.T * chances @ centred
        weights += np.linalg.solve(curvature, slope) / 2
    print(weights.round(2))


def measure(wsd: "wsdmeta.Disambiguator", source: Path, folder: Path) -> None:
    gold, began = gold_of(source), time.perf_counter()
    wsd.annotate(source, folder / "tagged.jsonl")
    seconds, answers = time.perf_counter() - began, {}
    for row in map(json.loads, (folder / "tagged.jsonl").read_text("utf-8").splitlines()):
        ids = {instance["start"]: instance["id"] for instance in row["instances"]}
        answers |= {ids[entry["start"]]: entry for entry in row["senses"]}
    report("wsdmeta", {name: e["sense"] for name, e in answers.items()}, seconds, source, folder)
    outcomes = [(entry["confidence"], entry["sense"] in gold[n]) for n, entry in answers.items()]
    flagged = sum(entry["flag"] == "none" for entry in answers.values()) / len(answers)
    print(f"calibration error {calibration_error(outcomes):.3f}, flagged none {flagged:.3f}")


def measure_lesk(source: Path, folder: Path) -> None:
    import nltk.wsd

    nltk.data.path.append(str(own_folder()))
    nltk.corpus.wordnet.ensure_loaded()
    answers, began = {}, time.perf_counter()
    for row in read_unified(str(source)).rows:
        words = [row.passage[slice(*token.span)] for token in row.tokens]
        for token in row.instances:
            choices = {
                x.synset(): x.key()
                for x in nltk.corpus.wordnet.lemmas(token.lemma, pos_letter(token.pos))
            }
            answers[token.id] = choices[nltk.wsd.lesk(words, token.lemma, synsets=list(choices))]
    report("Lesk", answers, time.perf_counter() - began, source, folder)


def report(name: str, answers: dict[str, str], seconds: float, source: Path, folder: Path) -> None:
    (folder / "answers.key").write_text("".join(f"{n} {key}\n" for n, key in answers.items()))
    scores = wsdmeta.score_keys(source, folder / "answers.key")
    figures = {score.part: round(100 * score.f1, 1) for score in scores}
    print(name, json.dumps(figures | {"words a second": round(len(answers) / seconds)}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--data", type=Path)
    parser.add_argument("--set", default="ALL")
    parser.add_argument("--no-cache", action="store_true")
    parser.add_argument("--fit", action="store_true")
    options = parser.parse_args()
    name = "semeval2007" if options.fit else options.set
    source = locate(options.data, "raganato", f"raganato/{name}/{name}.data.xml")
    if options.fit:
        fit(options.model, not options.no_cache, source)
        return
    wsd = wsdmeta.Disambiguator.load(options.model, wordnet=True, cache=not options.no_cache)
    with tempfile.TemporaryDirectory() as folder:
        measure(wsd, source, Path(folder))
        measure_lesk(source, Path(folder))


if __name__ == "__main__":
    main()
