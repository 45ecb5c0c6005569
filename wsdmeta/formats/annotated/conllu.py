"""CoNLL-U, perhaps with further columns. A sentence is a row, and only its MISC ever changes."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import IO
from urllib.parse import quote, unquote

from wsdmeta.errors import WsdmetaError, where
from wsdmeta.example import Span
from wsdmeta.formats.format import (
    Document,
    InputFile,
    InputFormat,
    OnlyFrom,
    OutputFormat,
    Writing,
)
from wsdmeta.formats.results import Result
from wsdmeta.formats.rows import Mark, Markup, Row
from wsdmeta.formats.streams.text import MAX_ROW_CHARACTERS, TextStream, too_long
from wsdmeta.prediction import Prediction
from wsdmeta.tokens import Token

COLUMNS = 10
ID = 0
FORM = 1
LEMMA = 2
UPOS = 3
XPOS = 4
HEAD = 6
DEPREL = 7
MISC = 9
EMPTY = "_"
FIRST_TOKENS = 20
# A word (3), a token of several words (3-4) or an empty node (3.1).
TOKEN_ID = re.compile(r"\d{1,9}(?:[-.]\d{1,9})?")
WORD_COUNT = re.compile(r"[1-9]\d?")
# What is percent-encoded in MISC. The % of a WordNet sense key cannot be misread, so it stays.
RESERVED = re.compile(r"%(?!\d:)|[|=\s\x00-\x20]")


def read(file: InputFile) -> Document:
    source = file.text()
    return Document(_row(first, lines, source) for first, lines in _sentences(source))


def _sentences(source: TextStream) -> Iterator[tuple[int, list[str]]]:
    """The number of each sentence's first line, and its lines with the blank ones after them."""
    first = 1
    lines: list[str] = []
    size = 0
    has_content = False
    for number, line in source.lines():
        if line.strip():
            if has_content and not lines[-1].strip():
                yield first, lines
                first = number
                lines = []
                size = 0
            has_content = True
        lines.append(line)
        size += len(line)
        if size > MAX_ROW_CHARACTERS:
            raise too_long(where(source.name, first))
    if has_content:
        yield first, lines


def _row(first: int, lines: list[str], source: TextStream) -> Row:
    written = "".join(lines)
    row = Row(first, _comments(lines) | {"conllu": written}, source.fault(written))
    for number, line in enumerate(lines, first):
        cells = _cells(line)
        if cells and (len(cells) < COLUMNS or not TOKEN_ID.fullmatch(cells[ID])):
            remedy = "Give it an ID and nine more columns, separated by tabs."
            row.error = WsdmetaError("this is not a line of CoNLL-U.", remedy)
            row.line = number
            return row
    text, spans = _text_and_spans(lines)
    row.fields["text"] = text
    tokens = [_token(_cells(lines[i]), span) for i, span in spans.items()]
    row.markup = Markup(text, marks=list(_marks(lines, spans)), tokens=tokens)
    row.line_starts = [(start, first + i) for i, (start, _) in spans.items()]
    return row


def _comments(lines: Sequence[str]) -> dict[str, str]:
    """The comments of the form `# key = value`."""
    pairs = (line[1:].split("=", 1) for line in lines if line.startswith("#") and "=" in line)
    return {key.strip(): value.strip() for key, value in pairs}


def _cells(line: str) -> list[str]:
    """A token's columns. A comment or a blank line has none."""
    if not line.strip() or line.startswith("#"):
        return []
    return line.rstrip("\r\n").split("\t")


def _value(cells: Sequence[str], column: int) -> str:
    return "" if cells[column] == EMPTY else cells[column]


def _misc(cells: Sequence[str]) -> dict[str, str]:
    entries = (entry.partition("=") for entry in cells[MISC].split("|"))
    return {key: value.rstrip() for key, _, value in entries}


def _token(cells: Sequence[str], span: Span) -> Token:
    is_particle = cells[XPOS] == "RP" or cells[DEPREL] == "compound:prt"
    return Token(span, _value(cells, LEMMA), "PRT" if is_particle else _value(cells, UPOS))


def _text_and_spans(lines: Sequence[str]) -> tuple[str, dict[int, Span]]:
    """The sentence's text, and each word's span under the index of its line."""
    tokens = {i: _cells(line) for i, line in enumerate(lines)}
    tokens = {i: cells for i, cells in tokens.items() if cells}
    no_space_after = _words_with_no_space_after(list(tokens.values()))
    text = ""
    spans = {}
    for i, cells in tokens.items():
        if cells[ID].isdigit():
            if text and int(cells[ID]) - 1 not in no_space_after:
                text += " "
            spans[i] = len(text), len(text) + len(cells[FORM])
            text += cells[FORM]
    return text, spans


