"""A word's WordNet senses, to read or to start an examples file from."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.formats.names import DELIMITERS, EXTENSIONS, extension
from wsdmeta.formats.table_writer import as_text, delimited_line
from wsdmeta.formats.writing import binary_output, text_output
from wsdmeta.formats.xlsx import write_cells
from wsdmeta.lexicon.lessons import marked
from wsdmeta.progress import Report, silent
from wsdmeta.system.files import AnyPath
from wsdmeta.wordnet.inventory import Inventory, Sense, open_inventory
from wsdmeta.wordnet.support import sentences
from wsdmeta.wordnet.words import pos_letter, readings

EXAMPLES_A_SENSE = 5
HEADER = ("word", "sense", "definition", "text")


@dataclass(frozen=True)
class WordNetSense:
    """Attributes:
    pos: n, v, a or r.
    count: of its uses in SemCor.
    examples: from WordNet and then SemCor, with the word in [brackets].
    """

    word: str
    sense: str
    synset: str
    pos: str
    definition: str
    synonyms: list[str]
    count: int
    examples: list[str]


def wordnet_senses(
    word: str,
    *,
    pos: str | None = None,
    output: AnyPath | None = None,
    force: bool = False,
    report: Report = silent,
) -> list[WordNetSense]:
    """By part of speech, and then commonest first. `output` gets them as an examples file."""
    if pos and not pos_letter(pos):
        raise WsdmetaError(f"there is no part of speech {quoted(pos)}.", "Use n, v, a or r.")
    inventory, letter = open_inventory(report), pos_letter(pos or "")
    senses = next(filter(None, (inventory.senses(r, letter) for r in readings(word))), None)
    if not senses:
        remedy = "Check the spelling" + " and --pos" * bool(pos) + ", or teach it with examples."
        raise WsdmetaError(f"WordNet has no sense of {quoted(word)}.", remedy)
    listed = [_listed(sense, inventory) for sense in senses]
    if output is not None:
        _write(listed, Path(output), force)
    return listed


def _listed(sense: Sense, inventory: Inventory) -> WordNetSense:
    entry = sense.entry
    uses = (x for x in (*sentences(entry), *inventory.uses(sense)) if "[" not in x.text)
    return WordNetSense(
        word=entry.lemma,
        sense=entry.key,
        synset=sense.synset,
        pos=sense.pos,
        definition=entry.definition,
        synonyms=[word for word in entry.synonyms if word.lower() != entry.lemma],
        count=sense.count,
        examples=list(map(marked, islice(uses, EXAMPLES_A_SENSE))),
    )


def _write(senses: Sequence[WordNetSense], path: Path, force: bool) -> None:
    kind = EXTENSIONS.get(extension(path))
    if kind not in (*DELIMITERS, "xlsx", "jsonl"):
        remedy = "End its name in .csv, .tsv, .xlsx or .jsonl."
        raise WsdmetaError("definitions cannot be saved in this format.", remedy, path)
    if path.exists() and not force:
        raise WsdmetaError("this already exists.", "Name a new file, or add --force.", path)
    if kind == "xlsx":
        with binary_output(path) as book:
            write_cells(book, [HEADER, *_rows(senses)])
        return
    with text_output(path) as file:
        for row in _rows(senses) if kind == "jsonl" else [HEADER, *_rows(senses)]:
            if kind == "jsonl":
                print(json.dumps({k: v for k, v in zip(HEADER, row, strict=True) if v}), file=file)
            else:
                file.write(delimited_line(list(map(as_text, row)), DELIMITERS[kind], None))


def _rows(senses: Sequence[WordNetSense]) -> Iterator[tuple[str, str, str, str]]:
    for sense in senses:
        for place, text in enumerate(sense.examples or [""]):
            yield sense.word, sense.synset, "" if place else sense.definition, text
