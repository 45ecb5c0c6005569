"""Find the word and the target of each example that the user gave."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from wsdmeta.errors import WsdmetaError, quoted, warn
from wsdmeta.example import Example, Span
from wsdmeta.lexicon.examples import RawExample, TaughtExample, marked
from wsdmeta.lexicon.finder import TOKEN, Finder, word_key
from wsdmeta.lexicon.inflections import Lemmatizer, fold

# Its groups are the space inside the opening bracket, the target, and the space after that.
MARK = re.compile(r"\[(\s*)([^\[\]\s](?:[^\[\]]{0,300}[^\[\]\s])?)(\s*)\]")
# What brackets often hold in ordinary text.
ASIDE = re.compile(r"sic|[\d\s,.\u2026-]+|citation needed")


def resolve(
    examples: Sequence[RawExample], lemmas: Lemmatizer, taught: Iterable[str] = ()
) -> list[TaughtExample]:
    """Give every example its word and its target. `taught` are words known from before."""
    known = [*taught, *(raw.word for raw in examples if raw.word)]
    marks = {raw: _marked_form(raw, lemmas) for raw in examples if not raw.word}
    words = _words_of_forms([form for form in marks.values() if form], known, lemmas)
    named = []
    for raw in examples:
        form = marks.get(raw)
        named.append(replace(raw, word=words[form]) if form else raw)
    vocabulary = {word_key(word): word for word in [*words.values(), *known]}

    @cache
    def finder_of(*wanted: str) -> Finder:
        return Finder(wanted, lemmas)

    resolved = []
    for raw in named:
        try:
            word = raw.word or _guess_word(raw, named, finder_of(*vocabulary.values()), vocabulary)
            if raw.text and raw.span:
                uses = [(raw.text, raw.span)]
            else:
                uses = _uses(raw, word, finder_of(word))
        except WsdmetaError as error:
            raise error.at(raw.place) from None
        for text, span in uses:
            resolved.append(TaughtExample(raw.place, word, Example(text, span, raw.sense)))
        if raw.definition:
            example = Example.of_definition(word, raw.definition, raw.sense)
            resolved.append(TaughtExample(raw.place, word, example, is_definition=True))
    return resolved


def _marked_form(raw: RawExample, lemmas: Lemmatizer) -> str | None:
    """The text that an example marks, by its span or with brackets."""
    text = raw.text or ""
    if raw.span:
        return text[slice(*raw.span)]
    forms = [mark[2] for mark in MARK.finditer(text) if not ASIDE.fullmatch(mark[2])]
    if not forms:
        return None
    if not set.intersection(*(set(map(word_key, _readings(form, lemmas))) for form in forms)):
        raise WsdmetaError(
            f"different words are marked in this example: {quoted(', '.join(forms))}.",
            "Keep the brackets around one word only.",
            raw.place,
        )
    return forms[0]


def _words_of_forms(forms: list[str], known: list[str], lemmas: Lemmatizer) -> dict[str, str]:
    """Each form's lemma. Where it has several ("saw": saw, see), the other examples decide."""
    readings = {form: _readings(form, lemmas) for form in forms}
    votes = Counter(word_key(reading) for form in forms for reading in readings[form])
    votes.update({word_key(word): len(forms) for word in known})
    return {
        form: max(options, key=lambda option: votes[word_key(option)])
        for form, options in readings.items()
    }


def _readings(form: str, lemmas: Lemmatizer) -> list[str]:
    """The words that a marked form may stand for, likeliest first.

    A phrase may be inflected at its end ("hot dogs") or at its start ("gave up").
    """
    form = " ".join(form.split())
    tokens = list(TOKEN.finditer(form))
    options = [
        form[: token.start()] + lemma + form[token.end() :]
        for token in (tokens[-1], tokens[0])
        for lemma in _spelled_lemmas(token[0], lemmas)
    ]
    if len(tokens) > 1 and not form[1:2].isupper():  # the capital may only start a sentence
        options = [option[0].lower() + option[1:] for option in options]
    distinct: dict[str, str] = {}
    for option in (*options, form):
        distinct.setdefault(word_key(option), option)
    return list(distinct.values())


def _spelled_lemmas(token: str, lemmas: Lemmatizer) -> Iterator[str]:
    """A token's lemmas, likeliest first. An acronym keeps its capitals."""
    folded = fold(token)
    listed = lemmas(token)
    # An unchanged lemma is likeliest: "[ground]" is not "grind".
    if folded in listed and (len(listed) == 1 or not token.endswith("s")):
        listed = (folded, *listed)
    is_acronym = token[:2].isupper() or any(c.isupper() for c in token[1:]) or "+" in token
    for lemma in listed:
        yield token[: len(lemma)] if is_acronym and folded.startswith(lemma) else lemma


def _guess_word(
    raw: RawExample, others: Sequence[RawExample], finder: Finder, words: dict[str, str]
) -> str:
    """The word of an example that neither names nor marks one, judging by the other examples."""
    if raw.text:
        options = {occurrence.word for occurrence in finder.find(raw.text)}
    else:
        same_sense = {word_key(x.word) for x in others if x.word and x.sense == raw.sense}
        options = {words[key] for key in same_sense or words}
    if len(options) == 1:
        return options.pop()
    if raw.text:
        raise WsdmetaError(
            "no word is marked in this example.",
            'Put brackets around it ("... the [bank] of ..."), or give it in a `word` column.',
        )
    raise WsdmetaError(
        "it is not clear which word this defines.", "Give it in a `word` column, or with --word."
    )


def _uses(raw: RawExample, word: str, finder: Finder) -> list[tuple[str, Span]]:
    """The text without its marks, once for each target.

    Brackets around the word are marks. Others, such as [1] and [sic], are usually text.
    """
    text = raw.text
    if not text:
        return []
    marks = list(MARK.finditer(text))
    if around_the_word := [mark for mark in marks if finder.find(mark[2])]:
        return _without_brackets(text, around_the_word)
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
        warn(f"{raw.place}: {quoted(word)} is in this example, but {marks[0][0]} is marked.")
    return _without_brackets(text, marks)


def _without_brackets(text: str, marks: list[re.Match[str]]) -> list[tuple[str, Span]]:
    plain = ""
    spans = []
    position = 0
    for mark in marks:
        space_before, target, space_after = mark.groups()
        plain += text[position : mark.start()] + space_before
        spans.append((len(plain), len(plain) + len(target)))
        plain += target + space_after
        position = mark.end()
    plain += text[position:]
    return [(plain, span) for span in spans]


def _only_occurrence(text: str, word: str, finder: Finder) -> Span:
    spans = [occurrence.span for occurrence in finder.find(text)]
    if not spans:
        raise WsdmetaError(
            f"{quoted(word)} does not occur in this example.",
            "Correct the word, or put brackets around the form that stands for it.",
        )
    if len(spans) > 1:
        times = "twice" if len(spans) == 2 else f"{len(spans)} times"
        none = "neither" if len(spans) == 2 else "none"
        raise WsdmetaError(
            f"{quoted(word)} occurs {times} in this example and {none} is marked.",
            f'Put brackets around the one you mean: "{marked(Example(text, spans[0]), 20)}"',
        )
    return spans[0]
