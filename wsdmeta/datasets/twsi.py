"""TWSI (Biemann 2012): uses of common nouns in Wikipedia, sorted into senses by crowd workers."""

import csv
import gzip
from collections.abc import Iterator
from pathlib import Path

from wsdmeta.datasets.locations import locate
from wsdmeta.datasets.tagged_sentences import DAMAGED, Sentence, Tag
from wsdmeta.errors import WsdmetaError


def read_twsi(data: Path | None = None) -> Iterator[Sentence]:
    path = locate(data, "twsi", "twsi/Dataset-TWSI-dev.csv.gz")
    try:
        with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
                lemma = row["target"]
                start, end = map(int, row["target_position"].split(","))
                # A few positions miss their word.
                if row["context"][start:end].lower().startswith(lemma[:3]):
                    tag = Tag(lemma, (start, end), f"{lemma}@{row['gold_sense_ids']}")
                    yield Sentence(row["context"], (tag,))
    except (OSError, EOFError, LookupError, ValueError) as error:
        raise WsdmetaError(f"this is not the whole of TWSI ({error}).", DAMAGED, path) from error
