"""`nlp.add_pipe("wsdmeta")`. spaCy finds this module through an entry point."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import minibatch

import wsdmeta
from wsdmeta.system.files import atomic_file

if TYPE_CHECKING:  # spaCy imports this module in every program, so it imports little itself
    from wsdmeta.tagging.tagger import Tagger
    from wsdmeta.tokens import Token

LEXICON_FILE = "lexicon.wsd"
ANSWERS_KEY = "wsdmeta"


class SenseTagger:
    """Opens its model and examples at first use, since `spacy.load` brings its own afterwards.

    Args:
        options: arguments of `Disambiguator.load`.
        language: the pipeline's, which holds unless `options` or a saved lexicon have another.
    """

    _opened: "tuple[wsdmeta.Disambiguator, Tagger] | None" = None

    def __init__(
        self, examples: list[str], spans_key: str, options: dict[str, Any], language: str = "en"
    ) -> None:
        self.examples = examples
        self.spans_key = spans_key
        self.options = options
        self.language = language
        self._saved: bytes | None = None

    @property
    def wsd(self) -> "wsdmeta.Disambiguator":
        """Teach this to teach the pipeline."""
        wsd, _ = self._open()
        return wsd

    def _open(self) -> "tuple[wsdmeta.Disambiguator, Tagger]":
        """The disambiguator that users see, and the tagger inside it, which can take tokens."""
        if self._opened is None:
            from wsdmeta.lexicon.saving import from_bytes, is_saved
            from wsdmeta.tagging.options import Options, open_tagger, teach_saved

            options = Options(**self.options)
            tagger = open_tagger(options, usual_language=self.language)
            wsd = wsdmeta.Disambiguator(tagger, options)
            if self._saved:
                teach_saved(from_bytes(self._saved, "the saved pipeline"), tagger.lexicon, options)
            else:
                for path in sorted(self.examples, key=is_saved, reverse=True):
                    wsd.teach_file(path)
            self._opened = wsd, tagger
        return self._opened

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            _, tagger = self._open()
            if not tagger.lexicon.snapshot() and not tagger.wordnet:
                remedy = 'Add it with config={"examples": PATH} or {"wordnet": True}.'
                raise wsdmeta.WsdmetaError("the wsdmeta component has no examples.", remedy)
            needs_tags = bool(tagger.wordnet) or tagger.lexicon.snapshot().need_tags
            texts = [(doc.text, _tagged_tokens(doc) if needs_tags else None) for doc in batch]
            yield from map(self._add_spans, batch, tagger.predict(texts))

    def _add_spans(self, doc: Doc, predictions: list[wsdmeta.Prediction]) -> Doc:
        spans = []
        answers = {}
        for found in predictions:
            span = doc.char_span(found.start, found.end, found.sense, alignment_mode="expand")
            if span:
                spans.append(span)
                answers[_key(span)] = found.as_dict()
        # A group's `attrs` go wherever the doc goes: into a DocBin, or another process.
        doc.spans[self.spans_key] = SpanGroup(
            doc, name=self.spans_key, attrs={ANSWERS_KEY: answers}, spans=spans
        )
        return doc

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """All that is taught, as a .wsd file holds it. Empty if nothing is."""
        if self._opened is None and (self._saved or not self.examples):
            return self._saved or b""
        from wsdmeta.lexicon.saving import to_bytes

        wsd, tagger = self._open()
        return to_bytes(tagger.lexicon) if wsd.senses else b""

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "SenseTagger":
        self._saved = data
        self._opened = None
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        with atomic_file(Path(path, LEXICON_FILE)) as scratch:
            scratch.write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "SenseTagger":
        return self.from_bytes(Path(path, LEXICON_FILE).read_bytes())

    def __getstate__(self) -> dict[str, Any]:
        """An open model cannot be pickled, so a copy opens its own."""
        return vars(self) | {"_saved": self.to_bytes(), "_opened": None}


def _tagged_tokens(doc: Doc) -> "list[Token] | None":
    from wsdmeta.matching.spacy_tokens import tokens_of

    return tokens_of(doc) if doc.has_annotation("POS") else None


def _key(span: Span) -> str:
    return f"{span.start_char} {span.end_char} {span.label_}"


def _answer(span: Span) -> dict[str, Any] | None:
    groups = (group.attrs.get(ANSWERS_KEY, {}) for group in span.doc.spans.values())
    return next((answers[_key(span)] for answers in groups if _key(span) in answers), None)


Span.set_extension("wsd", getter=_answer, force=True)


@Language.factory(  # type: ignore[untyped-decorator]
    "wsdmeta",
    assigns=["doc.spans"],
    default_config={
        "examples": None,
        "model": None,
        "language": None,
        "spans_key": "senses",
        "doubtful_below": wsdmeta.DOUBTFUL_BELOW,
        "none_below": wsdmeta.NONE_BELOW,
        "threads": None,
        "wordnet": False,
        "device": "cpu",
        "cache": True,
        "match_case": False,
    },
)
def make_tagger(
    nlp: Language,
    name: str,
    examples: str | list[str] | None,
    model: str | None,
    language: str | None,
    spans_key: str,
    doubtful_below: float,
    none_below: float,
    threads: int | None,
    wordnet: bool | list[str],
    device: str,
    cache: bool,
    match_case: bool = False,
) -> SenseTagger:
    _list_as_requirement(nlp)
    options = {
        "model": model,
        "language": language or None,
        "threads": threads,
        "doubtful_below": doubtful_below,
        "none_below": none_below,
        "wordnet": wordnet,
        "device": device,
        "cache": cache,
        "match_case": match_case,
    }
    files = [examples] if isinstance(examples, str) else examples
    return SenseTagger(files or [], spans_key, options, "none" if nlp.lang == "xx" else nlp.lang)


def _list_as_requirement(nlp: Language) -> None:
    """`spacy package` finds a factory's package by its top_level.txt, which our wheel lacks."""
    listed = nlp.meta.get("requirements", [])
    if not any(re.match(r"wsdmeta(?![\w.-])", line) for line in listed):
        nlp.meta["requirements"] = [*listed, f"wsdmeta>={wsdmeta.__version__}"]
