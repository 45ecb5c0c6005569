"""Examples given as Python values."""

from collections.abc import Iterable, Mapping

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.lexicon.lessons import Draft

FORM = 'Call it like this: teach("bank", {"river": ["Reeds lined both [banks]."]})'


def drafts_of(
    word: str, examples: Mapping[str, str | Iterable[str]], definitions: Mapping[str, str]
) -> list[Draft]:
    word = _filled(word, "the word").strip()
    if not isinstance(examples, Mapping) or not isinstance(definitions, Mapping):
        raise WsdmetaError("examples and definitions must be dictionaries by sense.", FORM)
    drafts = []
    for sense, given in examples.items():
        name = f"{quoted(word)}, sense {quoted(_filled(sense, 'a sense'))}"
        texts = (
            list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        )
        if not texts and sense not in definitions:
            raise WsdmetaError("it has no examples and no definition.", FORM, name)
        for number, text in enumerate(texts, 1):
            place = f"{name}, example {number}"
            drafts.append(Draft(place, sense, word, text=_filled(text, place)))
    for sense, definition in definitions.items():
        place = f"{quoted(word)}, sense {quoted(_filled(sense, 'a sense'))}, definition"
        drafts.append(Draft(place, sense, word, definition=_filled(definition, place)))
    if not drafts:
        raise WsdmetaError(f"no senses were given for {quoted(word)}.", FORM)
    return drafts


def _filled(value: object, name: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise WsdmetaError(f"{name} must be some text, not {quoted(repr(value))}.", FORM)
    return value
