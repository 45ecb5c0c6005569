"""Where words and clauses end."""

import regex

from wsdmeta.example import Span

# In these scripts, each character is a token. U+30FC lengthens the kana before it.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\u30fc\p{Thai}"
LETTER = rf"[\w\u00ad--_{UNSPACED}]"
TOKEN = regex.compile(
    rf"""(?V1x)
    \p{{L}}(?:\+\+|\#)(?!\p{{L}})                 # C++ and F# are not the word "C" or "F"
    | {LETTER}+(?:_+{LETTER}+)*(?:['\u2019][tT]\b)?   # nor is "won't" a form of "win"
    | \S\p{{M}}*
    """
)
UNSPACED_CHARACTER = regex.compile(rf"[{UNSPACED}]")
# Places between two tokens that are still inside one word.
INSIDE_A_WORD = regex.compile(
    r"""(?x)
    (?<= \b\p{L}\.\p{L}\. ) (?= \p{L}\b )       # "U.S." does not start "U.S.S.R."
    | (?<= \b\p{L}\.\p{L} ) (?= \.\p{L}\b )     # nor does "U.S"
    | (?<= \b\p{L}\. ) (?= \p{L}\.\p{L}\b )     # or end "A.U.S."
    | (?<= [\p{Katakana}\u30fc] ) (?= [\p{Katakana}\u30fc] )    # a run of katakana is one word
    | (?<= [\u0e40-\u0e44] )                    # Thai vowels that precede their consonant
    | (?= [\u0e30\u0e32\u0e33\u0e45] )          # and that follow it
    | (?<= [\u0e31\u0e37] \p{M}? ) (?= \p{Thai} )   # and that need one more letter after them
    """
)

MOST_WORDS_IN_A_GAP = 8
LONGEST_GAP = 100  # characters
GAP_WORDS = regex.compile(rf"(?:\s*+\S++){{0,{MOST_WORDS_IN_A_GAP}}}\s*")
CLAUSE_PUNCTUATION = regex.compile(
    r"""(?x)
    [;!?()\[\]\u2014\u2026\u3001\u3002\uff01\uff0c\uff1a\uff1b\uff1f] | -- | \s[-\u2013]\s | \n\s*\n
    | [,:] (?!\d)
    | (?<! \b(?:Mrs?|Ms|Dr|Prof|St|\p{L}\.\p{L}) ) \. (?! \d | \p{L}\. )
    """
)
# "turned the radio and the lights down" is one clause, and "turned and walked down" is two.
ENGLISH_CLAUSE_START = regex.compile(
    r"""(?ix) (?<![\w-]) (?:
        (?:and|or|to) (?! \s+ (?:an?|the|my|your|his|her|its|our|their|me|him|us|them) \b )
        | but|then|because|although|though|while|whereas|unless|until|if|whether
        | when|where|which|who|whom|whose|(?-i:I)|he|she|we|they
        | am|is|are|was|were|has|have|had|did|would|could|should
    ) (?![\w-])"""
)
FUNCTION_WORDS = frozenset(
    regex.findall(
        r"\S+",
        """a an the this that these those some any each every all both no other another such
        i me my we us our you your he him his she her it its they them their there here
        who whom whose which what when where why how and or but nor so if then than because while
        am is are was were be been being have has had having do does did not
        can could may might must shall should will would also only just very too more most
        of to in on at by for from with as into onto about after before between through""",
    )
)


def is_inside_a_word(text: str, span: Span) -> bool:
    """Whether whole tokens are still only a part of a word."""
    return any(INSIDE_A_WORD.match(text, edge) for edge in span)


def places_after_a_gap(text: str, start: int, *, english: bool) -> list[int]:
    """Where a separated phrase may go on: at each of the next few words of the same clause."""
    if not _is_between_words(text, start + 1):
        return []
    limit = start + LONGEST_GAP
    last = GAP_WORDS.match(text, start, limit).end()
    clause_ends = [CLAUSE_PUNCTUATION]
    if english:
        clause_ends.append(ENGLISH_CLAUSE_START)
    for clause_end in clause_ends:
        if found := clause_end.search(text, start, limit):
            last = min(last, found.start())
    starts = (token.start() for token in TOKEN.finditer(text, start, last + 1))
    return [place for place in starts if _is_between_words(text, place)]


def _is_between_words(text: str, place: int) -> bool:
    """The parts of "top-down" are tokens, but not words."""
    around = text[place - 1 : place + 1]
    return around[:1].isspace() or bool(UNSPACED_CHARACTER.search(around))
