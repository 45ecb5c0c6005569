"""A corpus as one stream of passages, each with the uses in it.

`concordance` and `stats` both read this, so they count the same uses:

    corpus = open_documents(paths)
    for passage in tagged_passages(corpus, tagger, report):
        for hit in passage.hits:
            print(passage.file, hit.line, hit.prediction.sense, passage.sentence(hit))
"""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Span
from wsdmeta.formats.reading import Corpus, Reading, path_list
from wsdmeta.formats.rows import Row, find_field
from wsdmeta.lexicography.sentences import sentences_around
from wsdmeta.lexicon.targets import no_text_error
from wsdmeta.prediction import Prediction
from wsdmeta.progress import Report, silent
from wsdmeta.system.files import AnyPath
from wsdmeta.tagging.pipeline import tag_rows
from wsdmeta.tagging.sense_job import SenseJob
from wsdmeta.tagging.tagger import Tagger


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
    """

    file: str
    line: int
    text: str
    columns: dict[str, Any]
    hits: Sequence[Hit]
    error: WsdmetaError | None = None

    @property
    def folder(self) -> str:
        """The name of the folder that the file is in, without the rest of its path."""
        return Path(self.file).absolute().parent.name

    def sentence(self, hit: Hit) -> str:
        return self.text[slice(*hit.sentence)]


def open_documents(
    source: AnyPath | Sequence[AnyPath],
    encoding: str | None = None,
    text_column: str | None = None,
    input_format: str | None = None,
) -> Corpus:
    """Files and folders, to be read as a person reads them: by paragraph, and without markup."""
    return Corpus(path_list(source), Reading(encoding, text_column, input_format, unit="paragraph"))


def tagged_passages(corpus: Corpus, tagger: Tagger, report: Report = silent) -> Iterator[Passage]:
    """Every passage in order, with a sense for each use. Memory does not grow with the corpus."""
    had_rows = False
    had_text = False
    with (
        corpus.open() as opened,
        closing(
            tag_rows(opened.document.rows, corpus, SenseJob(tagger, corpus.how, report=report))
        ) as batches,
    ):
        for batch in batches:
            had_rows |= bool(batch.results)
            had_text |= batch.had_text
            if corpus.size:
                report("Tagging", min(batch.position, corpus.size), corpus.size)
            for result in batch.results:
                spans = [(found.start, found.end) for found in result.predictions]
                sentences = sentences_around(result.text, spans, tagger.lexicon.language)
                hits = [
                    Hit(found.word, span, sentence, result.row.line_at(span[0]), found)
                    for found, span, sentence in zip(
                        result.predictions, spans, sentences, strict=True
                    )
                ]
                yield _passage(result.row, result.text, hits, corpus.how)
    if had_rows and not had_text:
        raise no_text_error(corpus)


def _passage(row: Row, text: str, hits: Sequence[Hit], how: Reading) -> Passage:
    text_field = find_field(row.fields, how.text_column or "text")
    columns = {name: value for name, value in row.fields.items() if name != text_field}
    error = row.error.at(row.place) if row.error else None
    return Passage(row.file, row.line, text, columns, hits, error)
