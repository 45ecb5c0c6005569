"""Find which word each example teaches, where the user did not say."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.formats.examples.notation import find_brackets
from wsdmeta.lexicon.examples import ASIDE, RawExample
from wsdmeta.matching.boundaries import FUNCTION_WORDS, TOKEN
from wsdmeta.matching.capitals import is_in_capitals, is_shouted
from wsdmeta.matching.finder import GAP, Finder, Spelling, word_key
from wsdmeta.matching.inflections import Lemmatizer, fold, lemmatizer
from wsdmeta.matching.matcher import spellings_of
from wsdmeta.matching.rules import MatchRules


def name_words(
    examples: Sequence[RawExample], language: str, taught: Mapping[str, MatchRules]
) -> list[RawExample]:
    """Give every example a word. `taught` are the words known from before, with their rules."""
    if all(raw.word for raw in examples):
        return list(examples)
    lemmas = lemmatizer(language)
    known = [*taught, *(raw.word for raw in examples if raw.word)]
    marks = {raw: _marked_form(raw, lemmas) for raw in examples if not raw.word}
    words = _words_of_forms([form for form in marks.values() if form], known, lemmas)
    rules = [*taught.items()]
    rules += [(raw.word, raw.rules) for raw in examples if raw.word]
    rules += [(words[form], raw.rules) for raw, form in marks.items() if form]
    spellings = _spellings(rules, language)
    words |= _words_of_other_spellings(words, known, spellings, lemmas)
    named = []
    for raw in examples:
        form = marks.get(raw)
        named.append(replace(raw, word=words[form]) if form else raw)
    vocabulary = {word_key(word): word for word in [*words.values(), *known]}
    finder = Finder((x for x in spellings if word_key(x.word) in vocabulary), lemmas)
    # Where nothing says what the new examples are of, the one word that they all have does.
    texts = [raw.text for raw in examples if raw.text]
    is_unknown = not any(raw.word for raw in named) and not any(map(finder.find, texts))
    if is_unknown and (shared := _shared_word(texts, lemmas)):
        return [replace(raw, word=shared) for raw in examples]
    return [
        raw if raw.word else replace(raw, word=_guess_word(raw, named, finder, vocabulary))
        for raw in named
    ]


def _shared_word(texts: Sequence[str], lemmas: Lemmatizer) -> str | None:
    """The content word that is in each of several texts, if there is just one."""
    if len(texts) < 2:
        return None
    forms_in = [list(filter(_is_content_word, TOKEN.findall(text))) for text in texts]
    keys = {
        form: set(map(word_key, _readings(form, lemmas))) for forms in forms_in for form in forms
    }
    shared = set.intersection(*({key for x in forms for key in keys[x]} for forms in forms_in))
    sharing = [form for forms in forms_in for form in forms if keys[form] & shared]
    words = list(_words_of_forms(sharing, [], lemmas).values())
    return words[0] if len(set(map(word_key, words))) == 1 else None


def _is_content_word(token: str) -> bool:
    is_function_word = fold(token) in FUNCTION_WORDS and not is_in_capitals(token)
    return len(token) > 1 and token[0].isalpha() and not is_function_word


def _spellings(rules: Iterable[tuple[str, MatchRules]], language: str) -> list[Spelling]:
    """Of these words and their aliases, in any letter case."""
    distinct = dict.fromkeys((word, MatchRules(own.aliases)) for word, own in rules)
    return [spelling for word, own in distinct for spelling in spellings_of(word, own, language)]


def _marked_form(raw: RawExample, lemmas: Lemmatizer) -> str | None:
    """The text that an example marks, by its span or with brackets."""
    text = raw.text or ""
    if raw.span:
        form = text[slice(*raw.span)]
        return form.lower() if is_shouted(text) else form
    _, marks = find_brackets(text)
    forms = [mark.form for mark in marks if not ASIDE.fullmatch(mark.form)]
    if not forms:
        return None
    if not set.intersection(*(set(map(word_key, _readings(form, lemmas))) for form in forms)):
        raise WsdmetaError(
            f"different words are marked in this example: {quoted(', '.join(forms))}.",
            'Keep the brackets around one word only, or name a phrase: "turn ... down".',
            raw.place,
        )
    return forms[0].lower() if is_shouted(text) else forms[0]


def _words_of_forms(forms: list[str], known: list[str], lemmas: Lemmatizer) -> dict[str, str]:
    """Each form's lemma. Where it has several ("saw": saw, see), the other examples decide."""
    readings = {form: _readings(form, lemmas) for form in forms}
    votes = Counter(word_key(reading) for form in forms for reading in readings[form])
    votes.update({word_key(word): len(forms) for word in known})
    acronyms = {word_key(form) for form in forms if is_in_capitals(form)}

    def support(option: str) -> tuple[int, bool]:
        return votes[word_key(option)], word_key(option) in acronyms

    return {form: max(options, key=support) for form, options in readings.items()}


def _words_of_other_spellings(
    words: Mapping[str, str], known: list[str], spellings: list[Spelling], lemmas: Lemmatizer
) -> dict[str, str]:
    """The words of the forms that no lemma leads to, such as "U.S." and "turned it down"."""
    known_keys = set(map(word_key, known))
    finder = Finder((x for x in spellings if x.text != x.word or GAP.search(x.text)), lemmas)
    return {
        form: use.word
        for form, lemma in words.items()
        if word_key(lemma) not in known_keys
        for use in reversed(finder.find(form))
        if use.span == (0, len(form))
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
    if token.isupper() and is_in_capitals(token):  # "[SAT]" is no form of "sit"
        listed = (folded, *filter(folded.startswith, listed))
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
        options = {words[word_key(use.word)] for use in finder.find(raw.text)}
    else:
        same_sense = {word_key(x.word) for x in others if x.word and x.sense == raw.sense}
        options = {words[key] for key in same_sense or words}
    if len(options) == 1:
        return options.pop()
    if raw.text:
        raise WsdmetaError(
            "no word is marked in this example.",
            'Put brackets around it, as in "... the [bank] of ...", or name the word.',
            raw.place,
        )
    raise WsdmetaError(
        "it is not clear which word this defines.",
        "Give it in a `word` column, or with --word.",
        raw.place,
    )
