"""Which words of a text to look up in WordNet, and under what lemma and part of speech."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.lexicon.finder import Finder, word_key
from wsdmeta.lexicon.inflections import english_lemmas
from wsdmeta.lexicon.lexicon import Target
from wsdmeta.tokens import Token
from wsdmeta.wordnet.inventory import Inventory, Sense
from wsdmeta.wordnet.tokenising import tokenised

# By Universal Dependencies' tags, and by the starts of the Penn Treebank's.
CONTENT = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
OTHER_TAGS = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r", "S": "a", "AUX": "v"}
LONGEST_PHRASE = 6
# Uses in SemCor, and for a phrasal verb, their share of the plain verb's.
OFTEN, OFTEN_SHARE = 10, 0.1
HYPHEN = re.compile(r" ?- ?")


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
    yield from english_lemmas(form) if len(form) < 100 else ()


class WordNetFinder:
    """`only` limits it to some words, which are then tagged whatever their part of speech."""

    def __init__(self, inventory: Inventory, only: Iterable[str] | None = None) -> None:
        self.inventory = inventory
        self.only = None if only is None else frozenset(map(self._listed, only))
        self._hint = Finder(self.only, english_lemmas) if self.only else None

    def _listed(self, word: str) -> str:
        if lemma := next((r for r in readings(word) if r in self.inventory), None):
            return lemma
        raise WsdmetaError(f"WordNet has no word {quoted(word)}.", "Teach it with examples.")

    def find(self, text: str, tokens: Sequence[Token] | None, taken: Set[int]) -> list[Target]:
        """The longest entry at each place. `taken` are the characters of taught words."""
        if self._hint and not tokens and not self._hint.find(text):
            return []
        if not tokens or not any(token.pos not in ("", "X") for token in tokens):
            tokens = tokenised(text)
        found, first = [], 0
        while first < len(tokens):
            for size in range(min(LONGEST_PHRASE, len(tokens) - first), 0, -1):
                run = tokens[first : first + size]
                target = self._phrase(text, run) if size > 1 else self._word(text, run[0])
                if target and taken.isdisjoint(range(*target.span)):
                    found.append(target)
                    break
            first += size
        return found

    def at(self, text: str, token: Token) -> list[Target]:
        """If the word lacks that part of speech, all its senses compete."""
        lemmas = [r for r in readings(text[slice(*token.span)], token.lemma) if self._wanted(r)]
        for pos in dict.fromkeys((pos_letter(token.pos), "")):
            for lemma in lemmas:
                if self.inventory.senses(lemma, pos):
                    return [Target(lemma, text, token.span, pos)]
        return []

    def _wanted(self, lemma: str) -> bool:
        return lemma in (self.inventory if self.only is None else self.only)

    def _word(self, text: str, token: Token) -> Target | None:
        if self.only is None and token.pos and token.pos not in CONTENT:
            return None
        target = next(iter(self.at(text, token)), None)
        named = token.pos == "PROPN" and self.only is None and text[slice(*token.span)].istitle()
        if target and named:  # Mr Baker bakes nothing
            senses = self.inventory.senses(target.word)
            return target if any(map(_is_name, senses)) or _is_common(senses) else None
        return target

    def _phrase(self, text: str, run: Sequence[Token]) -> Target | None:
        (start, _), (_, end) = run[0].span, run[-1].span
        spellings = (
            text[start:end],
            f"{run[0].lemma}{text[run[0].span[1] : end]}" if run[0].lemma else "",
            f"{text[start : run[-1].span[0]]}{run[-1].lemma}" if run[-1].lemma else "",
        )
        for key in filter(None, map(word_key, spellings)):
            for lemma in (key, HYPHEN.sub(" ", key), HYPHEN.sub("-", key)):
                senses = self.inventory.senses(lemma) if self._wanted(lemma) else []
                if likely := [s for s in senses if self.only or self._is_likely(s, run)]:
                    kinds = {sense.pos for sense in likely}
                    return Target(lemma, text, (start, end), kinds.pop() if len(kinds) == 1 else "")
        return None

    def _is_likely(self, sense: Sense, run: Sequence[Token]) -> bool:
        """Many entries, such as "go to" and "in this", are mostly just their words in a row."""
        kinds = [CONTENT.get(token.pos, "" if token.pos else sense.pos) for token in run]
        if sense.pos == "v":
            plain = sum(s.count for s in self.inventory.senses(sense.entry.lemma.split()[0], "v"))
            often = sense.count >= max(OFTEN, OFTEN_SHARE * plain)
            particle = any(token.pos == "PRT" for token in run[1:])
            return kinds[0] == "v" and (particle or any(kinds[1:]) or often)
        if sense.pos == "n":
            return "n" in kinds and (all((kinds[0], kinds[-1])) or sense.count >= OFTEN)
        return any(kinds) and ("-" in sense.entry.lemma or all(kinds) or sense.count > 1)


def _is_name(sense: Sense) -> bool:
    return any(w[0].isupper() and w.lower() == sense.entry.lemma for w in sense.entry.synonyms)


def _is_common(senses: Sequence[Sense]) -> bool:
    """Taggers take a capitalised "President" or "Court" for a name."""
    return sum(sense.count for sense in senses if sense.pos == "n") >= OFTEN
