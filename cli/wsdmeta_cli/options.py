"""The options that several commands share. Those that travel together are one dataclass."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import wsdmeta

STANDARD_OUTPUT = Path("-")
# The headings under which a command's help lists its shared options.
SENSES = "Senses"
ANSWERS = "Answers"
READING = "Reading files"
MODEL = "The model"


def flag(heading: str, help: str, metavar: str | None = None, *names: str) -> Any:
    return Option(*names, metavar=metavar, help=help, rich_help_panel=heading)


Inputs = Annotated[
    list[str],
    Argument(metavar="INPUT", help="Files of any format, folders, or - for a pipe."),
]
Output = Annotated[
    Path | None, Option("--output", "-o", metavar="FILE", help="Its extension decides the format.")
]
Page = Annotated[Path | None, Option("--report", metavar="FILE", help="Also write an HTML report.")]
Force = Annotated[bool, Option("--force", help="Replace an existing --output.")]
ForceOverLabels = Annotated[
    bool, Option("--force", help="Replace an output even if it has labels.")
]
By = Annotated[
    str | None,
    Option(metavar="COLUMN", help="Groups: by folder, file, year, decade or any column."),
]
Json = Annotated[bool, Option("--json", help="Print JSON, one object a line.")]
Sample = Annotated[int, Option(metavar="N", help="The most uses to look at, drawn evenly.")]
Classify = Annotated[
    bool, Option("--classify", help="The files label whole texts, as for `wsdmeta classify`.")
]
ExampleFiles = Annotated[
    list[str] | None,
    flag(SENSES, "An examples file, or a .wsd. Repeatable.", "FILE", "--examples", "-e"),
]
NoneBelow = Annotated[float, flag(ANSWERS, "Flag an answer `none` if its fit is lower.", "0..1")]
Probabilities = Annotated[
    bool, flag(ANSWERS, "Also give every sense's probability.", None, "--probabilities")
]
Language = Annotated[
    str | None,
    flag(MODEL, "The texts' language, which picks the model and the inflections, or none.", "CODE"),
]
TrainingDevice = Annotated[
    str, Option("--device", metavar="NAME", help="cpu, cuda, cuda:1, mps or auto.")
]
WordsToTag = Annotated[
    list[str] | None,
    Option(
        "--word",
        "-w",
        metavar="WORD",
        help="The word that -x and -d teach, or else a word to give WordNet's senses. Repeatable.",
    ),
]
Ray = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run on this Ray cluster; local starts one here.")
]
Overlap = Annotated[
    bool, Option("--overlap", help="Let a sentence be on both sides, as the paper's code does.")
]
Data = Annotated[
    Path | None, Option(metavar="DIR", help="A folder of corpora, instead of the cache's.")
]


@dataclass(frozen=True)
class FileFlags:
    """How to read any of a command's files."""

    encoding: Annotated[
        str | None, flag(READING, "For files that are neither Unicode nor Western.", "NAME")
    ] = None
    sheet: Annotated[
        list[str] | None, flag(READING, "The sheet to read in a workbook. Repeatable.", "NAME")
    ] = None
    column: Annotated[
        list[str] | None,
        flag(READING, "The column that plays a role, as in hit=Key. Repeatable.", "ROLE=NAME"),
    ] = None
    text_column: Annotated[str | None, flag(READING, "Short for --column text=NAME.", "NAME")] = (
        None
    )

    @property
    def options(self) -> "wsdmeta.ReadingOptions":
        return {
            "encoding": self.encoding,
            "sheet": self.sheet,
            "columns": _by_role(self.column or []),
            "text_column": self.text_column,
        }


@dataclass(frozen=True)
class CorpusFlags(FileFlags):
    """Those, and the ones that apply to the corpus alone."""

    input_format: Annotated[
        str | None,
        flag(
            READING,
            "The corpus's format: text, jsonl, json, csv, tsv, xlsx, parquet, conllu, brat, "
            "webanno, xml, markdown, html, tei, jats, pubmed, subtitles, chat, kwic, vertical, "
            "tagged, docx, epub or pdf.",
            "FORMAT",
            "--from",
        ),
    ] = None
    unit: Annotated[
        str | None,
        flag(READING, "What a row of prose is. By default the file shows that.", "line|paragraph"),
    ] = None
    metadata: Annotated[
        str | None,
        flag(
            READING, "A table whose other columns describe the files in its column `file`.", "FILE"
        ),
    ] = None

    def corpus(self, inputs: list[str]) -> "wsdmeta.Corpus":
        own: wsdmeta.ReadingOptions = {
            "input_format": self.input_format,
            "unit": self.unit,
            "metadata": self.metadata,
        }
        return wsdmeta.Corpus(inputs, **(self.options | own))


@dataclass(frozen=True)
class LabelFlags:
    """The columns that only a classifier reads."""

    second_column: Annotated[
        str | None, flag(READING, "The column of a pair's second texts, or mentions.", "NAME")
    ] = None
    label_column: Annotated[
        str | None, flag(READING, "The column of the texts' labels.", "NAME")
    ] = None

    @property
    def options(self) -> "wsdmeta.ReadingOptions":
        return {"second_column": self.second_column, "label_column": self.label_column}

    def refuse(self) -> None:
        """For a command that was not given --classify."""
        if self.second_column or self.label_column:
            cause = "--second-column and --label-column are for whole texts."
            raise wsdmeta.WsdmetaError(cause, "Add --classify, or leave them out.")


