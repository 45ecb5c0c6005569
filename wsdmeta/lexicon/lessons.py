"""From the rows of an examples file to examples with a word, a sense and a target."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from wsdmeta.errors import WsdmetaError, WsdmetaWarning, quoted
from wsdmeta.example import Example, Span
from wsdmeta.lexicon.finder import TOKEN, Finder, word_key
from wsdmeta.lexicon.inflections import Lemmatizer, fold

MARK = re.compile(r"\[(\s*)([^\[\]\s](?:[^\[\]]{0,300}[^\[\]\s])?)(\s*)\]")
ASIDE = re.compile(r"sic|[\d\s,.\u2026-]+|citation needed")
SHOWN_CONTEXT = 200


@dataclass(frozen=True, slots=True)
class Draft:
    """An example or a definition as the user gave it."""

    place: str
    sense: str
    word: str | None = None
    text: str | None = None
    span: Span | None = None
    definition: str | None = None


@dataclass(frozen=True, slots=True)
class Lesson:
    place: str
    word: str
    example: Example
    is_definition: bool = False

    @property
    def sense(self) -> str:
        return str(self.example.label)

    @property
    def marked(self) -> str:
        return marked(self.example)


def marked(example: Example, reach: int = SHOWN_CONTEXT) -> str:
    text, (start, end) = example.text, example.span or (0, 0)
    left = "... " * (start > reach) + text[max(0, start - reach) : start]
    return f"{left}[{text[start:end]}]{text[end : end + reach]}" + " ..." * (
        end + reach < len(text)
    )


def resolve(
    drafts: Sequence[Draft], lemmas: Lemmatizer, taught: Iterable[str] = ()
) -> list[Lesson]:
    """Give every draft its word and its target. `taught` are words known from before."""
    nameless = any(not draft.word for draft in drafts)  # only then do the other words matter
    known = [*taught, *(draft.word for draft in drafts if draft.word)] if nameless else []
    marks = {draft: _mark_without_word(draft, lemmas) for draft in drafts if not draft.word}
    words = _name_words([mark for mark in marks.values() if mark], known, lemmas)
    named = [replace(d, word=words[mark]) if (mark := marks.get(d)) else d for d in drafts]
    vocabulary = {word_key(word): word for word in [*words.values(), *known]}
    finder = cache(lambda *wanted: Finder(wanted, lemmas))
    lessons = []
    for draft in named:
        try:
            word = draft.word or _guess_word(draft, named, finder(*vocabulary.values()), vocabulary)
            if draft.text:
                given = [(draft.text, draft.span)] if draft.span else None
                for text, span in given or _targets(draft, word, finder(word)):
                    lessons.append(Lesson(draft.place, word, Example(text, span, draft.sense)))
        except WsdmetaError as error:
            raise error.at(draft.place) from None
        if draft.definition:
            example = Example.of_definition(word, draft.definition, draft.sense)
            lessons.append(Lesson(draft.place, word, example, is_definition=True))
    return lessons


def _mark_without_word(draft: Draft, lemmas: Lemmatizer) -> str | None:
    text = draft.text or ""
    if draft.span:
        return text[slice(*draft.span)]
    marks = [match[2] for match in MARK.finditer(text) if not ASIDE.fullmatch(match[2])]
    readings = [set(map(word_key, _readings(mark, lemmas))) for mark in marks]
    if marks and not set.intersection(*readings):
        raise WsdmetaError(
            f"different words are marked in this example: {quoted(', '.join(marks))}.",
            "Keep the brackets around one word only.",
            draft.place,
        )
    return marks[0] if marks else None


def _name_words(marks: list[str], known: list[str], lemmas: Lemmatizer) -> dict[str, str]:
    """Each mark's lemma. Where it has several ("saw": saw, see), the other rows decide."""
    readings = {mark: _readings(mark, lemmas) for mark in marks}
    votes = Counter(word_key(reading) for mark in marks for reading in readings[mark])
    votes.update({word_key(word): len(marks) for word in known})
    return {
        mark: max(options, key=lambda option: votes[word_key(option)])
        for mark, options in readings.items()
    }


