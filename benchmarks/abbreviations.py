"""Measure how well `wsdmeta abbreviations` teaches, on bare uses in texts that it has not seen.

    python benchmarks/abbreviations.py [--data DIR] [--model NAME]

It needs the corpora craft and gladis. docs/results.md describes the tests. The figures of
`default` go into models/results/shipped.json and that page. Another model's are only printed.
"""

import argparse
import json
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from statistics import fmean

from accuracy import cpu_name
from doc_tables import update_pages
from records import FORMAT_VERSION, ROOT, Record, fingerprint, read_records, write_records
from scorer import corpora, sampling

import wsdmeta
from wsdmeta.acronyms.definitions import find_definitions
from wsdmeta.acronyms.hiding import hidden
from wsdmeta.acronyms.long_forms import are_one, key_of, letters_of
from wsdmeta.datasets.locations import locate
from wsdmeta.example import Example
from wsdmeta.matching.capitals import is_ordinary_word
from wsdmeta.matching.finder import Finder, Spelling, word_key
from wsdmeta.matching.inflections import english_lemmas
from wsdmeta.prediction import NO_SENSE

SUITE = "abbreviations"
FOLDS = 5
USES_AN_ARTICLE = 3  # of each short form, so that no article's favourite decides the figure
DEFINITIONS = (1, 3)  # of each long form, in the rewritten `terms`


@dataclass(frozen=True)
class BareUse:
    short: str
    long: str
    example: Example
    place: tuple[str, int, int] | None = None
    """Its article, its line there, and its start in that."""


IsRight = Callable[[wsdmeta.Abbreviation | None, BareUse], bool]


@dataclass(frozen=True)
class Outcome:
    """`senses` are those that the glossary has for the short form, commonest first."""

    use: BareUse
    senses: Sequence[wsdmeta.Abbreviation]
    answer: wsdmeta.Abbreviation | None = None
    flag: str = ""


class Glossary:
    """Made from a corpus and taught, as a user would."""

    def __init__(self, corpus: Sequence[Path], model: str, folder: Path) -> None:
        self._folder = folder
        self._senses = defaultdict(list)
        for abbreviation in wsdmeta.abbreviations(corpus, folder / "glossary.csv", force=True):
            self._senses[word_key(abbreviation.word)].append(abbreviation)
        self._wsd = wsdmeta.Disambiguator.load(model)
        self._wsd.teach_file(folder / "glossary.csv")

    def on_rows(self, uses: Sequence[BareUse]) -> list[Outcome]:
        """Each use is a row of its own."""
        known = [use for use in uses if word_key(use.short) in self._senses]
        write_rows(self._folder / "uses.jsonl", map(row_of, known))
        rows = self._tagged(self._folder / "uses.jsonl")
        answers = {use: row["senses"][0] for use, row in zip(known, rows, strict=True)}
        return [self._outcome(use, answers.get(use)) for use in uses]

    def in_files(self, uses: Sequence[BareUse]) -> list[Outcome]:
        """The uses stay in their files, which are tagged whole."""
        answers = {
            (file, row["line"], found["start"], word_key(found["word"])): found
            for file in {use.place[0] for use in uses}
            for row in self._tagged(Path(file), unit="line")
            for found in row["senses"]
        }
        return [self._outcome(use, answers.get((*use.place, word_key(use.short)))) for use in uses]

    def _tagged(self, source: Path, **reading: str) -> list[dict]:
        self._wsd.annotate(source, self._folder / "tagged.jsonl", force=True, **reading)
        lines = (self._folder / "tagged.jsonl").read_bytes().splitlines()
        return [json.loads(line) | {"line": number} for number, line in enumerate(lines, 1)]

    def _outcome(self, use: BareUse, found: dict | None) -> Outcome:
        own = self._senses.get(word_key(use.short), [])
        if not found:
            return Outcome(use, own)
        name = found["runner_up"] if found["sense"] == NO_SENSE else found["sense"]
        return Outcome(use, own, next((x for x in own if x.sense == name), None), found["flag"])


def row_of(use: BareUse) -> dict[str, object]:
    start, end = use.example.span or (0, 0)
    return {"text": use.example.text, "word": use.short, "start": start, "end": end}


def write_rows(path: Path, rows: Iterable[dict[str, object]]) -> None:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def bare_uses(article: Path) -> Iterator[BareUse]:
    """A few uses of each short form that the article defines in one way, with that hidden."""
    paragraphs = article.read_text("utf-8").split("\n")
    lines = {paragraph: number for number, paragraph in enumerate(paragraphs, 1)}
    defined = {paragraph: list(find_definitions(paragraph)) for paragraph in paragraphs}
    long_forms = defaultdict(list)
    for definition in (found for own in defined.values() for found in own):
        long_forms[definition.short].append(definition.long)
    for short, longs in long_forms.items():
        is_consistent = all(are_one(key_of(longs[0]), key_of(long)) for long in longs)
        if not is_consistent or is_ordinary_word(short, "en"):
            continue
        finder = Finder([Spelling(short, short, match_case=True)], english_lemmas)
        uses = [
            Example(paragraph, use.span)
            for paragraph, definitions in defined.items()
            if short in paragraph
            for use in finder.find(paragraph)
            if not any(x.span[0] <= use.span[0] < x.span[1] for x in definitions)
        ]
        for use in Random(f"{article.name}/{short}").sample(uses, min(len(uses), USES_AN_ARTICLE)):
            place = str(article), lines[use.text], use.span[0]
            yield BareUse(short, longs[0], hidden(use, short, longs, "en"), place)


