"""Measure how well `wsdmeta abbreviations` teaches, on bare uses in texts that it has not seen.

    python benchmarks/abbreviations.py [--data DIR] [--model NAME]

It needs the corpora craft and gladis. docs/results.md describes the two tests. The figures of
`default` go into models/results/shipped.json and that page. Another model's are only printed.
"""

import argparse
import json
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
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

SUITE = "abbreviations"
FOLDS = 5
USES_AN_ARTICLE = 3  # of each short form, so that no article's favourite decides the figure
DEFINITIONS = (1, 3)  # of each long form, in the rewritten `terms`


@dataclass(frozen=True)
class BareUse:
    short: str
    long: str
    example: Example


IsRight = Callable[[wsdmeta.Abbreviation | None, BareUse], bool]


@dataclass(frozen=True)
class Outcome:
    """`senses` are those that the glossary has for the short form, commonest first."""

    use: BareUse
    senses: Sequence[wsdmeta.Abbreviation]
    answer: wsdmeta.Abbreviation | None = None
    flag: str = ""


def resolve(corpus: Sequence[Path], uses: Sequence[BareUse], model: str) -> Iterator[Outcome]:
    """Make a glossary from the corpus, and tag the uses with it, as a user would."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        senses = defaultdict(list)
        for abbreviation in wsdmeta.abbreviations(corpus, folder / "glossary.csv"):
            senses[word_key(abbreviation.word)].append(abbreviation)
        known = [use for use in uses if word_key(use.short) in senses]
        write_rows(folder / "uses.jsonl", map(row_of, known))
        wsd = wsdmeta.Disambiguator.load(model)
        wsd.teach_file(folder / "glossary.csv")
        wsd.annotate(folder / "uses.jsonl", folder / "tagged.jsonl")
        lines = (folder / "tagged.jsonl").read_bytes().splitlines()
    yield from (Outcome(use, []) for use in uses if word_key(use.short) not in senses)
    for use, line in zip(known, lines, strict=True):
        (found,) = json.loads(line)["senses"]
        own = senses[word_key(use.short)]
        answer = next(sense for sense in own if sense.sense == found["sense"])
        yield Outcome(use, own, answer, found["flag"])


def row_of(use: BareUse) -> dict[str, object]:
    start, end = use.example.span or (0, 0)
    return {"text": use.example.text, "word": use.short, "start": start, "end": end}


def write_rows(path: Path, rows: Iterable[dict[str, object]]) -> None:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def bare_uses(article: Path) -> Iterator[BareUse]:
    """A few uses of each short form that the article defines in one way, with that hidden."""
    paragraphs = [" ".join(line.split()) for line in article.read_text("utf-8").splitlines()]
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
            yield BareUse(short, longs[0], hidden(use, short, longs, "en"))


def has_spelling(sense: wsdmeta.Abbreviation | None, use: BareUse) -> bool:
    spellings = sense.spellings if sense else []
    return any(are_one(key_of(use.long), key_of(spelling)) for spelling in spellings)


def has_name(sense: wsdmeta.Abbreviation | None, use: BareUse) -> bool:
    """The stricter test. If two of the corpus's own senses are merged, only one can be right."""
    return sense is not None and letters_of(key_of(sense.sense)) == letters_of(key_of(use.long))


def craft(data: Path | None, model: str) -> Iterator[Record]:
    articles = sorted(locate(data, "craft", "craft/articles/txt").glob("*.txt"))
    outcomes = []
    for fold in range(FOLDS):
        held_out = articles[fold::FOLDS]
        uses = [use for article in held_out for use in bare_uses(article)]
        outcomes += resolve([path for path in articles if path not in held_out], uses, model)
    taught = [x for x in outcomes if is_taught(x)]
    for name, part in (
        ("craft-taught", taught),
        ("craft-ambiguous", [x for x in taught if len(x.senses) > 1]),
        ("craft-untaught", [x for x in outcomes if x.senses and not is_taught(x)]),
        ("craft-all", outcomes),
    ):
        yield record_of(name, part, has_spelling)


def is_taught(outcome: Outcome) -> bool:
    return any(has_spelling(sense, outcome.use) for sense in outcome.senses)


def terms(data: Path | None, model: str) -> Iterator[Record]:
    uses = corpora.read_acronyms(data)
    for count in DEFINITIONS:
        episodes = [x for x in sampling.shot_episodes(uses, count) if x.name.endswith("#0")]
        bare = [BareUse(x.target, str(x.label), x) for episode in episodes for x in episode.query]
        with tempfile.TemporaryDirectory() as folder:
            corpus = Path(folder, "corpus.jsonl")
            write_rows(corpus, ({"text": defining(x)} for one in episodes for x in one.support))
            outcomes = list(resolve([corpus], bare, model))
        yield record_of(f"terms-{count}", outcomes, has_name)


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
    for test in (craft, terms):
        for record in test(options.data, options.model):
            print(json.dumps(record), flush=True)
            measured.append(record)
    if options.model == "default":
        save(measured)


if __name__ == "__main__":
    try:
        main()
    except wsdmeta.WsdmetaError as error:
        sys.exit(f"error: {error}")