def _readings(mark: str, lemmas: Lemmatizer) -> list[str]:
    """Likeliest first. A phrase may be inflected at its end ("hot dogs") or start ("gave up")."""
    mark = " ".join(mark.split())
    tokens = list(TOKEN.finditer(mark))
    options = []
    for token in (tokens[-1], tokens[0]):
        form = token[0]
        listed = lemmas(form)
        # Of a word's own lemmas, an unchanged one is likeliest: "[ground]" is not "grind".
        if fold(form) in listed and (len(listed) == 1 or not form.endswith("s")):
            listed = (fold(form), *listed)
        for lemma in listed:
            acronym = form[:2].isupper() or any(c.isupper() for c in form[1:]) or "+" in form
            spelled = form[: len(lemma)] if acronym and fold(form).startswith(lemma) else lemma
            options.append(mark[: token.start()] + spelled + mark[token.end() :])
    if len(tokens) > 1:
        options = [o if mark[1:2].isupper() else o[0].lower() + o[1:] for o in options]
    keys = [word_key(option) for option in [*options, mark]]
    return [option for i, option in enumerate([*options, mark]) if keys[i] not in keys[:i]]


def _guess_word(
    draft: Draft, others: Sequence[Draft], finder: Finder, words: dict[str, str]
) -> str:
    """A row that neither names nor marks its word borrows it from the other rows."""
    if draft.text:
        options = {occurrence.word for occurrence in finder.find(draft.text)}
    else:
        same_sense = {word_key(d.word) for d in others if d.word and d.sense == draft.sense}
        options = {words[key] for key in same_sense or words}
    if len(options) == 1:
        return options.pop()
    if draft.text:
        raise WsdmetaError(
            "no word is marked in this example.",
            'Put brackets around it ("... the [bank] of ..."), or give it in a `word` column.',
        )
    raise WsdmetaError(
        "it is not clear which word this defines.", "Give it in a `word` column, or with --word."
    )


def _targets(draft: Draft, word: str, finder: Finder) -> Iterable[tuple[str, Span]]:
    """Brackets around the word are marks. Others, such as [1] and [sic], are usually text."""
    text = draft.text or ""
    marks = list(MARK.finditer(text))
    if chosen := [mark for mark in marks if finder.find(mark[2])]:
        return _unmarked(text, chosen)
    marks = [mark for mark in marks if not ASIDE.fullmatch(mark[2])]
    if not marks:
        return [(text, _only_occurrence(text, word, finder))]
    if len(marks) > 1:
        raise WsdmetaError(
            f"this example has {len(marks)} marks, and none is {quoted(word)}.",
            "Mark the word itself, or give start and end.",
        )
    # `word` may be only a key, or the mark a form that the rules do not know.
    if finder.find(text):
        message = f"{draft.place}: {quoted(word)} is in this example, but {marks[0][0]} is marked."
        warnings.warn(message, WsdmetaWarning, stacklevel=1)
    return _unmarked(text, marks)


def _unmarked(text: str, marks: list[re.Match[str]]) -> Iterator[tuple[str, Span]]:
    clean, spans, position = "", [], 0
    for mark in marks:
        clean += text[position : mark.start()] + mark[1]
        spans.append((len(clean), len(clean) + len(mark[2])))
        clean, position = clean + mark[2] + mark[3], mark.end()
    return ((clean + text[position:], span) for span in spans)


def _only_occurrence(text: str, word: str, finder: Finder) -> Span:
    spans = [occurrence.span for occurrence in finder.find(text)]
    if not spans:
        raise WsdmetaError(
            f"{quoted(word)} does not occur in this example.",
            "Correct the word, or put brackets around the form that stands for it.",
        )
    if len(spans) > 1:
        count = "twice" if len(spans) == 2 else f"{len(spans)} times"
        raise WsdmetaError(
            f"{quoted(word)} occurs {count} in this example and "
            f"{'neither' if len(spans) == 2 else 'none'} is marked.",
            f'Put brackets around the one you mean: "{marked(Example(text, spans[0]), 20)}"',
        )
    return spans[0]