def has_spelling(sense: wsdmeta.Abbreviation | None, use: BareUse) -> bool:
    spellings = sense.spellings if sense else []
    return any(are_one(key_of(use.long), key_of(spelling)) for spelling in spellings)


def has_name(sense: wsdmeta.Abbreviation | None, use: BareUse) -> bool:
    """The stricter test. If two of the corpus's own senses are merged, only one can be right."""
    return sense is not None and letters_of(key_of(sense.sense)) == letters_of(key_of(use.long))


def craft(data: Path | None, model: str, folder: Path) -> Iterator[Record]:
    articles = sorted(locate(data, "craft", "craft/articles/txt").glob("*.txt"))
    outcomes = []
    in_articles = []
    for fold in range(FOLDS):
        held_out = articles[fold::FOLDS]
        uses = [use for article in held_out for use in bare_uses(article)]
        glossary = Glossary([path for path in articles if path not in held_out], model, folder)
        outcomes += glossary.on_rows(uses)
        in_articles += glossary.in_files(uses)
    taught = [x for x in outcomes if is_taught(x)]
    for name, part in (
        ("craft-taught", taught),
        ("craft-ambiguous", [x for x in taught if len(x.senses) > 1]),
        ("craft-untaught", [x for x in outcomes if x.senses and not is_taught(x)]),
        ("craft-all", outcomes),
        ("craft-defined-taught", [x for x in in_articles if is_taught(x)]),
        ("craft-defined-untaught", [x for x in in_articles if x.senses and not is_taught(x)]),
    ):
        yield record_of(name, part, has_spelling)


def is_taught(outcome: Outcome) -> bool:
    return any(has_spelling(sense, outcome.use) for sense in outcome.senses)


def terms(data: Path | None, model: str, folder: Path) -> Iterator[Record]:
    uses = corpora.read_acronyms(data)
    for count in DEFINITIONS:
        episodes = [x for x in sampling.shot_episodes(uses, count) if x.name.endswith("#0")]
        bare = [BareUse(x.target, str(x.label), x) for episode in episodes for x in episode.query]
        corpus = folder / "corpus.jsonl"
        write_rows(corpus, ({"text": defining(x)} for one in episodes for x in one.support))
        glossary = Glossary([corpus], model, folder)
        yield record_of(f"terms-{count}", glossary.on_rows(bare), has_name)
    # The worst case for a file's earlier definitions: one for each acronym, and none that differs.
    path = folder / "unrelated.txt"
    rng = Random(0)
    first = [defining(rng.choice(episode.support)) for episode in episodes]
    rng.shuffle(bare)
    path.write_text("".join(f"{x}\n" for x in (*first, *(use.example.text for use in bare))))
    placed = [
        replace(use, place=(str(path), line, use.example.span[0]))
        for line, use in enumerate(bare, len(first) + 1)
    ]
    yield record_of("terms-unrelated", glossary.in_files(placed), has_name)


def defining(use: Example) -> str:
    """The sentence with "long form (SF)" in place of the short form."""
    start, end = use.span or (0, 0)
    return f"{use.text[:start]}{use.label} ({use.target}){use.text[end:]}"


def record_of(name: str, outcomes: Sequence[Outcome], is_right: IsRight) -> Record:
    shares = {
        "right": fmean(is_right(x.answer, x.use) for x in outcomes),
        "commonest": fmean(is_right(x.senses[0] if x.senses else None, x.use) for x in outcomes),
        "none": fmean(x.flag == "none" for x in outcomes),
        "wrong_and_ok": fmean(x.flag == "ok" and not is_right(x.answer, x.use) for x in outcomes),
    }
    rounded = {field: round(share, 3) for field, share in shares.items()}
    return {"suite": SUITE, "test": name, "uses": len(outcomes), **rounded}


def save(measured: list[Record]) -> None:
    origin = {"fingerprint": fingerprint("default"), "cpu": cpu_name()}
    records = [record for record in read_records(ROOT) if record["suite"] != SUITE]
    for figures in measured:
        records.append({"model": "default", **figures, **origin, "format_version": FORMAT_VERSION})
    write_records(ROOT, records)
    update_pages(ROOT)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, help="by default, where `wsdmeta data fetch` saves")
    parser.add_argument("--model", default="default")
    options = parser.parse_args()
    measured = []
    with tempfile.TemporaryDirectory() as folder:
        for test in (craft, terms):
            for record in test(options.data, options.model, Path(folder)):
                print(json.dumps(record), flush=True)
                measured.append(record)
    if options.model == "default":
        save(measured)


if __name__ == "__main__":
    try:
        main()
    except wsdmeta.WsdmetaError as error:
        sys.exit(f"error: {error}")
