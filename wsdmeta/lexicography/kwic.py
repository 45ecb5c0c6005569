"""A concordance: one row for each use, with the key word in its context."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from wsdmeta.arguments import SheetNames, checked, word_list
from wsdmeta.errors import WsdmetaError, warn
from wsdmeta.formats.concordance import OUR_COLUMNS
from wsdmeta.formats.concordance import columns as kwic_columns
from wsdmeta.formats.reading import Corpus, Sources
from wsdmeta.formats.results import FlatRow
from wsdmeta.formats.roles import Named, plain_name
from wsdmeta.formats.rows import unused_name
from wsdmeta.formats.writing import write_flat_rows
from wsdmeta.lexicography import DEFAULT_CONTEXT
from wsdmeta.lexicography.concordance import Hit, Passage, open_documents, untagged_passages
from wsdmeta.lexicography.excerpts import whole_words
from wsdmeta.lexicon.targets import WordFinder
from wsdmeta.progress import Report, silent
from wsdmeta.system.files import AnyPath
from wsdmeta.tagging.protection import ProtectedFiles
from wsdmeta.tagging.run import OnError


class Concordance:
    """Iterate over it for a dictionary for each use, or `write` it. Either reads the corpus.

    Attributes:
        columns: those that every row has, in order.
        uses, failed: how many uses the last reading found, and how many rows or files it could
            not read.
    """

    def __init__(
        self,
        corpus: Corpus,
        passages: Callable[[], Iterable[Passage]],
        context: int,
        on_error: OnError | None,
        answer_fields: Sequence[str] = (),
        example_files: Sequence[str] = (),
    ) -> None:
        if context < 1:
            raise WsdmetaError(f"{context} characters are no context.", "Ask for 1 or more.")
        self._answer_fields = [name for name in answer_fields if name not in OUR_COLUMNS]
        self.columns = [*OUR_COLUMNS, *self._answer_fields]
        self.uses = 0
        self.failed = 0
        self._passages = passages
        self._context = context
        self._named = corpus.how.named
        self._on_error = on_error or (lambda error: warn(str(error)))
        self._inputs = [*corpus.files, *corpus.companions, *example_files]
        self._taken = set(map(plain_name, self.columns))

    def __iter__(self) -> Iterator[FlatRow]:
        self.uses = 0
        self.failed = 0
        for passage in self._passages():
            if passage.error:
                self.failed += 1
                self._on_error(passage.error)
            for hit in passage.hits:
                self.uses += 1
                yield self._row(passage, hit)

    @checked
    def write(self, output: AnyPath | None = None, *, output_format: str | None = None) -> None:
        """Write a file in the format that its extension says, or JSONL to standard output."""
        path = None if output is None else Path(output)
        ProtectedFiles(self._inputs).check(path)
        write_flat_rows(self, self.columns, path, output_format)

    def _row(self, passage: Passage, hit: Hit) -> FlatRow:
        start, end = hit.span
        first, last = whole_words(passage.text, hit.span, self._context)
        row: FlatRow = {
            "file": passage.file,
            "line": hit.line,
            "word": hit.word,
            "left": " ".join(passage.text[first:start].split()),
            "hit": passage.text[start:end],
            "right": " ".join(passage.text[end:last].split()),
            "sentence": passage.sentence(hit),
        }
        for name, value in _users_columns(passage, self._named).items():
            if plain_name(name) in self._taken:
                row[unused_name(name, [*self.columns, *passage.columns], "input_")] = value
            else:
                row[name] = value
        if passage.line_label == "page":
            row["page"] = hit.line
        if hit.prediction:
            row |= {name: getattr(hit.prediction, name) for name in self._answer_fields}
            # The row has no other text for the offsets to count in.
            row["start"] = start - hit.sentence[0]
            row["end"] = end - hit.sentence[0]
        return row


@checked
def concordance(
    source: Sources,
    words: str | Iterable[str],
    *,
    language: str = "en",
    match_case: bool = False,
    context: int = DEFAULT_CONTEXT,
    encoding: str | None = None,
    sheet: SheetNames = None,
    columns: Mapping[str, str] | None = None,
    text_column: str | None = None,
    input_format: str | None = None,
    on_error: OnError | None = None,
    report: Report = silent,
) -> Concordance:
    """Find every use of some words in files and folders. No model is opened.

    Args:
        match_case: find only the uses that have the words' own capitals.
        context: the most characters in `left`, and in `right`.
        on_error: is given the error of each row or file that cannot be read. By default, that
            is a warning.
    """
    finder = WordFinder(word_list(words), language, match_case)
    corpus = open_documents(source, encoding, text_column, input_format, sheet, columns)
    passages = partial(untagged_passages, corpus, finder, language, report)
    return Concordance(corpus, passages, context, on_error)


def _users_columns(passage: Passage, named: Named) -> dict[str, Any]:
    """Its columns, without the hit and the contexts that ours replace."""
    kwic = kwic_columns(list(passage.columns), named) if passage.is_kwic else None
    replaced = (kwic.left, kwic.hit, kwic.right) if kwic else ()
    return {name: value for name, value in passage.columns.items() if name not in replaced}
