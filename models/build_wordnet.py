"""Build the files of the built-in dictionary.

    python models/build_wordnet.py [dictionary] [table] [weights] [--data DIR]

With no part named, it builds all three. The table and the weights must be built again after
`default` has changed, and the weights after its calibration has. It needs the corpora wordnet,
semcor, gloss-corpus, twsi, wiktionary and wikipedia-leads, and for the table an English pipeline
for spaCy. It keeps its work in runs/wordnet, so a second run is far quicker.
"""

import argparse
import sys
from pathlib import Path

from msgspec.structs import replace

from wordnet_table.building import build_sense_table
from wordnet_table.dictionary import build_dictionary
from wordnet_table.rival import fit_rival
from wordnet_table.word_classes import fit_word_classes
from wsdmeta.datasets.locations import locate_nltk
from wsdmeta.datasets.semcor import read_documents
from wsdmeta.datasets.wordnet import Database
from wsdmeta.errors import WsdmetaError
from wsdmeta.inference.loading import open_model
from wsdmeta.inference.vector_cache import FILE, VectorCache
from wsdmeta.progress import Report
from wsdmeta.wordnet import dictionary, sense_table, weights
from wsdmeta.wordnet.rival import DictionaryRival
from wsdmeta.wordnet.shipped import write_shipped
from wsdmeta_cli.progress import progress

PARTS = ("dictionary", "table", "weights")
CACHE = Path("runs/wordnet") / FILE
CACHE_BYTES = 4 * 10**9


def build(parts: list[str], data: Path | None, report: Report) -> None:
    model = open_model("default", None, report)
    model.cache = VectorCache(CACHE, f"{model.identity} {model.engine}", CACHE_BYTES)
    report("Reading the corpora", 0, None)
    wordnet = Database(locate_nltk(data, "wordnet"))
    documents = read_documents(locate_nltk(data, "semcor"))
    if "dictionary" in parts:
        write_shipped(dictionary.SHIPPED, build_dictionary(wordnet, documents))
    if "table" in parts:
        table = build_sense_table(model, wordnet, documents, data, report)
        sense_table.write_sense_table(sense_table.SHIPPED, table)
    if "weights" in parts:
        fitted = weights.Weights(model.weights, fit_word_classes(model, documents, report), ())
        rival = fit_rival(model, DictionaryRival(model, fitted), data, report)
        write_shipped(weights.SHIPPED, replace(fitted, rival=rival))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", choices=[*PARTS, []])
    parser.add_argument("--data", type=Path, help="by default, where `wsdmeta data fetch` saves")
    options = parser.parse_args()
    with progress() as report:
        build(options.parts or list(PARTS), options.data, report)


if __name__ == "__main__":
    try:
        main()
    except WsdmetaError as error:
        sys.exit(f"error: {error.with_flags}")
