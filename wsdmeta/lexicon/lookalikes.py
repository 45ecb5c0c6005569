"""Tell a term that is taught in capitals from the ordinary word that has its letters."""

from collections.abc import Set
from statistics import median

from wsdmeta.example import Example
from wsdmeta.inference.model import Model, Vectors
from wsdmeta.inference.support import Rival, Support
from wsdmeta.lexicon.word import TaughtWord
from wsdmeta.matching.capitals import is_among_capitals, is_only_lookalike

SURELY = 0.9
MAYBE = 0.1
STAND_IN = "QX"


def is_lookalike(
    use: Example, word: TaughtWord, forms: Set[str], language: str, *, lowered: bool = False
) -> bool:
    """Whether it spells an ordinary word, and these `forms` do not. "$cat" is a ticker."""
    start, _ = use.span or (0, 0)
    if use.text.endswith("$", 0, start):
        return False
    form = use.target.lower() if lowered else use.target
    return is_only_lookalike(form, forms, (word.name, *word.rules.aliases), language)


def is_shouted_word(
    use: Example, vector: Vectors, support: Support, model: Model, rival: Rival
) -> bool:
    """Whether capitals only stress a function word, as in "I sold ALL my shares".

    The model reads no letter case, so it takes even "the WHO" for "who". Its word counts only if
    another acronym would not suit the place either, or if it reads the examples rightly and the
    neighbours' capitals leave nothing else to go by.
    """
    if rival.is_function_word(vector) < SURELY:
        return False
    start, end = use.span or (0, 0)
    is_headline = is_among_capitals(use.text, (start, end))
    if is_headline and median(map(rival.is_function_word, support.vectors)) < MAYBE:
        return True
    other = Example(use.text[:start] + STAND_IN + use.text[end:], (start, start + len(STAND_IN)))
    (in_its_place,) = model.start_embedding([other], map).result()
    return rival.is_function_word(in_its_place) >= MAYBE
