"""Build the vectors of WordNet's senses that ship with `default`.

    python models/build_wordnet.py [--data DIR]

Run it after `default` has changed. It needs the corpora wordnet, semcor and gloss-corpus, and an
English pipeline for spaCy. It keeps its work in runs/wordnet, so a second run is far quicker.
"""

import argparse
import sys
from pathlib import Path

from wordnet_table.building import build_sense_table
from wsdmeta.errors import WsdmetaError
from wsdmeta.inference.loading import open_model
from wsdmeta.inference.vector_cache import FILE, VectorCache
from wsdmeta.wordnet.sense_table import SHIPPED, write_sense_table
from wsdmeta_cli.progress import progress

CACHE = Path("runs/wordnet") / FILE
CACHE_BYTES = 4 * 10**9


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, help="by default, where `wsdmeta data fetch` saves")
    options = parser.parse_args()
    with progress() as report:
        model = open_model("default", None, report)
        model.cache = VectorCache(CACHE, f"{model.identity} {model.engine}", CACHE_BYTES)
        write_sense_table(SHIPPED, build_sense_table(model, options.data, report))


if __name__ == "__main__":
    try:
        main()
    except WsdmetaError as error:
        sys.exit(f"error: {error.with_flags}")
