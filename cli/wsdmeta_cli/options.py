"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

import wsdmeta
from wsdmeta_cli.quick_spacy import keep_torch_from_spacy

STANDARD_OUTPUT = Path("-")


def _language_if_given(context: Context, language: str) -> str | None:
    """None leaves a saved lexicon its own."""
    source = context.get_parameter_source("language")
    return language if source and source.name != "DEFAULT" else None


Model = Annotated[
    str,
    Option(
        "--model",
        "-m",
        metavar="NAME",
        help="default, accurate, multilingual, a model folder or a Hugging Face encoder.",
    ),
]
Inputs = Annotated[
    list[str],
    Argument(
        metavar="INPUT...",
        help="Text, documents (Markdown, HTML, DOCX, PDF, ...), JSON(L), tables, concordances or "
        "tagged corpora; folders; - for a pipe.",
    ),
]
Sample = Annotated[int, Option(metavar="N", help="The most uses to look at, drawn evenly.")]
Language = Annotated[
    str | None,
    Option(
        metavar="CODE",
        callback=_language_if_given,
        show_default="en, or a .wsd file's own",
        help="Whose inflections to find: en, de, zh, ..., or none.",
    ),
]
MatchCase = Annotated[
    bool, Option("--match-case", help='Find a word only with its own capitals: "US", not "us".')
]
Threads = Annotated[int | None, Option(metavar="N", help="By default, one for each core.")]
ExampleFiles = Annotated[
    list[str] | None,
    Option("--examples", "-e", metavar="FILE", help="In any format, or a .wsd. Repeatable."),
]
DoubtfulBelow = Annotated[
    float, Option(metavar="0..1", help="Flag a use `doubtful` if its confidence is lower.")
]
NoneBelow = Annotated[float, Option(metavar="0..1", help="Flag a use `none` if its fit is lower.")]
Probabilities = Annotated[
    bool, Option("--probabilities", help="Also give the probability of every sense or label.")
]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="For files that are neither Unicode nor Western.")
]
Sheet = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="The sheet to read in a workbook. Repeatable, for several books."),
]
TextColumn = Annotated[
    str | None, Option(metavar="NAME", help="The column or field that holds the texts.")
]
Column = Annotated[
    list[str] | None,
    Option(
        metavar="ROLE=NAME",
        help="The column that plays a role, as in sense=meaning or hit=Key. Repeatable.",
    ),
]
SecondColumn = Annotated[
    str | None, Option(metavar="NAME", help="The column of a pair's second texts, or mentions.")
]
LabelColumn = Annotated[str | None, Option(metavar="NAME", help="The column of the texts' labels.")]
Classify = Annotated[
    bool, Option("--classify", help="The files label whole texts, as for `wsdmeta classify`.")
]
Json = Annotated[bool, Option("--json", help="Print JSON, one object a line.")]
TrainingDevice = Annotated[
    str, Option("--device", metavar="NAME", help="cpu, cuda, cuda:1, mps or auto.")
]
Device = Annotated[str, Option("--device", metavar="NAME", help="cpu, cuda or cuda:1.")]
NoCache = Annotated[bool, Option("--no-cache", help="Neither read nor keep vectors on disk.")]
Ray = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run on this Ray cluster; local starts one here.")
]
WordNet = Annotated[
    bool,
    Option(
        "--wordnet",
        callback=keep_torch_from_spacy,
        help="Give WordNet's senses to the words that are not taught.",
    ),
]
Output = Annotated[
    Path | None, Option("--output", "-o", metavar="FILE", help="Its extension decides the format.")
]
InputFormat = Annotated[
    str | None,
    Option(
        "--from",
        metavar="FORMAT",
        help="text, jsonl, json, csv, tsv, xlsx, parquet, conllu, brat, webanno, xml, markdown, "
        "html, tei, subtitles, vertical, tagged, docx, epub or pdf.",
    ),
]
Overlap = Annotated[
    bool, Option("--overlap", help="Let a sentence be on both sides, as the paper's code does.")
]
Data = Annotated[
    Path | None, Option(metavar="DIR", help="A folder of corpora, instead of the cache's.")
]


def by_role(column: list[str] | None) -> dict[str, str]:
    """What each --column says."""
    columns: dict[str, str] = {}
    for given in column or ():
        role, equals, name = given.partition("=")
        if not equals:
            remedy = "Give a role and a column's name, as in --column sense=meaning."
            raise wsdmeta.WsdmetaError(f'--column "{given}" has no "=".', remedy)
        if columns.setdefault(role.strip().lower(), name) != name:
            cause = f"two columns are named as the {role}."
            raise wsdmeta.WsdmetaError(cause, "Name one column for each role.")
    return columns
