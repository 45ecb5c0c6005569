"""Write results in the format that the user, or the output's name, asks for."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats import catalog
from wsdmeta.formats.corpus import CorpusReader
from wsdmeta.formats.format import InputFormat, OutputFormat, Writing
from wsdmeta.formats.json import jsonl
from wsdmeta.formats.reading import Opened
from wsdmeta.formats.results import AnswerShape, FlatRow, Result
from wsdmeta.formats.streams.opening import binary_output, extension, text_output
from wsdmeta.formats.tables import delimited


@dataclass(frozen=True)
class Output:
    """Where results will go, and in which format. Make one with `plan_output`."""

    format: OutputFormat
    how: Writing

    @property
    def companions(self) -> list[Path]:
        """The files that `write` will replace besides the output itself."""
        if self.how.path is None or self.format.companions is None:
            return []
        return self.format.companions(self.how.path)

    def write(self, results: Iterable[Result]) -> None:
        """Write every result. If that fails, existing files are left as they were."""
        with _open(self.format, self.how.path) as file:
            self.format.write(file, results, self.how)


def plan_output(
    corpus: CorpusReader, opened: Opened, path: Path | None, asked: str | None, shape: AnswerShape
) -> Output:
    """Choose the output's format, and check that it can hold the results. Nothing is written.

    Args:
        opened: what `corpus.open()` gave.
        path: None for standard output.
        asked: the name of a format, which overrides the path's extension.
    """
    format = _choose(path, asked, opened.format, shape)
    _check(format, path, opened.format, shape)
    same_format = format.name == opened.format.name
    if same_format and format.companions and len(corpus.files) > 1:
        remedy = "Give their folder as the input, and a folder as the --output."
        raise WsdmetaError(f"several {format.name} documents cannot become one.", remedy)
    return Output(format, Writing(path, shape, opened.document, same_format))


def _choose(
    path: Path | None, asked: str | None, given: InputFormat, shape: AnswerShape
) -> OutputFormat:
    formats = catalog.OUTPUTS
    if asked:
        return catalog.by_name(asked, formats)
    if path is None or not extension(path):
        kept = (x for x in formats if x.name == given.name and x.is_kept and _holds(x, shape))
        return next(kept, jsonl.OUTPUT)
    for format in formats:
        if format.claims and format.claims(path, given.name):
            return format
    return _by_extension(path, formats)


def _by_extension(path: Path, formats: Sequence[OutputFormat]) -> OutputFormat:
    if named := catalog.by_extension(path, formats):
        return named
    remedy = f"End the name in one of {', '.join(catalog.usual_extensions(formats))}."
    raise WsdmetaError(f"{extension(path)} files cannot be written.", remedy, path)


def _holds(format: OutputFormat, shape: AnswerShape) -> bool:
    if shape.with_probabilities:
        return format.write_flat is not None  # only such a format takes any field
    return shape.per_occurrence or not format.spans_only


def _check(format: OutputFormat, path: Path | None, given: InputFormat, shape: AnswerShape) -> None:
    if not _holds(format, shape):
        cause = f"{format.name} holds spans, not labels for texts."
        if shape.with_probabilities:
            cause = f"{format.name} has no place for probabilities."
        raise WsdmetaError(cause, "Write .jsonl or .csv.")
    if format.only_from and format.only_from.name != given.name:
        raise WsdmetaError(format.only_from.cause, "Write .jsonl instead.")
    _check_standard_output(format, path)


def _check_standard_output(format: OutputFormat, path: Path | None) -> None:
    if path is None and (format.binary or format.companions):
        raise WsdmetaError(f"{format.name} cannot go to standard output.", "Name an --output.")


def write_flat_rows(
    rows: Iterable[FlatRow], columns: Sequence[str], path: Path | None, asked: str | None
) -> None:
    """Write rows of our own making, as `plan_output` would choose. A .txt file gets TSV."""
    formats = [format for format in catalog.OUTPUTS if format.write_flat]
    if asked:
        format = catalog.by_name(asked, formats)
    elif path is None or not extension(path):
        format = jsonl.OUTPUT
    elif extension(path) == ".txt":
        format = delimited.TSV_OUTPUT
    else:
        format = _by_extension(path, formats)
    _check_standard_output(format, path)
    assert format.write_flat
    with _open(format, path) as file:
        format.write_flat(file, rows, columns)


def _open(format: OutputFormat, path: Path | None) -> AbstractContextManager[IO[Any]]:
    return binary_output(path) if path and format.binary else text_output(path)
