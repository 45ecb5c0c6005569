"""Take the answer out of a text: put the short form wherever its long form stands."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache

from wsdmeta.acronyms.definitions import find_definitions
from wsdmeta.acronyms.long_forms import (
    LINKING_WORDS,
    WORD,
    key_of,
    letters_of,
    plain_word,
    short_key,
)
from wsdmeta.example import Example, Span

EXTRA_WORDS = 3  # that another spelling may have, by its hyphens and linking words


@dataclass(frozen=True, slots=True)
class Edit:
    """`span` becomes the short form, as it is `written`, and then whatever comes `after`."""

    span: Span
    written: str
    after: str = ""


def without_long_form(
    text: str, short: str, long_forms: Collection[str], language: str
) -> tuple[str, list[Edit]]:
    """The text without the short form's definitions and long forms, and the edits, in order."""
    edits = [
        Edit(found.span, found.written, found.leaves_open)
        for found in find_definitions(text, language)
        if short_key(found.short) == short_key(short)
    ]
    for start, end in _spelled_out(text, long_forms):
        if not any(start < edit.span[1] and edit.span[0] < end for edit in edits):
            edits.append(Edit((start, end), short))
    edits.sort(key=lambda edit: edit.span)
    for edit in reversed(edits):
        text = text[: edit.span[0]] + edit.written + edit.after + text[edit.span[1] :]
    return text, edits


def hidden(use: Example, short: str, long_forms: Collection[str], language: str) -> Example:
    """The example without its answer. Its target is a use of the short form, or a definition."""
    text, edits = without_long_form(use.text, short, long_forms, language)
    start, end = use.span or (0, 0)
    shift = 0
    for edit in edits:
        first, last = edit.span
        if last <= start:
            shift += len(edit.written + edit.after) - (last - first)
        elif first < end:
            return Example(text, (first + shift, first + shift + len(edit.written)))
    return Example(text, (start + shift, end + shift))


@lru_cache(maxsize=1 << 16)
def _first_letters(word: str) -> str:
    return "" if plain_word(word) in LINKING_WORDS else letters_of(key_of(word))[:2]


def _spelled_out(text: str, long_forms: Collection[str]) -> Iterator[Span]:
    """Where any spelling of these long forms stands, the longest first at each word."""
    keys = [key_of(long_form) for long_form in long_forms]
    wanted = set(map(letters_of, keys))
    starts = {letters[:length] for letters in wanted for length in (1, 2)}
    most = max(map(len, keys)) + EXTRA_WORDS
    words = list(WORD.finditer(text))
    for index, word in enumerate(words):
        if _first_letters(word[0]) not in starts:
            continue
        for last in reversed(words[index : index + most]):
            phrase = text[word.start() : last.end()]
            if plain_word(last[0]) not in LINKING_WORDS and letters_of(key_of(phrase)) in wanted:
                yield word.start(), last.end()
