"""CoNLL-U. A sentence keeps its lines as they were written, so only MISC ever changes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import IO
from urllib.parse import unquote

from wsdmeta.errors import WsdmetaError, where
from wsdmeta.example import Span
from wsdmeta.formats.results import Result
from wsdmeta.formats.rows import Document, Mark, Row
from wsdmeta.formats.source import MAX_ROW_CHARACTERS, Text, too_long
from wsdmeta.tokens import Token

COLUMNS, FORM, LEMMA, UPOS, XPOS, DEPREL, MISC = 10, 1, 2, 3, 4, 7, 9
TOKEN_ID = re.compile(r"\d{1,9}(?:[-.]\d{1,9})?")
RESERVED = re.compile(r"%(?!\d:)|[|=\x00-\x20]")  # the % of a sense key cannot be misread
OURS = ("Sense", "SenseConfidence", "SenseFit", "SenseFlag", "SenseWords")


def read_conllu(source: Text) -> Document:
    return Document(_row(first, lines, source) for first, lines in _sentences(source))


def _sentences(source: Text) -> Iterator[tuple[int, list[str]]]:
    first, size, filled = 1, 0, False
    lines: list[str] = []
    for number, line in source.lines():
        if filled and line.strip() and not lines[-1].strip():
            yield first, lines
            first, lines, size = number, [], 0
        lines.append(line)
        size, filled = size + len(line), filled or bool(line.strip())
        if size > MAX_ROW_CHARACTERS:
            raise too_long(where(source.name, first))
    if filled:
        yield first, lines


def _row(first: int, lines: list[str], source: Text) -> Row:
    comments = (line[1:].partition("=") for line in lines if line.startswith("#"))
    fields = {key.strip(): value.strip() for key, equals, value in comments if equals}
    row = Row(first, fields | {"conllu": "".join(lines)}, source.fault("".join(lines)), lines=lines)
    for number, line in enumerate(lines, first):
        cells = _cells(line)
        if cells and (len(cells) != COLUMNS or not TOKEN_ID.fullmatch(cells[0])):
            remedy = "Give it an ID and nine more columns, separated by tabs."
            row.line, row.error = number, WsdmetaError("this is not a line of CoNLL-U.", remedy)
            return row
    row.passage, spans = _words(lines)
    row.fields["text"], row.marks = row.passage, list(_marks(lines, spans))
    row.tokens = [_token(_cells(lines[i]), span) for i, span in spans.items()]
    return row


def _token(cells: Sequence[str], span: Span) -> Token:
    lemma, pos = ("" if cells[column] == "_" else cells[column] for column in (LEMMA, UPOS))
    is_particle = cells[XPOS] == "RP" or cells[DEPREL] == "compound:prt"
    return Token(span, lemma, "PRT" if is_particle else pos)


def _cells(line: str) -> list[str]:
    return line.rstrip("\r\n").split("\t") if line.strip() and line[0] != "#" else []


def _misc(cells: Sequence[str]) -> dict[str, str]:
    return {
        key: value for key, _, value in (part.partition("=") for part in cells[MISC].split("|"))
    }


def _words(lines: Sequence[str]) -> tuple[str, dict[int, Span]]:
    """The text, and each word's span by its place in `lines`."""
    tokens = {i: cells for i, line in enumerate(lines) if (cells := _cells(line))}
    forms = {int(cells[0]): cells[FORM] for cells in tokens.values() if cells[0].isdigit()}
    text, spans, joined = "", {}, set()
    for i, cells in tokens.items():
        first, _, last = cells[0].partition("-")
        if "." not in first and _misc(cells).get("SpaceAfter") == "No":
            joined.add(int(last or first))
        if last:  # "did" and "n't" make "didn't", but "de" and "le" do not make "du"
            parts = [n for n in forms if int(first) <= n <= int(last)]
            joined.update(parts[:-1] if "".join(forms[n] for n in parts) == cells[FORM] else ())
        elif first.isdigit():
            text += " " * (bool(text) and int(first) - 1 not in joined)
            spans[i], text = (len(text), len(text) + len(cells[FORM])), text + cells[FORM]
    return text, spans


def _marks(lines: Sequence[str], spans: dict[int, Span]) -> Iterator[Mark]:
    ordered = list(spans.values())
    for place, i in enumerate(spans):
        misc = _misc(cells := _cells(lines[i]))
        if misc.get("Sense") and misc.get("SenseFlag") != "none":
            count = int(n) if re.fullmatch(r"[1-9]\d?", n := misc.get("SenseWords", "")) else 1
            span = spans[i][0], ordered[place : place + count][-1][1]
            lemma = cells[LEMMA] if count == 1 and cells[LEMMA] != "_" else None
            yield Mark(span, unquote(misc["Sense"]), lemma)


def write_conllu(file: IO[str], results: Iterable[Result]) -> None:
    ended = True
    for result in results:
        lines = list(result.row.lines)
        spans = _words(lines)[1] if result.predictions else {}
        # Where terms start at one word, the longest is written last, and so stays.
        for found in sorted(result.predictions, key=lambda p: p.end - p.start):
            covered = [
                i for i, span in spans.items() if found.start < span[1] and span[0] < found.end
            ]
            values = found.sense, found.confidence, found.fit, found.flag, len(covered)
            lines[covered[0]] = _tagged(result.row.lines[covered[0]], values)
        file.write("\n\n" * (not ended) + "".join(lines))
        ended = not lines[-1].strip()


def _tagged(line: str, values: Sequence[object]) -> str:
    """If the word has a Sense already, that stays, and our keys start with Wsd."""
    cells = _cells(line)
    prefix = "Wsd" * ("Sense" in _misc(cells))
    ours = {prefix + key: value for key, value in zip(OURS, values, strict=True)}
    kept = [
        part for part in cells[MISC].split("|") if part.partition("=")[0] not in (*ours, "_", "")
    ]
    if ours[f"{prefix}SenseWords"] == 1:
        del ours[f"{prefix}SenseWords"]
    added = (f"{k}={RESERVED.sub(lambda m: f'%{ord(m[0]):02X}', str(v))}" for k, v in ours.items())
    cells[MISC] = "|".join([*kept, *added])
    return "\t".join(cells) + line[len(line.rstrip("\r\n")) :]
