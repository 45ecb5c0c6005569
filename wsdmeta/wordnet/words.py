"""Which words of a text to look up in WordNet, and under what lemma and part of speech."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.example import Span
from wsdmeta.matching.finder import Finder, word_key
from wsdmeta.matching.inflections import english_lemmas
from wsdmeta.matching.spacy_tokens import tokenised
from wsdmeta.tokens import Token
from wsdmeta.wordnet.inventory import Inventory, Sense

# By Universal Dependencies' tags, and by the starts of the Penn Treebank's.
CONTENT = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
OTHER_TAGS = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r", "S": "a", "AUX": "v"}
LONGEST_PHRASE = 6  # tokens
LONGEST_FORM = 100  # characters
OFTEN = 10  # uses in SemCor
OFTEN_SHARE = 0.1  # of the plain verb's uses, which a phrasal verb needs as well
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


def _readings_of_form(form: str) -> Iterator[tuple[str, str]]:
    """The word as it is written, and each lemma with the parts of speech that inflect so."""
    word = lemma_key(form)
    yield word, ""
    parts = "nv" if word.endswith("s") else "ar" if word.endswith(("er", "est")) else "v"
    for lemma in english_lemmas(form[:LONGEST_FORM]):
        yield from ((lemma, pos) for pos in parts if lemma != word)


@dataclass(frozen=True, slots=True)
class Match:
    """A WordNet entry in a text.

    Attributes:
        pos: empty if every part of speech competes.
        rivals: other lemmas and parts of speech that the word may have.
    """

    lemma: str
    span: Span
    pos: str
    rivals: tuple[tuple[str, str], ...] = ()


class WordNetFinder:
    """Finds all content words, or `only` some words, whatever their part of speech."""

    def __init__(self, inventory: Inventory, only: Iterable[str] | None = None) -> None:
        self.inventory = inventory
        self.only = None if only is None else frozenset(map(self._lemma_of, only))
        # This tells far sooner than spaCy that a text has none of the words.
        self._quick_finder = Finder(self.only, english_lemmas) if self.only else None

    def _lemma_of(self, word: str) -> str:
        for lemma in readings(word):
            if lemma in self.inventory:
                return lemma
        raise WsdmetaError(f"WordNet has no word {quoted(word)}.", "Teach it with examples.")

    def find(self, text: str, tokens: Sequence[Token] | None, taken: Set[int]) -> list[Match]:
        """Find the longest entry at each place that has none of the `taken` characters."""
        if self._quick_finder and not tokens and not self._quick_finder.find(text):
            return []
        if not tokens or all(token.pos in ("", "X") for token in tokens):
            tokens = tokenised(text)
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
        for length in range(len(tokens), 0, -1):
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
                if self.inventory.senses(lemma, pos):
                    return Match(lemma, token.span, pos)
        return None

    def _is_wanted(self, lemma: str) -> bool:
        return lemma in (self.inventory if self.only is None else self.only)

    def _word(self, text: str, token: Token) -> Match | None:
        if self.only is None and token.pos and token.pos not in CONTENT:
            return None
        match = self.at(text, token)
        form = text[slice(*token.span)]
        if not match or (token.pos == "PROPN" and self._is_unknown_name(form, match.lemma)):
            return None
        rivals = _readings_of_form(form) if token.guessed else [(lemma_key(form), match.pos)]
        return replace(match, rivals=tuple(x for x in rivals if x[0] in self.inventory))

    def _is_unknown_name(self, form: str, lemma: str) -> bool:
        """The "Baker" of "Mr Baker" is not a use of "baker", unless that word was asked for."""
        if self.only is not None or not form.istitle():
            return False
        senses = self.inventory.senses(lemma)
        return not any(sense.is_name for sense in senses) and not _is_common(senses)

    def _phrase(self, text: str, tokens: Sequence[Token]) -> Match | None:
        for lemma in filter(self._is_wanted, _phrase_lemmas(text, tokens)):
            senses = self.inventory.senses(lemma)
            parts = {s.pos for s in senses if self.only or self._is_likely(s, tokens)}
            if parts:
                span = tokens[0].span[0], tokens[-1].span[1]
                return Match(lemma, span, parts.pop() if len(parts) == 1 else "")
        return None

    def _is_likely(self, sense: Sense, tokens: Sequence[Token]) -> bool:
        """Whether the tokens are this phrase. Many, such as "go to", are mostly just words."""
        # Each is empty for a function word. A token with no tag may be anything.
        parts = [CONTENT.get(token.pos, "") if token.pos else sense.pos for token in tokens]
        if sense.pos == "v":
            plain = sum(s.count for s in self.inventory.senses(sense.entry.lemma.split()[0], "v"))
            often = sense.count >= max(OFTEN, OFTEN_SHARE * plain)
            particle = any(token.pos == "PRT" for token in tokens[1:])
            return parts[0] == "v" and (particle or any(parts[1:]) or often)
        if sense.pos == "n":
            content_at_both_ends = bool(parts[0] and parts[-1])
            return "n" in parts and (content_at_both_ends or sense.count >= OFTEN)
        return any(parts) and ("-" in sense.entry.lemma or all(parts) or sense.count > 1)


def _phrase_lemmas(text: str, tokens: Sequence[Token]) -> Iterator[str]:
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
