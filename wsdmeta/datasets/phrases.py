"""Find the names and technical terms that recur in unlabelled text, with no tagger."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from wsdmeta.datasets.tagged_sentences import Uses, by_sense
from wsdmeta.example import Example

TOKEN = re.compile(r"\w+(?:[-'\u2019]\w+)*|\S")
MID_SENTENCE_WORD = re.compile(r"(?<=[a-z,] )[A-Za-z]{3,}\b")
LONGEST_PHRASE = 4
SHORTEST_LONE_WORD = 5
"""Shorter words have too many senses of their own to stand for one."""
FEWEST_USES = 3
MOST_USES = 40

_OPENERS = """
a after against an and at between by during each every for from her his in into its of on or our the
their these this those through with
"""
_OTHER_FUNCTION_WORDS = """
about above across all along also although among any are around as be became because become been
before being below both but can could did do does either et even few had has have he here him how
however i if is it later least less many may might more most much must near neither no nor not now
often one only other out over per same several she should since so some still such than that them
then there therefore they three thus to two under until up upon us very via was we well were what
when where whereas whether which while who whom whose why will within without would you your
"""
OPENERS = frozenset(_OPENERS.split())
"""The words after which a noun phrase starts."""
FUNCTION_WORDS = OPENERS | frozenset(_OTHER_FUNCTION_WORDS.split())


def find_phrases(passages: Sequence[str]) -> dict[str, list[str]]:
    """Each recurring phrase, in lower case, with some of the passages in which it occurs.

    A phrase is a run of content words that has stood whole after an opener at least twice.
    """
    runs = [list(_content_runs(passage)) for passage in passages]
    opened = Counter(run for own in runs for run, is_opened in own if is_opened)
    phrases = {run for run, count in opened.items() if count >= 2 and _may_be_a_term(run)}
    uses = defaultdict(list)
    for passage, own in zip(passages, runs, strict=True):
        for phrase in dict.fromkeys(part for run, _ in own for part in _parts(run)):
            if phrase in phrases:
                uses[" ".join(phrase)].append(passage)
    # Taken at even steps, the passages come from many documents.
    return {
        phrase: found[:: 1 + len(found) // MOST_USES]
        for phrase, found in uses.items()
        if len(found) >= FEWEST_USES
    }


def _content_runs(passage: str) -> Iterator[tuple[tuple[str, ...], bool]]:
    """The runs of words between function words and punctuation, and whether each has an opener."""
    run: list[str] = []
    before = ""
    for token in [*TOKEN.findall(passage.lower()), "."]:
        if token[0].isalpha() and len(token) > 1 and token not in FUNCTION_WORDS:
            run.append(token)
            continue
        if run:
            yield tuple(run), before in OPENERS
        run = []
        before = token


def _may_be_a_term(run: tuple[str, ...]) -> bool:
    if len(run) > LONGEST_PHRASE or run[-1].endswith(("ed", "ly")):
        return False
    return len(run) > 1 or len(run[0]) >= SHORTEST_LONE_WORD


def _parts(run: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """The run, and the phrases inside it: "bone marrow" is also in "bone marrow cells"."""
    yield run
    for size in range(2, min(len(run) - 1, LONGEST_PHRASE) + 1):
        for first in range(len(run) - size + 1):
            yield run[first : first + size]


def words_and_names(passages: Iterable[str], each: int) -> Uses:
    """Words that are also names, with `each` uses as a "word" and as many as a "name".

    A use in the middle of a sentence is labelled by how its author wrote it.
    """
    found: Uses = defaultdict(list)
    for passage in passages:
        for match in MID_SENTENCE_WORD.finditer(passage):
            sense = "word" if match[0].islower() else "name"
            found[match[0].lower()].append(Example(passage, match.span(), sense))
    uses = {}
    for word, examples in found.items():
        senses = [sense for sense in by_sense(examples) if len(sense) >= each]
        if len(senses) == 2 and word not in FUNCTION_WORDS:
            # Taken at even steps, the uses come from many articles.
            uses[word] = [use for sense in senses for use in sense[:: len(sense) // each][:each]]
    return uses