@dataclass(frozen=True)
class ModelFlags:
    """Which model to open, and where to run it."""

    model: Annotated[
        str | None,
        flag(
            MODEL,
            "default, accurate, multilingual, a model folder or a Hugging Face encoder. "
            "Whole texts get all-MiniLM-L6-v2 by default.",
            "NAME",
            "--model",
            "-m",
        ),
    ] = None
    threads: Annotated[int | None, flag(MODEL, "By default, one for each core.", "N")] = None
    device: Annotated[str, flag(MODEL, "cpu, cuda or cuda:1.", "NAME", "--device")] = "cpu"
    no_cache: Annotated[
        bool, flag(MODEL, "Neither read nor keep vectors on disk.", None, "--no-cache")
    ] = False

    def classifier(self, report: "wsdmeta.Report", **more: Any) -> "wsdmeta.TextClassifier":
        return wsdmeta.TextClassifier.load(self.model, report=report, **self._computing, **more)

    @property
    def _computing(self) -> dict[str, Any]:
        return {"threads": self.threads, "device": self.device, "cache": not self.no_cache}


@dataclass(frozen=True)
class WordModelFlags(ModelFlags):
    """Those, and what counts as a use of a word."""

    language: Language = None
    match_case: Annotated[
        bool,
        flag(
            MODEL, 'Find a word only with its own capitals: "US", not "us".', None, "--match-case"
        ),
    ] = False

    def disambiguator(self, report: "wsdmeta.Report", **more: Any) -> "wsdmeta.Disambiguator":
        return wsdmeta.Disambiguator.load(
            self.model,
            language=self.language,
            match_case=self.match_case,
            report=report,
            **self._computing,
            **more,
        )


@dataclass(frozen=True)
class Thresholds:
    """Where the flags begin."""

    doubtful_below: Annotated[
        float, flag(ANSWERS, "Flag an answer `doubtful` if its confidence is lower.", "0..1")
    ] = wsdmeta.DOUBTFUL_BELOW
    none_below: NoneBelow = wsdmeta.NONE_BELOW


@dataclass(frozen=True)
class SenseFlags:
    """Where the senses come from."""

    examples: ExampleFiles = None
    example: Annotated[
        list[str] | None,
        flag(SENSES, '"sense: a [marked] example". Repeatable.', "LINE", "--example", "-x"),
    ] = None
    definition: Annotated[
        list[str] | None,
        flag(SENSES, '"sense: what it means". Repeatable.', "LINE", "--definition", "-d"),
    ] = None
    wordnet: Annotated[
        bool, flag(SENSES, "Give WordNet's senses to words that are not taught.", None, "--wordnet")
    ] = False

    @property
    def are_taught(self) -> bool:
        return bool(self.examples or self.example or self.definition)

    def require(self) -> None:
        if not self.are_taught and not self.wordnet:
            remedy = 'Give --examples FILE, --wordnet, or lines as in -x "river: a muddy [bank]".'
            raise wsdmeta.WsdmetaError("no senses were taught.", remedy)

    def word_of_lines(self, words: list[str]) -> str | None:
        """With -x or -d, the last --word is the one that they teach."""
        return words[-1] if words and (self.example or self.definition) else None

    def for_wordnet(self, words: list[str]) -> bool | list[str]:
        """The `wordnet` argument, where any other --word is one of WordNet's to tag."""
        others = [word for word in words if word != self.word_of_lines(words)]
        return others if self.wordnet and others else self.wordnet

    def teach(self, wsd: "wsdmeta.Disambiguator", files: FileFlags, words: list[str]) -> None:
        teach_files(wsd, self.examples, files)
        word = self.word_of_lines(words)
        wsd.teach_lines(self.example or (), definitions=self.definition or (), word=word)


def teach_files(wsd: "wsdmeta.Disambiguator", paths: list[str] | None, files: FileFlags) -> None:
    """Saved lexicons go first, since the other files are read in their language."""
    for path in sorted(paths or (), key=lambda path: not path.lower().endswith(".wsd")):
        wsd.teach_file(path, **files.options)


def _by_role(column: list[str]) -> dict[str, str]:
    """What each --column says."""
    columns: dict[str, str] = {}
    for given in column:
        role, equals, name = given.partition("=")
        if not equals:
            remedy = "Give a role and a column's name, as in --column sense=meaning."
            raise wsdmeta.WsdmetaError(f'--column "{given}" has no "=".', remedy)
        if columns.setdefault(role.strip().lower(), name) != name:
            cause = f"two columns are named as the {role}."
            raise wsdmeta.WsdmetaError(cause, "Name one column for each role.")
    return columns


def with_flags(command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer needs it: with a parameter for each field of each of its dataclasses."""
    parameters: dict[str, inspect.Parameter] = {}
    groups = {}
    for name, parameter in inspect.signature(command).parameters.items():
        if isinstance(group := parameter.annotation, type) and is_dataclass(group):
            groups[name] = group
            parameters |= inspect.signature(group).parameters
        else:
            parameters[name] = parameter

    @wraps(command)
    def run(**values: Any) -> None:
        gathered = {
            name: group(**{field.name: values.pop(field.name) for field in fields(group)})
            for name, group in groups.items()
        }
        command(**values, **gathered)

    by_keyword = [each.replace(kind=each.KEYWORD_ONLY) for each in parameters.values()]
    run.__signature__ = inspect.Signature(by_keyword)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in by_keyword}
    return run
