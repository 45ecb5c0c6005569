"""The taught words as a source of senses."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import islice

from wsdmeta.acronyms.definitions import bare
from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.example import Example, Span
from wsdmeta.inference.model import Model, Vectors, Workers
from wsdmeta.inference.scoring import Queries, Verdict
from wsdmeta.inference.support import Rival, Support
from wsdmeta.lexicon.examples import TaughtExample, marked
from wsdmeta.lexicon.lookalikes import is_lookalike, is_shouted_word
from wsdmeta.lexicon.sources import SenseSource, Target
from wsdmeta.lexicon.spelled_out import LongForms, in_own_text
from wsdmeta.lexicon.word import TaughtWord, learn_words
from wsdmeta.matching.capitals import is_among_capitals
from wsdmeta.matching.finder import Finder, Occurrence, Spelling, word_key
from wsdmeta.matching.inflections import lemmatizer
from wsdmeta.matching.matcher import contradicts, outermost, spellings_of, spells, with_allowed_tags
from wsdmeta.matching.rules import MatchRules
from wsdmeta.prediction import Prediction, Thresholds
from wsdmeta.progress import Report
from wsdmeta.tokens import Token

WORDS_IN_A_MESSAGE = 5
RECENT_WORDS = 256


class TaughtWords(SenseSource):
    """All that had been taught at one moment. Later teaching and forgetting do not change it.

    Args:
        words: each under its `word_key`.
        match_case: for the words whose own rules do not say.
        rival: the dictionary, if the model can be compared with it.
    """

    def __init__(
        self,
        words: Mapping[str, TaughtWord],
        model: Model,
        language: str,
        thresholds: Thresholds,
        match_case: bool = False,
        rival: Rival | None = None,
    ) -> None:
        super().__init__(model, thresholds)
        self.language = language
        self.lemmas = lemmatizer(language)
        self.match_case = match_case
        self.rival = rival
        self._words = dict(words)
        self._long_forms = lru_cache(RECENT_WORDS)(self._new_long_forms)

    def __iter__(self) -> Iterator[TaughtWord]:
        return iter(self._words.values())

    def __len__(self) -> int:
        return len(self._words)

    def __contains__(self, word: str) -> bool:
        return word_key(word) in self._words

    def __getitem__(self, word: str) -> TaughtWord:
        if word not in self:
            raise self.not_taught(word)
        return self._words[word_key(word)]

    def or_untaught(self, word: str) -> TaughtWord:
        """The word, which has no examples if it has not been taught."""
        return self._words.get(word_key(word)) or TaughtWord(word)

    def require(self, word: str) -> None:
        """Raise an error if the word has not been taught."""
        if word not in self:
            raise self.not_taught(word)

    def not_taught(self, word: str) -> WsdmetaError:
        names = [taught.name for taught in islice(self, WORDS_IN_A_MESSAGE)]
        if len(self) > WORDS_IN_A_MESSAGE:
            names.append("...")
        remedy = f"Add examples of it. Taught so far: {', '.join(names) or 'nothing'}."
        return WsdmetaError(f"the word {quoted(word)} has not been taught.", remedy)

    def rules_of(self, word: TaughtWord) -> MatchRules:
        return MatchRules(match_case=self.match_case or None).followed_by(word.rules)

    @cached_property
    def need_tags(self) -> bool:
        """Whether finding any of the words takes parts of speech."""
        return any(word.rules.match_pos for word in self)

    def checksum(self) -> str:
        examples = sorted(ascii((word.name, x.example)) for word in self for x in word.examples)
        parts = self.model.identity, self.model.scoring, self.thresholds, examples
        aliases = sorted((word.name, word.rules.aliases) for word in self if word.rules.aliases)
        rival = [self.rival.checksum()] if self.rival else []
        return hashlib.sha256(ascii((*parts, *aliases, *rival)).encode()).hexdigest()

    @cached_property
    def short_forms(self) -> Set[str]:
        return {bare(spelling) for word in self for spelling in (word.name, *word.rules.aliases)}

    @cached_property
    def _finder(self) -> Finder:
        return Finder((x for word in self for x in self.spellings(word)), self.lemmas)

    def spellings(self, word: TaughtWord) -> list[Spelling]:
        return spellings_of(word.name, self.rules_of(word), self.language, word.all_forms)

    def find(
        self, text: str, tokens: Sequence[Token] | None = None, taken: Set[int] = frozenset()
    ) -> list[Target]:
        if not self._words:
            return []
        found = [x for x in self._finder.find(text) if not self._is_other_word(x, text)]
        if self.need_tags:
            found = list(with_allowed_tags(found, self._allowed_tags, text, tokens, self.language))
        return [
            self._target(use.word, text, use.span, use.gaps)
            for use in outermost(found)
            if taken.isdisjoint(range(*use.span))
        ]

    def _is_other_word(self, found: Occurrence, text: str) -> bool:
        """Whether it is an ordinary word, where the term is always taught in capitals.

        Among other capitals, only the model can tell the "US" of "CONTACT US" from the country.
        """
        word = self[found.word]
        use = Example(text, found.span)
        if is_lookalike(use, word, word.all_forms, self.language):
            return True
        if not self.rival or not word.examples or not is_among_capitals(text, found.span):
            return False
        if not is_lookalike(use, word, word.all_forms, self.language, lowered=True):
            return False
        (support,) = self.learn([word])
        (vector,) = self.model.start_embedding([use], map).result()
        return is_shouted_word(use, vector, support, self.model, self.rival)

    def _allowed_tags(self, word: str) -> tuple[str, ...]:
        return self[word].rules.match_pos

    def at(self, word: str, text: str, span: Span, pos: str = "") -> Target | None:
        if word not in self or contradicts(pos, self._allowed_tags(word)):
            return None
        return self._target(self[word].name, text, span)

    def _target(self, word: str, text: str, span: Span, gaps: tuple[Span, ...] = ()) -> Target:
        target = self.unlabelled(word, text, span)
        return replace(target, gaps=gaps, label=self[word].label_at(text, span))

    def unlabelled(self, word: str, text: str, span: Span) -> Target:
        """A use that is to be judged even if the user has labelled it."""
        spelled_out = in_own_text(Example(text, span), self.language)
        return Target(self, self[word].name, text, span, spelled_out=spelled_out)

    def senses_of(self, word: str) -> list[str]:
        return self[word].senses

    def spells(self, word: str, form: str) -> bool:
        """Whether the form is a spelling of the word, whatever its letter case or context."""
        return word in self and spells(word, self[word].rules.aliases, form, self.language)

    def learn(self, words: Sequence[TaughtWord]) -> list[Support]:
        """Encode whichever of these words' examples have not been, and return their supports."""
        with self.model.workers() as workers:
            return learn_words(words, self.model, self.rival, workers)

    def prepare(self, targets: Sequence[Target], workers: Workers) -> None:
        self._supports(targets, workers)

    def _supports(self, targets: Sequence[Target], workers: Workers) -> dict[str, Support]:
        names = list(dict.fromkeys(target.word for target in targets))
        supports = learn_words([self[name] for name in names], self.model, self.rival, workers)
        return dict(zip(names, supports, strict=True))

    def judge(
        self, targets: Sequence[Target], vectors: Vectors, workers: Workers, report: Report
    ) -> list[Prediction]:
        supports = self._supports(targets, workers)
        by_word = defaultdict(list)
        for index, target in enumerate(targets):
            by_word[target.word].append(index)
        predictions = {}
        # Word by word, since a model that adapts to each word can keep only so many.
        for word, indices in by_word.items():
            own = [targets[index] for index in indices]
            verdicts = supports[word].judge_all(Queries([x.use for x in own], vectors[indices]))
            for row, index in enumerate(indices):
                predictions[index] = self.answer(
                    own[row], vectors[index], verdicts[row], supports[word]
                )
        return [predictions[index] for index in range(len(targets))]

    def answer(
        self, target: Target, vector: Vectors, verdict: Verdict, support: Support
    ) -> Prediction:
        """The support's verdict, unless a label, the spelling or a definition says more."""
        if self._is_ordinary(target, vector, verdict.sense, support):
            verdict = replace(verdict, fit=0.0)
        if target.spelled_out:
            long_forms = self._long_forms(self[target.word], support)
            defined = long_forms.judge(target.use, vector, target.spelled_out, verdict)
            verdict = replace(defined, nearest=support.nearest_of(defined.sense, vector))
        return target.prediction(verdict, marked(support.examples[verdict.nearest]))

    def may_be_ordinary(self, word: str, form: str) -> bool:
        """Whether a use that is spelled so may be refused for being an ordinary word."""
        taught = self[word]
        return any(
            is_lookalike(Example(form, (0, len(form))), taught, own, self.language, lowered=lowered)
            for own in taught.forms.values()
            for lowered in (False, True)
        )

    def _is_ordinary(self, target: Target, vector: Vectors, sense: str, support: Support) -> bool:
        """However well its context fits, the conjunction "or" or "OR" is no odds ratio."""
        use = target.use
        word = self[target.word]
        if is_lookalike(use, word, word.forms[sense], self.language):
            return True
        if self.rival and is_lookalike(use, word, word.forms[sense], self.language, lowered=True):
            return is_shouted_word(use, vector, support, self.model, self.rival)
        return False

    def _new_long_forms(self, word: TaughtWord, support: Support) -> LongForms:
        return LongForms(word, support, self.model, self.rival, self.language)

    def judge_left_out(self, word: TaughtWord) -> Iterator[tuple[TaughtExample, Prediction]]:
        """Judge each of a word's examples by all the others, if its sense has any others."""
        (support,) = self.learn([word])
        for index, taught in enumerate(word.sorted_examples()):
            if verdict := support.judge_left_out(index):
                target = Target(self, word.name, taught.example.text, taught.span)
                yield taught, target.prediction(verdict, marked(support.examples[verdict.nearest]))
