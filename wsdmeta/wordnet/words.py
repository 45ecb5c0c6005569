"""Which words of a text to look up in WordNet, and under what lemma and part of speech."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.example import Span
from wsdmeta.matching.boundaries import TOKEN
from wsdmeta.matching.finder import Finder, word_key
from wsdmeta.matching.inflections import english_lemmas
from wsdmeta.matching.languages import foreign_language
from wsdmeta.matching.spacy_tokens import chosen_pipeline_tokens
from wsdmeta.spelling import is_listed
from wsdmeta.tokens import Token
from wsdmeta.wordnet.dictionary import Dictionary, Sense

# By Universal Dependencies' tags, and by the starts of the Penn Treebank's.
CONTENT = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
OTHER_TAGS = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r", "S": "a", "AUX": "v"}
LONGEST_PHRASE = 6  # tokens
LONGEST_FORM = 100  # characters
OFTEN = 10  # uses in SemCor
OFTEN_SHARE = 0.1  # of the plain verb's uses, which a phrasal verb needs as well
PARTICLES = ("up", "out", "off", "down", "away", "back")
HYPHEN = re.compile(r" ?- ?")
# HTML's entities, web addresses, and mail addresses or handles
NOT_WORDS = re.compile(r"&#?\w+;|(?:\bhttps?://|\bwww\.)\S+|(?<![\w.+-])[\w.+-]*@\w[\w.-]*")


def lemma_key(word: str) -> str:
    return word_key(word.replace("_", " "))


def pos_letter(tag: str) -> str:
    """n, v, a or r, from a tag in any usual set; empty if it is none of those."""
    tag = tag.strip().upper()
    known = CONTENT | OTHER_TAGS | {letter.upper(): letter for letter in "nvar"}
    return known.get(tag) or OTHER_TAGS.get(tag[:2], "")


def readings(form: str, lemma: str = "") -> Iterator[str]:
    """The lemmas that a word may have, likeliest first."""
    for word in filter(None, (lemma_key(lemma), lemma_key(form))):
        yield from (word, HYPHEN.sub(" ", word), word.replace(" ", "-"))
    if len(form) < LONGEST_FORM:
        yield from english_lemmas(form)


def readings_of_form(form: str) -> Iterator[tuple[str, str]]:
    """The word as it is written, and each lemma with the parts of speech that inflect so."""
    word = lemma_key(form)
    yield word, ""
    parts = "nv" if word.endswith("s") else "ar" if word.endswith(("er", "est")) else "v"
    for lemma in english_lemmas(form[:LONGEST_FORM]):
        yield from ((lemma, pos) for pos in parts if lemma != word)


def plain_tokens(text: str, function_shares: Mapping[str, float]) -> list[Token]:
    """A text's tokens. Those that may be content words are left without a part of speech."""
    tokens = []
    for token in TOKEN.finditer(text):
        form = token[0][:LONGEST_FORM]
        is_clitic = text[token.start() - 1 : token.start()] in ("'", "\u2019") and len(form) < 3
        is_word = len(form) > 1 and form[0].isalpha() and not is_clitic
        is_function_word = function_shares.get(form.lower()) == 1
        pos = "" if is_word and (not is_function_word or _is_acronym(form, text)) else "X"
        tokens.append(Token(token.span(), next(iter(english_lemmas(form)), ""), pos, guessed=True))
    return tokens


def _is_acronym(form: str, text: str) -> bool:
    return form.isupper() and not text.isupper()


class Match(NamedTuple):
    """A WordNet entry in a text.

    Attributes:
        pos: empty if every part of speech competes.
        rivals: other lemmas and parts of speech that the word may have.
        untagged: nothing has said yet what class of word it is. It may be a function word.
    """

    lemma: str
    span: Span
    pos: str
    rivals: tuple[tuple[str, str], ...] = ()
    untagged: bool = False


