"""Examples given as Python values."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.lexicon.examples import RawExample
from wsdmeta.lexicon.finder import word_key
from wsdmeta.lexicon.rules import NO_RULES, MatchRules

FORM = 'Call it like this: teach("bank", {"river": ["Reeds lined both [banks]."]})'


def examples_of(
    word: str,
    examples: Mapping[str, str | Iterable[str]],
    definitions: Mapping[str, str],
    rules: MatchRules = NO_RULES,
    rows: Iterable[RawExample] = (),
) -> list[RawExample]:
    """Check the arguments of `Disambiguator.teach`, and list what they give.

    `rows` are a DataFrame's. Those that name another word are left out.
    """
    word = _require_text(word, "the word").strip()
    found = [replace(x, word=word) for x in rows if word_key(x.word or word) == word_key(word)]
    for sense, given in examples.items():
        name = f"{quoted(word)}, sense {quoted(_require_text(sense, 'a sense'))}"
        is_several = isinstance(given, Iterable) and not isinstance(given, str)
        texts = list(given) if is_several else [given]
        if not texts and sense not in definitions:
            raise WsdmetaError("it has no examples and no definition.", FORM, name)
        for number, text in enumerate(texts, 1):
            place = f"{name}, example {number}"
            found.append(RawExample(place, sense, word, text=_require_text(text, place)))
    for sense, definition in definitions.items():
        place = f"{quoted(word)}, sense {quoted(_require_text(sense, 'a sense'))}, definition"
        found.append(RawExample(place, sense, word, definition=_require_text(definition, place)))
    if rules:
        found.append(RawExample(f"the rules for {quoted(word)}", "", word, rules=rules))
    if not found:
        raise WsdmetaError(f"no senses were given for {quoted(word)}.", FORM)
    return found


def _require_text(value: object, name: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise WsdmetaError(f"{name} must be some text, not {quoted(repr(value))}.", FORM)
    return value
