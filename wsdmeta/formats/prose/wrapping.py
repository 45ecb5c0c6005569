"""Tell wrapped prose from text that has one sentence, tweet or paragraph a line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice, pairwise

from wsdmeta.formats.options import Reading
from wsdmeta.formats.prose.paragraphs import HYPHENS, Line

JUDGED_LINES = 500
"""A file is judged by so many lines at a time, since its parts may differ."""
FIRST_LINES = 20_000
"""So many show whether a file is wrapped at all."""
LEAST_JOINED = 0.05  # of those that have text, for it to count as wrapped
CONFIRMING_LINES = 60
MOST_LINES = 2000  # of one paragraph
LONGEST_BLOCK = 100  # lines between two blank ones, for it to be judged alone
ENOUGH_LINES = 8  # to show that they were cut to one width
FULL = 0.75  # of that width
BRIMFUL = 0.9  # of it, for a line that ends a sentence but not its paragraph
LONGEST_WORD = 20
LONGEST_SENTENCE = 500  # characters, on average
STOPS = tuple(".!?:…。！？؟।")
CLOSERS = "\"'”’»)]_*」』） \t\r\n"
OPENERS = "\"'“‘«([_* \t"
SENTENCE_END = re.compile(r"""[.!?؟।]["'”’»)]*(?:\s|$)|[。！？]""")
TWEET_END = re.compile(r"[#@]\w|https?://|.*[\u2600-\u27bf\U0001f300-\U0001faff]\ufe0f?$")
LIST_ITEM = re.compile(r"\s*(?:[-*•]|\d{1,3}[.)])\s")
# No sentence ends in one of these.
UNFINISHED = frozenset(("a", "an", "the", "of", "and", "or", "by", "from", "my", "their"))


def reads_paragraphs(lines: Iterable[Line], how: Reading) -> bool:
    """Whether a file's rows are its paragraphs: if the user says so, or else if it is wrapped."""
    if how.by_line or how.unit == "paragraph":
        return not how.by_line
    sizes = [len(group) for group in by_paragraph(islice(lines, FIRST_LINES))]
    return sum(sizes) - len(sizes) > LEAST_JOINED * sum(sizes)


def by_paragraph(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """Group the lines of each paragraph. Where they are not wrapped, each is its own."""
    remaining = iter(lines)
    group: list[Line] = []
    judged: list[str] = []
    width = None
    while batch := list(islice(remaining, JUDGED_LINES)):
        # The last batch may be too short to be judged alone.
        judged = [*judged, *(text for _, text in batch)][-JUDGED_LINES:]
        # While a few lines show that nothing has changed, the rest need not be looked at.
        confirmed = width and wrapped_width(judged[-CONFIRMING_LINES:])
        if not (width and confirmed and abs(confirmed - width) <= width / 10):
            width = wrapped_width(judged)
        for block in _blocks(batch):
            own_width = width or _width_of_block(block)
            for number, text in block:
                has_room = 0 < len(group) < MOST_LINES
                goes_on = own_width and has_room and _goes_on(group[-1][1], text, own_width)
                if group and not goes_on:
                    yield group
                    group = []
                if text.strip():
                    group.append((number, text))
    if group:
        yield group


def _blocks(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """The runs of blank lines, and those of lines that have text."""
    return (list(block) for _, block in groupby(lines, lambda line: not line[1].strip()))


def _width_of_block(block: Sequence[Line]) -> int | None:
    """Among many headings, lists and tables, a wrapped paragraph shows only when taken alone."""
    if not 1 < len(block) <= LONGEST_BLOCK or not block[0][1].strip():
        return None
    return wrapped_width([text for _, text in block])


def wrapped_width(lines: Sequence[str]) -> int | None:
    """The width to which these lines were wrapped, or None if they were not.

    Wrapping cuts most lines in the middle of a sentence. Tweets and headlines also lack full
    stops, but their capitals do not follow the punctuation, and their lengths are uneven.
    """
    pairs = list(pairwise(["", *map(str.strip, lines), ""]))
    cut = []
    first_lines = []
    for line, following in pairs:
        if following and line and not _is_finished(line):
            cut.append((line, following))
        elif following:
            first_lines.append(following)
    if not cut or len(cut) < 0.4 * sum(all(pair) for pair in pairs):
        return None
    text = "\n".join(lines)
    sentences = len(SENTENCE_END.findall(text))
    if sentences * LONGEST_SENTENCE < len(text):
        return None
    lengths = sorted(len(line) for line, _ in cut)
    width = lengths[len(lengths) * 9 // 10]
    is_even = len(cut) >= ENOUGH_LINES and _share(n >= FULL * width for n in lengths) >= 0.8
    ends_well = _share(ends_sentence(line) for line, after in pairs if line and not after) >= 0.5
    uncapitalised = _share(map(starts_in_lower_case, first_lines))
    if uncapitalised <= 0.25 and any(map(_has_capital, lines)):
        running_on = _share(runs_into(line, following) for line, following in cut)
        if is_even:
            return width if running_on >= 0.5 else None
        # Lines that are few, or that somebody broke by hand, must leave less doubt.
        return width if running_on >= 0.6 and uncapitalised <= 0.1 and ends_well else None
    # With no capitals to go by, the shape of the lines must be enough.
    has_capitals = _share(following[0].isupper() for _, following in cut) > 0.05
    has_inner_stops = _share(bool(SENTENCE_END.search(line)) for line, _ in cut) >= 0.2
    return width if is_even and ends_well and has_inner_stops and not has_capitals else None


def ends_sentence(line: str) -> bool:
    return line.rstrip(CLOSERS).endswith(STOPS)


def starts_in_lower_case(line: str) -> bool:
    return line.lstrip(OPENERS)[:1].islower()


def runs_into(line: str, following: str) -> bool:
    """Whether the words show that a sentence goes on from one line, not blank, to the next."""
    if ends_sentence(line):
        return False
    last_word = line.rsplit(maxsplit=1)[-1]
    is_unfinished = last_word in UNFINISHED or last_word.endswith((",", *HYPHENS))
    return is_unfinished or starts_in_lower_case(following)


def _is_finished(line: str) -> bool:
    return ends_sentence(line) or bool(TWEET_END.match(line.rsplit(maxsplit=1)[-1][-100:]))


def _has_capital(line: str) -> bool:
    return line.lstrip(OPENERS)[:1].isupper()


def _goes_on(line: str, following: str, width: int) -> bool:
    """In wrapped prose, whether two lines are of one paragraph."""
    if following[:1].islower() and len(line.strip()) >= FULL * width:
        return True
    if not following.strip():
        return False
    # How far the line would reach if it had the next word too.
    reach = len(line.strip()) + len(following.split(maxsplit=1)[0][:LONGEST_WORD])
    is_full = reach >= FULL * width
    if LIST_ITEM.match(following):
        return is_full and runs_into(line, following)
    if runs_into(line, following):
        return True
    if ends_sentence(line):
        return reach >= BRIMFUL * width and _indent(following) <= _indent(line)
    return is_full


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _share(answers: Iterable[bool]) -> float:
    listed = list(answers)
    return sum(listed) / len(listed) if listed else 0
