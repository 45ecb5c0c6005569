"""Find "long form (SF)" and "SF (long form)" in a text, after Schwartz and Hearst (2003)."""

from collections.abc import Container, Iterator
from dataclasses import dataclass

import regex

from wsdmeta.acronyms.alignment import Alignment, align, characters_of
from wsdmeta.acronyms.long_forms import LINKING_WORDS, NUMBERS, WORD, plain_word, plain_words
from wsdmeta.example import Span
from wsdmeta.matching.capitals import capitals_in, is_ordinary_word
from wsdmeta.matching.finder import Match
from wsdmeta.matching.inflections import fold

SUBSCRIPT = r"(?<=[\p{L}\d]) \( [\p{L}\d+-]{1,6} \)"  # as PubMed writes one: PGD(2)
ITEM = rf"(?: [^()\[\]\uff08\uff09;] | {SUBSCRIPT} ){{2,150}}?"
# The groups are the first item in the brackets, and what starts any further ones.
BRACKETS = regex.compile(
    rf"""(?x) \s* [(\[\uff08] \s* (?P<inside> {ITEM} )
    \s* (?: [)\]\uff09] | (?P<more> ;\s* | ,\s+ ) )"""
)
LAST_ITEM = regex.compile(rf"(?x) ({ITEM}) \s* [)\]\uff09]")
INTRODUCTION = regex.compile(
    r"(?i)(?:(?:or|the|here(?:in)?after|abbreviated|also|known|referred to|as|called),? )*"
)
QUOTES = "\"'\u2018\u2019\u201c\u201d"
QUOTED = regex.compile(r"[\"\u2018\u201c]([^\"\u2018\u2019\u201c\u201d]+)[\"\u2019\u201d]")
SHORT_FORM = regex.compile(
    rf"(?x)(?=.*\p{{L}})[\p{{L}}\d] (?: [\p{{L}}\d&./+\u2010\u2011\u2013-] | {SUBSCRIPT} ){{1,11}}"
)
NOT_IN_A_BARE_FORM = regex.compile(r"[\W_]+|(?<=[\p{Lu}\d.])['\u2019]?s$")
LAST_SHORT_FORM = regex.compile(
    r"(?r)(?<![^\s(\[/\"\u201c])[\p{L}\d][\p{L}\d&./+\u2010\u2011-]{1,11}"
)
PANELS = regex.compile(r"\p{L}[\u2013-]\p{L}|(?i:i\.e|e\.g)\.?|\d+\p{Ll}")  # "(A-C)", "(2a)"
PLURAL = regex.compile(r"(.{2,}?)['\u2019]?s")
POSSESSIVE = regex.compile(r"['\u2019]s$")
# A long form does not reach back over these.
BOUNDARY = regex.compile(
    r"""(?x)
    (?<=\S) [(\[] (?=[^()\[\]]*\p{L}) [^()\[\]]* [)\]] (*SKIP)(*FAIL)  # "poly(ethylene glycol)"
    | (?<! \b\p{Lu} | \bSt ) \.\s | [;:!?=()\[\]\u2014\u3002]
    """
)
LOCANTS = regex.compile(r"(?r)(?<!\S)(?:(?:\d+|\p{L})['\u2032\u2019]?[,-])+")  # "4,6-diamidino"
SENTENCE_START = regex.compile(r"(?r)^|[.!?:]\s")
FALSE_START = regex.compile(r"(?:an?|and|by|for|from|of|or|[Tt]he|to|with)\s")  # unlike "in situ"
REACH = 200  # characters before the brackets
EXTRA_WORDS = 5


@dataclass(frozen=True, slots=True)
class Definition:
    """A short form with its long form.

    Attributes:
        short: in the singular.
        written: the short form as it stands.
        span: from the start of the one to the end of the other, with the brackets.
        leaves_open: the opening bracket, if there is more in the brackets: "(DAPI; Sigma)".
    """

    short: str
    written: str
    long: str
    span: Span
    leaves_open: str = ""


@dataclass(frozen=True, slots=True)
class Candidate:
    """A long form that a short form may stand for, from `start` in the text before it."""

    short: str
    start: int
    alignment: Alignment


def bare(short: str) -> str:
    """What "U.S." and "US" have in common, or "MRIs" and "MRI"."""
    return fold(NOT_IN_A_BARE_FORM.sub("", short))


def find_definitions(
    text: str, language: str = "en", wanted: Container[str] | None = None
) -> Iterator[Definition]:
    """In order. `wanted` are the `bare` forms of the only short forms to look for."""
    previous_end = 0
    if not any(opening in text for opening in "([\uff08"):  # far quicker than the pattern
        return
    for brackets in BRACKETS.finditer(text):
        first = max(previous_end, brackets.start() - REACH)
        readings = _readings(text, first, brackets, language, wanted)
        if found := next(filter(None, readings), None):
            previous_end = found.span[1]
            yield found


def _readings(
    text: str, first: int, brackets: Match, language: str, wanted: Container[str] | None
) -> Iterator[Definition | None]:
    """Each way in which the brackets may define something, the likeliest first."""

    def is_wanted(written: str) -> bool:
        return wanted is None or bare(written) in wanted

    inside = brackets["inside"]
    # A legal text may give two names: ("HSB" or the "Board").
    for written in QUOTED.findall(inside) or [inside[INTRODUCTION.match(inside).end() :]]:
        if is_wanted(written):
            yield _long_then_short(text, first, brackets, written.strip(QUOTES), language)
    before = LAST_SHORT_FORM.match(text, first, brackets.start())
    if before and is_wanted(before[0]):
        span = before.start(), brackets.end()
        yield _as_whole(before[0], inside, span, language, _left_open(brackets))
    last = LAST_ITEM.match(text, brackets.end()) if brackets["more"] else None
    if last and is_wanted(last[1]):  # "(acute kidney injury, AKI)", but not "(Mayo Clinic, MN)"
        candidate = _best_candidate(last[1], inside, language)
        if candidate and 2 * candidate.alignment.initials > len(characters_of(candidate.short)):
            yield _as_whole(last[1], inside, (brackets.start("inside"), last.end(1)), language)