def _words_with_no_space_after(tokens: Sequence[Sequence[str]]) -> set[int]:
    forms = {int(cells[ID]): cells[FORM] for cells in tokens if cells[ID].isdigit()}
    numbers = set()
    for cells in tokens:
        first, _, last = cells[ID].partition("-")
        if "." not in first and _misc(cells).get("SpaceAfter") == "No":
            numbers.add(int(last or first))
        if last:
            # "did" and "n't" make "didn't", but "de" and "le" do not make "du".
            words = [number for number in forms if int(first) <= number <= int(last)]
            if "".join(forms[number] for number in words) == cells[FORM]:
                numbers.update(words[:-1])
    return numbers


def _marks(lines: Sequence[str], spans: dict[int, Span]) -> Iterator[Mark]:
    """The words that have a Sense. SenseWords says over how many words it reaches."""
    word_spans = list(spans.values())
    for position, i in enumerate(spans):
        cells = _cells(lines[i])
        misc = _misc(cells)
        if not misc.get("Sense") or misc.get("SenseFlag") == "none":
            continue
        stated = misc.get("SenseWords", "")
        count = int(stated) if WORD_COUNT.fullmatch(stated) else 1
        covered = word_spans[position : position + count]
        lemma = cells[LEMMA] if count == 1 and cells[LEMMA] != EMPTY else None
        yield Mark((covered[0][0], covered[-1][1]), unquote(misc["Sense"]), lemma)


def write(file: IO[str], results: Iterable[Result], how: Writing) -> None:
    separator = ""
    for result in results:
        lines = _tagged_lines(result)
        file.write(separator + "".join(lines))
        # The last sentence of a file may lack its blank line, and another file may follow.
        separator = "\n\n" if lines[-1].strip() else ""


def _tagged_lines(result: Result) -> list[str]:
    written = io.StringIO(result.row.fields["conllu"], newline="").readlines()
    lines = list(written)
    if not result.predictions:
        return lines
    _, spans = _text_and_spans(lines)
    # Where terms start at one word, the longest is written last, and so stays.
    for found in sorted(result.predictions, key=lambda p: p.end - p.start):
        covered = [
            i for i, (start, end) in spans.items() if found.start < end and start < found.end
        ]
        lines[covered[0]] = _tagged(written[covered[0]], found, len(covered))
    return lines


def _tagged(line: str, prediction: Prediction, word_count: int) -> str:
    """The line with the answer in MISC. If it has a Sense, that stays and ours is WsdSense."""
    cells = _cells(line)
    key = "WsdSense" if "Sense" in _misc(cells) else "Sense"
    answer = {
        key: prediction.sense,
        f"{key}Confidence": prediction.confidence,
        f"{key}Fit": prediction.fit,
        f"{key}Flag": prediction.flag,
    }
    dropped = {*answer, f"{key}Words", EMPTY, ""}
    if word_count > 1:
        answer[f"{key}Words"] = word_count
    entries = [entry for entry in cells[MISC].split("|") if entry.partition("=")[0] not in dropped]
    entries += [f"{name}={_percent_encoded(str(value))}" for name, value in answer.items()]
    cells[MISC] = "|".join(entries)
    ending = line.removeprefix(line.rstrip("\r\n"))
    return "\t".join(cells) + ending


def _percent_encoded(value: str) -> str:
    return RESERVED.sub(lambda match: quote(match[0]), value)


def _is_conllu(source: TextStream) -> bool:
    """Whether the first tokens are numbered from 1, and have all the columns."""
    tokens = list(filter(None, map(_cells, source.opening().split("\n"))))[:FIRST_TOKENS]
    are_whole = all(len(cells) >= COLUMNS and TOKEN_ID.fullmatch(cells[ID]) for cells in tokens)
    words = [cells[ID] for cells in tokens if cells[ID].isdigit()]
    has_heads = are_whole and all(cells[HEAD].isdigit() or cells[HEAD] == EMPTY for cells in tokens)
    return words[:1] == ["1"] and has_heads


INPUT = InputFormat(
    name="conllu", extensions=(".conllu", ".conllulex", ".cupt"), read=read, recognises=_is_conllu
)
OUTPUT = OutputFormat(
    name="conllu",
    extensions=(".conllu",),
    write=write,
    is_kept=True,
    spans_only=True,
    only_from=OnlyFrom("conllu", "only CoNLL-U can be written as CoNLL-U."),
)
