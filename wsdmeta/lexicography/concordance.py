"""A concordance: one row for each use, with the key word in its context."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Unpack

from wsdmeta.arguments import checked, word_list
from wsdmeta.errors import OnError, WsdmetaError
from wsdmeta.example import Span
from wsdmeta.formats.corpus import AnyCorpus, read_corpus
from wsdmeta.formats.options import ReadingOptions
from wsdmeta.formats.results import FlatRow
from wsdmeta.formats.roles import plain_name
from wsdmeta.formats.rows import THEIRS, unused_name
from wsdmeta.formats.streams.protection import ProtectedFiles
from wsdmeta.formats.tables.kwic import OUR_COLUMNS, find_kwic
from wsdmeta.formats.writing import write_flat_rows
from wsdmeta.lexicography import DEFAULT_CONTEXT
from wsdmeta.matching.excerpts import sentences_around, whole_words
from wsdmeta.matching.finder import Occurrence
from wsdmeta.prediction import Prediction
from wsdmeta.progress import Report, silent
from wsdmeta.system.files import AnyPath
from wsdmeta.tagging.loop import CorpusLoop
from wsdmeta.tagging.passages import Passage
from wsdmeta.tagging.targets import WordFinder

Hit = Occurrence | Prediction


class Concordance:
    """Iterate over it for a dictionary for each use, or `write` it. Either reads the corpus.

    Attributes:
        columns: those that every row has, in order.
        uses, failed: how many uses the last reading found, and how many rows or files it could
            not read.
    """

    def __init__(
        self,
        passages: Callable[[], Iterable[Passage[Hit]]],
        protected: Callable[[], ProtectedFiles],
        language: str,
        context: int,
        answer_fields: Sequence[str] = (),
    ) -> None:
        if context < 1:
            raise WsdmetaError(f"{context} characters are no context.", "Ask for 1 or more.")
        self._answer_fields = [name for name in answer_fields if name not in OUR_COLUMNS]
        self.columns = [*OUR_COLUMNS, *self._answer_fields]
        self.uses = 0
        self.failed = 0
        self._passages = passages
        self._protected = protected
        self._language = language
        self._context = context
        self._taken = set(map(plain_name, self.columns))

    def __iter__(self) -> Iterator[FlatRow]:
        self.uses = 0
        self.failed = 0
        for passage in self._passages():
            if passage.row.error:
                self.failed += 1
            spans = [hit.span for hit in passage.uses]
            sentences = sentences_around(passage.text, spans, self._language)
            for hit, sentence in zip(passage.uses, sentences, strict=True):
                self.uses += 1
                yield self._row(passage, hit, sentence)

    @checked
    def write(self, output: AnyPath | None = None, *, output_format: str | None = None) -> None:
        """Write a file in the format that its extension says, or JSONL to standard output."""
        path = None if output is None else Path(output)
        self._protected().check(path)
        write_flat_rows(self, self.columns, path, output_format)

    def _row(self, passage: Passage[Hit], hit: Hit, sentence: Span) -> FlatRow:
        start, end = hit.span
        first, last = whole_words(passage.text, hit.span, self._context)
        citation = passage.cite(start)
        row: FlatRow = {
            "file": citation.file,
            "line": citation.line,
            "word": hit.word,
            "left": " ".join(passage.text[first:start].split()),
            "hit": passage.text[start:end],
            "right": " ".join(passage.text[end:last].split()),
            "sentence": passage.text[slice(*sentence)],
        }
        for name, value in _users_columns(passage).items():
            if plain_name(name) in self._taken:
                row[unused_name(name, [*self.columns, *passage.columns], THEIRS)] = value
            else:
                row[name] = value
        if citation.line_label == "page":
            row["page"] = citation.line
        if isinstance(hit, Prediction):
            row |= {name: getattr(hit, name) for name in self._answer_fields}
            # The row has no other text for the offsets to count in.
            row["start"] = start - sentence[0]
            row["end"] = end - sentence[0]
        return row


@checked
def concordance(
    source: AnyCorpus,
    words: str | Iterable[str],
    *,
    language: str = "en",
    match_case: bool = False,
    context: int = DEFAULT_CONTEXT,
    on_error: OnError | None = None,
    report: Report = silent,
    **reading: Unpack[ReadingOptions],
) -> Concordance:
    """Find every use of some words in files and folders. No model is opened.

    Args:
        match_case: find only the uses that have the words' own capitals.
        context: the most characters in `left`, and in `right`.
    """
    finder = WordFinder(word_list(words), language, match_case)
    loop = CorpusLoop(read_corpus(source, reading), on_error, report)
    return Concordance(lambda: loop.with_uses(finder), loop.corpus.protected, language, context)


def _users_columns(passage: Passage[Hit]) -> dict[str, Any]:
    """Its columns, without the hit and the contexts that ours replace."""
    columns = passage.columns
    kwic = find_kwic(list(columns), passage.row.named) if passage.row.markup.hit else None
    replaced = (kwic.left, kwic.hit, kwic.right) if kwic else ()
    return {name: value for name, value in columns.items() if name not in replaced}
