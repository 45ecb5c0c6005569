"""wsdmeta senses"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.progress import progress
from wsdmeta_cli.terminal import count, printable, say, styled

EXAMPLES = """\b
Examples:
  wsdmeta senses bank
  wsdmeta senses bank --pos n --output bank.csv"""


def senses(
    word: Annotated[str, Argument(metavar="WORD", help="In its dictionary form.")],
    pos: Annotated[
        str | None, Option(metavar="n|v|a|r", help="Only nouns, verbs, adjectives or adverbs.")
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Examples, as .csv, .tsv, .xlsx or .jsonl."),
    ] = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """List a word's WordNet senses.

    With --output, they are written as examples to merge, rename and extend.
    """
    with progress() as report:
        found = wsdmeta.wordnet_senses(word, pos=pos, output=output, force=force, report=report)
    for sense in found:
        if as_json:
            print(json.dumps(asdict(sense)))
        else:
            _print_sense(sense)
    if output:
        say(f"Wrote {count(len(found), 'sense')} to {output}. Give senses one name to merge them.")


def _print_sense(sense: "wsdmeta.WordNetSense") -> None:
    uses = f"{count(sense.count, 'use')} in SemCor"
    print(f"{styled(sense.synset, bold=True)}  {sense.sense}  {uses}")
    definition = sense.definition
    if sense.synonyms:
        definition += f" (also {', '.join(sense.synonyms)})"
    print(f"  {printable(definition)}")
    if sense.examples:
        print(f"  {printable(sense.examples[0])}")