class WordNetFinder:
    """Finds all content words, or `only` some words, whatever their part of speech."""

    def __init__(self, dictionary: Dictionary, only: Iterable[str] | None = None) -> None:
        self.dictionary = dictionary
        self.only = None if only is None else frozenset(map(self._lemma_of, only))
        # This tells far sooner than looking up every word that a text has none of these.
        self._quick_finder = Finder(self.only, english_lemmas) if self.only else None

    def _lemma_of(self, word: str) -> str:
        """The first reading that is a word, and not only a name, as "Banks" is."""
        known = [lemma for lemma in readings(word) if lemma in self.dictionary]
        if word.islower():
            known.sort(key=lambda lemma: all(s.is_name for s in self.dictionary.senses(lemma)))
        if known:
            return known[0]
        raise WsdmetaError(f"WordNet has no word {quoted(word)}.", "Teach it with examples.")

    def find(self, text: str, tokens: Sequence[Token] | None, taken: Set[int]) -> list[Match]:
        """Find the longest entry at each place that has none of the `taken` characters."""
        if self._quick_finder and not tokens and not self._quick_finder.find(text):
            return []
        if not tokens or all(token.pos in ("", "X") for token in tokens):
            if self.only is None and foreign_language([text]):
                return []
            function_shares = self.dictionary.function_shares
            tokens = chosen_pipeline_tokens(text) or plain_tokens(text, function_shares)
        taken = taken | {i for match in NOT_WORDS.finditer(text) for i in range(*match.span())}
        found = []
        first = 0
        while first < len(tokens):
            match, length = self._longest(text, tokens[first : first + LONGEST_PHRASE], taken)
            if match:
                found.append(match)
            first += length
        return found

    def _longest(
        self, text: str, tokens: Sequence[Token], taken: Set[int]
    ) -> tuple[Match | None, int]:
        """The longest entry that starts at the first token, and how many tokens to move on by."""
        starts = {word_key(text[slice(*tokens[0].span)]), word_key(tokens[0].lemma)}
        longest = len(tokens) if any(map(self.dictionary.starts_a_phrase, starts)) else 1
        for length in range(longest, 0, -1):
            if length > 1:
                match = self._phrase(text, tokens[:length])
            else:
                match = self._word(text, tokens[0])
            if match and taken.isdisjoint(range(*match.span)):
                return match, length
        return None, 1

    def at(self, text: str, token: Token) -> Match | None:
        """Look one token up. If the word lacks its part of speech, all its senses compete."""
        lemmas = [r for r in readings(text[slice(*token.span)], token.lemma) if self._is_wanted(r)]
        for pos in dict.fromkeys((pos_letter(token.pos), "")):
            for lemma in lemmas:
                if self.dictionary.senses(lemma, pos):
                    return Match(lemma, token.span, pos)
        return None

    def _is_wanted(self, lemma: str) -> bool:
        return lemma in (self.dictionary if self.only is None else self.only)

    def _word(self, text: str, token: Token) -> Match | None:
        if self.only is None and token.pos and token.pos not in CONTENT:
            return None
        match = self.at(text, token)
        form = text[slice(*token.span)]
        if not match or (token.pos == "PROPN" and self._is_unknown_name(form, match.lemma)):
            return None
        rivals = readings_of_form(form) if token.guessed else [(lemma_key(form), match.pos)]
        known = tuple(x for x in rivals if x[0] in self.dictionary)
        return match._replace(rivals=known, untagged=token.guessed and not token.pos)

    def tagged(self, text: str, span: Span, chances: Mapping[str, float]) -> Match | None:
        """An untagged word, given each class's probability. None if it needs no sense after all."""
        form = text[slice(*span)]
        is_name = form.istitle() and max(chances, key=chances.__getitem__) == "PROPN"
        is_word = is_listed(form) or lemma_key(form) in self.dictionary
        if is_name and not is_word and self.only is None:
            return None  # "Pickering" is no form of "picker"
        by_class = {tag: self._commonest_lemma(form, pos) for tag, pos in CONTENT.items()}
        possible = [tag for tag, lemma in by_class.items() if lemma]
        if self.only is None and form.lower() in self.dictionary.function_shares:
            possible.append("X")
        if not any(map(str.isupper, form)) and "PROPN" in possible:
            possible.remove("PROPN")
        tag = max(possible, key=chances.__getitem__, default="NOUN")
        return self._word(text, Token(span, by_class.get(tag, ""), tag, guessed=True))

    def _commonest_lemma(self, form: str, pos: str) -> str:
        """Of those that the form may have in this part of speech. It is empty if there is none."""
        options = [x for x, own in readings_of_form(form) if own in ("", pos)]
        senses = {x: self.dictionary.senses(x, pos) for x in reversed(options)}
        counts = {x: sum(s.forms[lemma_key(form)] for s in own) for x, own in senses.items() if own}
        return max(counts, key=counts.__getitem__, default="")

    def _is_unknown_name(self, form: str, lemma: str) -> bool:
        """The "Baker" of "Mr Baker" is not a use of "baker", unless that word was asked for."""
        if self.only is not None or not form.istitle():
            return False
        senses = self.dictionary.senses(lemma)
        return not any(sense.is_name for sense in senses) and not _is_common(senses)

    def _phrase(self, text: str, tokens: Sequence[Token]) -> Match | None:
        for lemma in filter(self._is_wanted, phrase_lemmas(text, tokens)):
            senses = self.dictionary.senses(lemma)
            parts = {s.pos for s in senses if self.only or self._is_likely(s, text, tokens)}
            if parts:
                span = tokens[0].span[0], tokens[-1].span[1]
                return Match(lemma, span, parts.pop() if len(parts) == 1 else "")
        return None

    def _is_likely(self, sense: Sense, text: str, tokens: Sequence[Token]) -> bool:
        """Whether the tokens are this phrase. Many, such as "go to", are mostly just words."""
        share = self.dictionary.phrase_shares.get(sense.entry.lemma)
        if share is not None and not tokens[0].pos.strip("X"):
            return share >= 0.5
        # Each is empty for a function word.
        parts = [self._part_of_speech(text, token, sense.pos) for token in tokens]
        if sense.pos == "v":
            plain = sum(s.count for s in self.dictionary.senses(sense.entry.lemma.split()[0], "v"))
            often = sense.count >= max(OFTEN, OFTEN_SHARE * plain)
            particle = any(_is_particle(text, token) for token in tokens[1:])
            return parts[0] == "v" and (particle or any(parts[1:]) or often)
        if sense.pos == "n":
            content_at_both_ends = bool(parts[0] and parts[-1])
            return "n" in parts and (content_at_both_ends or sense.count >= OFTEN)
        return any(parts) and ("-" in sense.entry.lemma or all(parts) or sense.count > 1)

    def _part_of_speech(self, text: str, token: Token, hoped: str) -> str:
        """A token with no tag may be anything, unless it is mostly a function word."""
        if token.pos:
            return CONTENT.get(token.pos, "")
        return "" if self.dictionary.is_function_word(text[slice(*token.span)]) else hoped


def _is_particle(text: str, token: Token) -> bool:
    return token.pos == "PRT" if token.pos else text[slice(*token.span)].lower() in PARTICLES


def phrase_lemmas(text: str, tokens: Sequence[Token]) -> Iterator[str]:
    """How WordNet may spell a phrase: as written, or with its first or last word uninflected."""
    first, last = tokens[0], tokens[-1]
    start, end = first.span[0], last.span[1]
    spellings = [text[start:end]]
    if first.lemma:
        spellings.append(first.lemma + text[first.span[1] : end])
    if last.lemma:
        spellings.append(text[start : last.span[0]] + last.lemma)
    for key in filter(None, map(word_key, spellings)):
        yield from (key, HYPHEN.sub(" ", key), HYPHEN.sub("-", key))


def _is_common(senses: Sequence[Sense]) -> bool:
    """Whether it is a frequent noun, such as "President", which taggers may take for a name."""
    return sum(sense.count for sense in senses if sense.pos == "n") >= OFTEN
