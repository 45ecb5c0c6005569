"""`nlp.add_pipe("wsdmeta")`. spaCy finds this module through an entry point."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import minibatch

import wsdmeta
from wsdmeta.system.files import atomic_file
from wsdmeta.wordnet.tokenising import tokens_of

if TYPE_CHECKING:
    from wsdmeta.prediction import Prediction

LEXICON, ANSWERS = "lexicon.wsd", "wsdmeta"


class SenseTagger:
    """Opens its model and examples at first use, since `spacy.load` brings its own afterwards."""

    def __init__(self, examples: list[str], spans_key: str, options: dict[str, Any]) -> None:
        self.examples, self.spans_key, self.options = examples, spans_key, options
        self._saved: bytes | None = None
        self._wsd: wsdmeta.Disambiguator | None = None

    @property
    def wsd(self) -> "wsdmeta.Disambiguator":
        """Teach this to teach the pipeline."""
        if self._wsd is None:
            wsd = wsdmeta.Disambiguator.load(**self.options)
            if self._saved:
                wsd._restore(self._saved, "the saved pipeline")
            for path in () if self._saved else self.examples:
                wsd.teach_file(path)
            self._wsd = wsd
        return self._wsd

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            tagger = self.wsd._tagger
            if not tagger.lexicon.entries and not tagger.wordnet:
                remedy = 'Add it with config={"examples": PATH} or {"wordnet": True}.'
                raise wsdmeta.WsdmetaError("the wsdmeta component has no examples.", remedy)
            answers = tagger.predict(
                [(doc.text, tokens_of(doc) if tagger.wordnet else None) for doc in batch]
            )
            yield from map(self._tagged, batch, answers)

    def _tagged(self, doc: Doc, predictions: "list[Prediction]") -> Doc:
        """A span group's `attrs` go wherever the doc goes: into a DocBin, or another process."""
        pairs = [
            (span, found.as_dict())
            for found in predictions
            if (span := doc.char_span(found.start, found.end, found.sense, alignment_mode="expand"))
        ]
        answers = {_key(span): answer for span, answer in pairs}
        spans = [span for span, _ in pairs]
        doc.spans[self.spans_key] = SpanGroup(
            doc, name=self.spans_key, attrs={ANSWERS: answers}, spans=spans
        )
        return doc

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        if self._wsd is None and (self._saved or not self.examples):
            return self._saved or b""
        return self.wsd._saved() if self.wsd.senses else b""

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "SenseTagger":
        self._saved, self._wsd = data, None
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        with atomic_file(Path(path, LEXICON)) as scratch:
            scratch.write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "SenseTagger":
        return self.from_bytes(Path(path, LEXICON).read_bytes())

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_saved": self.to_bytes(), "_wsd": None}


def _key(span: Span) -> str:
    return f"{span.start_char} {span.end_char} {span.label_}"


def _answer(span: Span) -> dict[str, Any] | None:
    groups = (group.attrs.get(ANSWERS, {}) for group in span.doc.spans.values())
    return next((answers[_key(span)] for answers in groups if _key(span) in answers), None)


Span.set_extension("wsd", getter=_answer, force=True)


@Language.factory(  # type: ignore[untyped-decorator]
    "wsdmeta",
    assigns=["doc.spans"],
    default_config={
        "examples": None,
        "model": "default",
        "language": None,
        "spans_key": "senses",
        "doubtful_below": wsdmeta.DOUBTFUL_BELOW,
        "none_below": wsdmeta.NONE_BELOW,
        "threads": None,
        "wordnet": False,
        "device": "cpu",
        "cache": True,
    },
)
def make_tagger(
    nlp: Language,
    name: str,
    examples: str | list[str] | None,
    model: str,
    language: str | None,
    spans_key: str,
    doubtful_below: float,
    none_below: float,
    threads: int | None,
    wordnet: bool | list[str],
    device: str,
    cache: bool,
) -> SenseTagger:
    """The language is the pipeline's, unless the config names another."""
    options: dict[str, Any] = {
        "model": model,
        "doubtful_below": doubtful_below,
        "none_below": none_below,
    }
    options |= {
        "language": language or ("none" if nlp.lang == "xx" else nlp.lang),
        "threads": threads,
        "wordnet": wordnet,
        "device": device,
        "cache": cache,
    }
    return SenseTagger(
        [examples] if isinstance(examples, str) else examples or [], spans_key, options
    )
