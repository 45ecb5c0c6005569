"""What a row asks to have tagged."""

from collections.abc import Sequence
from typing import Protocol

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.example import Span
from wsdmeta.formats.reading import Corpus, Reading
from wsdmeta.formats.rows import Row
from wsdmeta.lexicon.sources import Target
from wsdmeta.tokens import Token


class TargetFinder(Protocol):
    """One source of senses, or several together."""

    def find(self, text: str, tokens: Sequence[Token] | None = None) -> list[Target]: ...

    def at(self, word: str, text: str, span: Span, pos: str = "") -> Target | None: ...

    def require(self, word: str) -> None:
        """Raise an error if a row that asks for this word should fail."""


def targets_of(row: Row, how: Reading, finder: TargetFinder) -> tuple[str | None, list[Target]]:
    """Return the row's text, if it has one, and its targets. A fault becomes the row's `error`."""
    column = how.text_column or "text"
    text = None
    try:
        text = row.text(column)
        if row.error:
            return text, []
        if text is None:
            remedy = "Add it, or name the field of texts with --text-column."
            raise WsdmetaError(f"this row has no {quoted(column)}.", remedy)
        return text, _targets(row, text, finder)
    except WsdmetaError as error:
        row.error = row.error or error
        return text, []


def _targets(row: Row, text: str, finder: TargetFinder) -> list[Target]:
    if row.instances is not None:
        found = (_instance(token, text, finder) for token in row.instances)
        return [target for target in found if target]
    if row.hit:
        start, end = row.hit
        return [t for t in finder.find(text) if t.span[0] < end and start < t.span[1]]
    # Without a word, `start` and `end` may be anything: a subtitle's times, say.
    word = row.name("word") if row.get("start") is not None else None
    span = row.span(text) if word else None
    if word and span:
        finder.require(word)
        target = finder.at(word, text, span, str(row.get("pos") or ""))
        return [target] if target else []
    return finder.find(text, row.tokens)


def _instance(token: Token, text: str, finder: TargetFinder) -> Target | None:
    word = token.lemma.replace("_", " ") or text[slice(*token.span)]
    return finder.at(word, text, token.span, token.pos)


def no_text_error(corpus: Corpus) -> WsdmetaError:
    remedy = "Check its format, or name the field of texts with --text-column."
    name = "standard input" if corpus.files == ["-"] else corpus.files[0]
    return WsdmetaError("no row of this file has a text to tag.", remedy, name)
