"""A concordance: one row for each use, with the key word in its context."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

from wsdmeta.arguments import checked, word_list
from wsdmeta.errors import OnError, WsdmetaError, quoted
from wsdmeta.example import Span
from wsdmeta.formats.corpus import AnyCorpus, CorpusReader, read_corpus
from wsdmeta.formats.options import ReadingOptions
from wsdmeta.formats.results import FlatRow
from wsdmeta.formats.roles import plain_name
from wsdmeta.formats.rows import THEIRS, unused_name
from wsdmeta.formats.tables.kwic import OUR_COLUMNS, find_kwic
from wsdmeta.formats.writing import write_flat_rows
from wsdmeta.lexicography import DEFAULT_CONTEXT
from wsdmeta.lexicography.sampling import even_sample
from wsdmeta.lexicography.statistics.collocates import words_in
from wsdmeta.matching.excerpts import sentences_around, whole_words
from wsdmeta.matching.finder import Occurrence
from wsdmeta.prediction import ORIGINAL_SENSE, Prediction
from wsdmeta.progress import Report, silent
from wsdmeta.system.files import AnyPath
from wsdmeta.tagging.loop import CorpusLoop
from wsdmeta.tagging.passages import Passage
from wsdmeta.tagging.targets import WordFinder

Hit = Occurrence | Prediction
SORT_KEYS: dict[str, Callable[[FlatRow], list[str]]] = {
    "left": lambda row: words_in(row["left"])[::-1],
    "right": lambda row: words_in(row["right"]),
    "hit": lambda row: words_in(f"{row['hit']} {row['right']}"),
}


@dataclass(frozen=True)
class Selection:
    """Which lines to list, and how. `concordance` describes these."""

    context: int = DEFAULT_CONTEXT
    sort: str | None = None
    sample: int | None = None

    def __post_init__(self) -> None:
        if self.context < 1:
            raise WsdmetaError(f"{self.context} characters are no context.", "Ask for 1 or more.")
        if self.sample is not None and self.sample < 1:
            raise WsdmetaError(f"cannot list {self.sample} uses.", "Ask for 1 or more.")
        if self.sort not in (None, *SORT_KEYS):
            raise WsdmetaError(
                f"cannot sort by {quoted(str(self.sort))}.", "Use left, right or hit."
            )

    def of(self, rows: Iterable[FlatRow]) -> Iterable[FlatRow]:
        """Without sorting or sampling, none is held in memory."""
        if self.sample:
            rows = [row for _, row in sorted(even_sample(enumerate(rows), self.sample))]
        return sorted(rows, key=SORT_KEYS[self.sort]) if self.sort else rows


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
        corpus: CorpusReader,
        language: str,
        selection: Selection,
        answer_fields: Sequence[str] = (),
    ) -> None:
        self._answer_fields = [name for name in answer_fields if name not in OUR_COLUMNS]
        self.columns = [*OUR_COLUMNS, *self._answer_fields]
        if answer_fields:
            self.columns.append(ORIGINAL_SENSE)
        self.uses = 0
        self.failed = 0
        self._passages = passages
        self._corpus = corpus
        self._language = language
        self._selection = selection
        self._taken = set(map(plain_name, self.columns))

    def __iter__(self) -> Iterator[FlatRow]:
        yield from self._selection.of(self._rows())

    def _rows(self) -> Iterator[FlatRow]:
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
    def write(
        self,
        output: AnyPath | None = None,
        *,
        output_format: str | None = None,
        force: bool = False,
    ) -> None:
        """Write a file in the format that its extension says, or JSONL to standard output.

        Args:
            force: replace `output` even if it has labels.
        """
        path = None if output is None else Path(output)
        self._corpus.protected(force=force).check(path)
        write_flat_rows(self, self.columns, path, output_format)

    def _row(self, passage: Passage[Hit], hit: Hit, sentence: Span) -> FlatRow:
        start, end = hit.span
        first, last = whole_words(passage.text, hit.span, self._selection.context)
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
            row[ORIGINAL_SENSE] = hit.sense
        return row


@checked
def concordance(
    source: AnyCorpus,
    words: str | Iterable[str],
    *,
    language: str = "en",
    match_case: bool = False,
    context: int = DEFAULT_CONTEXT,
    sort: str | None = None,
    sample: int | None = None,
    on_error: OnError | None = None,
    report: Report = silent,
    **reading: Unpack[ReadingOptions],
) -> Concordance:
    """Find every use of some words in files and folders. No model is opened.

    Args:
        words: in one such as `secur*`, a star stands for any letters.
        match_case: find only the uses that have the words' own capitals.
        context: the most characters in `left`, and in `right`.
        sort: by the words to the "left" or to the "right" of the hit, or by the "hit" itself.
        sample: list only so many uses, drawn evenly.
    """
    finder = WordFinder(word_list(words), language, match_case)
    loop = CorpusLoop(read_corpus(source, reading), on_error, report)
    selection = Selection(context, sort, sample)
    return Concordance(lambda: loop.with_uses(finder), loop.corpus, language, selection)


def _users_columns(passage: Passage[Hit]) -> dict[str, Any]:
    """Its columns, without the hit and the contexts that ours replace."""
    columns = passage.columns
    kwic = find_kwic(list(columns), passage.row.named) if passage.row.markup.hit else None
    replaced = (kwic.left, kwic.hit, kwic.right) if kwic else ()
    return {name: value for name, value in columns.items() if name not in replaced}