def _long_then_short(
    text: str, first: int, brackets: Match, written: str, language: str
) -> Definition | None:
    end = brackets.start()
    first = max((found.end() for found in BOUNDARY.finditer(text, first, end)), default=first)
    candidate = _best_candidate(written, text[first:end], language)
    if not candidate:
        return None
    start = first + candidate.start
    if locants := LOCANTS.match(text, first, start):
        start = locants.start()
    if text.count(")", start, end) > text.count("(", start, end):  # inside a chemical's name
        start = max(first, text.rfind(" ", first, start) + 1)
    long = POSSESSIVE.sub("", text[start:end].rstrip(f"{QUOTES},"))
    if text[start - 1 : start] in QUOTES and text[end - 1] in QUOTES:
        start = max(first, start - 1)
    if SENTENCE_START.match(text, 0, start):
        long = _without_first_capital(long, language)
    return Definition(candidate.short, written, long, (start, brackets.end()), _left_open(brackets))


def _as_whole(
    written: str, long: str, span: Span, language: str, leaves_open: str = ""
) -> Definition | None:
    """Here no brackets single the short form out, so an ordinary word is not taken for one."""
    if is_ordinary_word(written, language) or BOUNDARY.search(long):
        return None
    candidate = _best_candidate(written, long, language)
    if not candidate:
        return None
    if not LINKING_WORDS.issuperset(x for x in plain_words(long[: candidate.start]) if x.isalpha()):
        return None
    if len(capitals_in(written)) < 2 and not _is_all_initials(candidate):
        return None
    long = long[candidate.start :].strip(QUOTES)
    return Definition(candidate.short, written, long, span, leaves_open)


def is_long_form(name: str, short: str, language: str) -> bool:
    """Whether the short form may stand for it."""
    return _best_candidate(bare(short).upper(), name, language) is not None


def _left_open(brackets: Match) -> str:
    return f" {brackets[0].lstrip()[0]}" if brackets["more"] else ""


def _best_candidate(written: str, text: str, language: str) -> Candidate | None:
    """The likeliest long form that ends where the text does."""
    if not SHORT_FORM.fullmatch(written) or PANELS.fullmatch(written):
        return None
    readings = [_candidate(written, text, language)]
    if singular := PLURAL.fullmatch(written):
        is_marked = singular[1][-1].isupper() or (
            singular[1][-1].isdigit() and singular[1].isupper()
        )
        if is_marked or text.endswith("s"):
            readings.insert(0, _candidate(singular[1], text, language))
    return max(
        filter(None, readings), key=lambda candidate: candidate.alignment.score, default=None
    )


def _candidate(short: str, text: str, language: str) -> Candidate | None:
    characters = characters_of(short)
    if len(characters) < 2:
        return None
    most = min(len(characters) + EXTRA_WORDS, 2 * len(characters) + 1)
    found = list(WORD.finditer(text))[-most:]
    words = [plain_word(word[0]) for word in found]
    if any(character.isdigit() for character in characters):
        words = [NUMBERS.get(word, word) for word in words]
    if "o" not in characters:  # "oestrogen receptor (ER)"
        words = [word[1:] if word.startswith("oe") else word for word in words]
    readings = []
    for index in reversed(range(len(words))):
        if alignment := align(characters, words[index:]):
            candidate = Candidate(short, found[index].start(), alignment)
            if _is_plausible(candidate, text[candidate.start :], language):
                readings.append(candidate)
    # An earlier word may have a fitting initial by chance.
    return max(readings, key=lambda candidate: candidate.alignment.strict_score, default=None)


def _is_plausible(candidate: Candidate, long: str, language: str) -> bool:
    """Most brackets hold no abbreviation, and some of those match by chance."""
    short, alignment = candidate.short, candidate.alignment
    words = plain_words(long)
    characters = characters_of(short)
    if len("".join(words)) <= len(characters) + 1 or characters in words:
        return False
    if regex.search(rf"\b{regex.escape(short)}(?!\p{{Ll}})", long):
        return False
    if alignment.skipped > alignment.initials // 2 or alignment.score <= 0.5:
        return False
    if FALSE_START.match(long):
        return False
    is_weak = len(capitals_in(short)) < 2  # it may be a name or a word: "(Roche)", "(left)"
    if is_weak and alignment.skipped:
        return False
    if _is_all_initials(candidate):
        return True
    ends_midway = words[-1] in LINKING_WORDS and len(words[-1]) > 1
    return not ends_midway and not (is_weak and is_ordinary_word(short, language))


def _is_all_initials(candidate: Candidate) -> bool:
    return candidate.alignment.initials == len(characters_of(candidate.short))


def _without_first_capital(long: str, language: str) -> str:
    """Of a long form that starts a sentence, unless it looks like a name."""
    first = WORD.search(long)[0]
    if capitals_in(long) == (0,) and len(first) > 1 and is_ordinary_word(first, language):
        return long[0].lower() + long[1:]
    return long
