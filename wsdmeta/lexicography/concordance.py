"""A corpus as one stream of passages, each with the uses in it.

`concordance` and `stats` both read this, so they count the same uses:

    corpus = open_documents(paths)
    for passage in tagged_passages(corpus, tagger, report):
        for hit in passage.hits:
            print(passage.file, hit.line, hit.prediction.sense, passage.sentence(hit))
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from typing import Any

from wsdmeta.arguments import SheetNames, sheet_names
from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Span
from wsdmeta.formats.concordance import is_ours
from wsdmeta.formats.reading import Corpus, Reading, Sources, path_list
from wsdmeta.formats.roles import find_field
from wsdmeta.formats.rows import Row
from wsdmeta.lexicography.sampling import ROWS_BETWEEN_REPORTS
from wsdmeta.lexicography.sentences import sentences_around
from wsdmeta.lexicon.targets import WordFinder, no_text_error, targets_of
from wsdmeta.prediction import Prediction
from wsdmeta.progress import Report, silent
from wsdmeta.tagging.pipeline import tag_rows
from wsdmeta.tagging.sense_job import SenseJob
from wsdmeta.tagging.tagger import Tagger

# What our readers add to a row of a format that has no columns of its own.
OUR_FIELDS = ("line", "conllu", "ann", "webanno", "tagged", "instances")


@dataclass(frozen=True, slots=True)
class Hit:
    """One use of a word.

    Attributes:
        span: where it is in its passage's text.
        sentence: where its sentence is in that text.
        line: the line of the file on which it starts, from 1. In a PDF, it is the page.
        prediction: its sense. `tagged_passages` always gives one.
    """

    word: str
    span: Span
    sentence: Span
    line: int
    prediction: Prediction | None = None


@dataclass(frozen=True, slots=True)
class Passage:
    """A paragraph of a document, or a row of a table, with its uses in order. It may have none.

    Attributes:
        file: the path, as the user would type it.
        line: the line on which it starts.
        columns: the row's fields other than its text, such as a year or an author.
        error: why it could not be read, with its place. It then has no hits.
        line_label: what its line and its hits' lines count, as in `Row`.
        is_kwic: whether it is a line of a concordance, so that its contexts are among `columns`.
    """

    file: str
    line: int
    text: str
    columns: dict[str, Any]
    hits: Sequence[Hit]
    error: WsdmetaError | None = None
    line_label: str = "line"
    is_kwic: bool = False

    def sentence(self, hit: Hit) -> str:
        return self.text[slice(*hit.sentence)]


def open_documents(
    source: Sources,
    encoding: str | None = None,
    text_column: str | None = None,
    input_format: str | None = None,
    sheet: SheetNames = None,
    columns: Mapping[str, str] | None = None,
) -> Corpus:
    """Files and folders, to be read as a person reads them: by paragraph, and without markup."""
    how = Reading(encoding, text_column, input_format, unit="paragraph", sheets=sheet_names(sheet))
    return Corpus(path_list(source), how.with_columns(columns))


def tagged_passages(corpus: Corpus, tagger: Tagger, report: Report = silent) -> Iterator[Passage]:
    """Every passage in order, with a sense for each use. Memory does not grow with the corpus."""
    job = SenseJob(tagger, corpus.how, report=report)
    with closing(tag_rows(rows_of(corpus, "Tagging", report), corpus, job)) as batches:
        for result in (result for batch in batches for result in batch.results):
            uses = [(found.word, (found.start, found.end), found) for found in result.predictions]
            yield _passage(result.row, result.text, uses, corpus.how, tagger.lexicon.language)


def untagged_passages(
    corpus: Corpus, finder: WordFinder, language: str, report: Report = silent
) -> Iterator[Passage]:
    """The passages that have a use or an error, in order. Their hits have no predictions."""
    for row in rows_of(corpus, "Reading", report):
        text, occurrences = targets_of(row, corpus.how, finder)
        if occurrences or row.error:
            uses = [(found.word, found.span, None) for found in occurrences]
            yield _passage(row, text or "", uses, corpus.how, language)


def rows_of(corpus: Corpus, doing: str, report: Report) -> Iterator[Row]:
    """The corpus's rows. If none of them has a text, that is an error."""
    had_rows = False
    had_text = False
    for count, row in enumerate(corpus.rows()):
        if corpus.size and count % ROWS_BETWEEN_REPORTS == 0:
            report(doing, min(corpus.position, corpus.size), corpus.size)
        had_rows = True
        if not had_text:
            with suppress(WsdmetaError):  # finding its uses will report that
                had_text = row.text(corpus.how.text_column or "text") is not None
        yield row
    if had_rows and not had_text:
        raise no_text_error(corpus)


def _passage(
    row: Row,
    text: str,
    uses: Sequence[tuple[str, Span, Prediction | None]],
    how: Reading,
    language: str,
) -> Passage:
    error = row.error.at(row.place) if row.error else None
    if is_ours(row.fields) and (line := str(row.fields["line"])).isdecimal():
        # A line of our own concordance says where it came from.
        file = row.unguarded(str(row.fields["file"]))
        label = "page" if str(row.fields.get("page")) == line else "line"
        row = replace(row, file=file, line=int(line), line_label=label)
    sentences = sentences_around(text, [span for _, span, _ in uses], language)
    hits = [
        Hit(word, span, sentence, row.line_at(span[0]), prediction)
        for (word, span, prediction), sentence in zip(uses, sentences, strict=True)
    ]
    columns = _other_columns(row, how)
    return Passage(row.file, row.line, text, columns, hits, error, row.line_label, bool(row.hit))


def _other_columns(row: Row, how: Reading) -> dict[str, Any]:
    """The fields that hold neither the row's text nor its place. A hit's contexts stay."""
    fields = row.fields
    left_out = {find_field(fields, how.text_column or "text")}
    if row.hit:
        left_out = {"file", "line", "word", "sentence"} if is_ours(fields) else set()
    elif row.passage is not None or row.line_starts:
        left_out.update(OUR_FIELDS)
    return {name: value for name, value in fields.items() if name not in left_out}
