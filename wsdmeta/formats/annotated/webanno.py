"""WebAnno TSV 3, as WebAnno and INCEpTION export it. A sentence is a row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from wsdmeta.errors import WsdmetaError, quoted, where
from wsdmeta.example import Span
from wsdmeta.formats.annotated.offsets import in_utf16
from wsdmeta.formats.annotated.spans import locate
from wsdmeta.formats.format import Document, InputFile, InputFormat
from wsdmeta.formats.options import Reading
from wsdmeta.formats.prose.paragraphs import Line
from wsdmeta.formats.roles import plain_name, warn_of_choice
from wsdmeta.formats.rows import Mark, Markup, Row
from wsdmeta.formats.streams.text import MAX_ROW_CHARACTERS, TextStream, too_long

SIGNATURE = "#FORMAT=WebAnno TSV"
TEXT = "#Text="
LAYER = re.compile(r"#T_(SP|CH|RL)=(.*)")
TOKEN = re.compile(r"\d+-\d+(?:\.\d+)?\t(\d{1,9})-(\d{1,9})\t([^\t]*)")
FIRST_FEATURE = 3  # the column after a token's number, offsets and form
GRAMMAR_LAYERS = ("POS", "Lemma", "Stem", "MorphologicalFeatures", "SurfaceForm")
# One of the values that a cell stacks with bars, and the number that joins it to other tokens.
VALUE = re.compile(r"((?:\\.|[^\\|\[])+)(?:\[(\d+)\])?")
NO_VALUE = ("_", "*")
ESCAPE = re.compile(r"\\([\\\[\]|_;*tnrfb]|->)")
CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f", "b": "\b"}


@dataclass(frozen=True)
class _Feature:
    layer: str
    name: str
    column: int

    def __str__(self) -> str:
        return f"{self.layer}.{self.name}"

    def is_called(self, name: str) -> bool:
        return plain_name(name) in map(plain_name, (self.layer, self.name, str(self)))


def read(file: InputFile) -> Document:
    source = file.text()
    if not source.first_line().startswith(f"{SIGNATURE} 3"):
        remedy = "Export it as WebAnno TSV 3."
        raise WsdmetaError(f'this does not start "{SIGNATURE} 3".', remedy, source.name)
    senses = _feature_of_senses(source, file.how) if file.how.purpose.labelled else None
    return Document(_row(lines, senses, source) for lines in _sentences(source))


def _feature_of_senses(source: TextStream, how: Reading) -> _Feature | None:
    """The feature that the user names, or one called Sense, or else the first that has values."""
    features = list(_span_features(source))
    chosen = how.column("sense")
    if chosen and not any(feature.is_called(chosen) for feature in features):
        remedy = f"Its features are {', '.join(map(str, features)) or 'none'}."
        raise WsdmetaError(f"there is no layer or feature {quoted(chosen)}.", remedy, source.name)
    options = [feature for feature in features if feature.is_called(chosen or "sense")]
    options = options or [feature for feature in features if feature.layer not in GRAMMAR_LAYERS]
    options = [x for x in options if any(any(_values(line, x)) for _, line in source.lines())]
    if len(options) > 1:
        warn_of_choice(list(map(str, options)), "sense", source.name)
    return options[0] if options else None


def _span_features(source: TextStream) -> Iterator[_Feature]:
    column = FIRST_FEATURE
    for _, line in takewhile(lambda line: not line[1].startswith(TEXT), source.lines()):
        if declared := LAYER.match(line.strip()):
            layer, *names = declared[2].split("|")
            for name in names or [""]:  # a layer without features still has a column
                is_link = name.startswith("ROLE_") or "." in name
                if declared[1] == "SP" and name and not is_link:
                    yield _Feature(layer.rpartition(".")[2], name, column)
                column += 1


def _sentences(source: TextStream) -> Iterator[list[Line]]:
    """Each sentence's lines of text, and then those of its tokens."""
    lines: list[Line] = []
    size = 0
    for number, line in source.lines():
        is_text = line.startswith(TEXT)
        if is_text and lines and not lines[-1][1].startswith(TEXT):
            yield lines
            lines = []
            size = 0
        if is_text or (line.strip() and not line.startswith("#")):
            lines.append((number, line.rstrip("\r\n")))
            size += len(line)
        if size > MAX_ROW_CHARACTERS:
            raise too_long(where(source.name, lines[0][0]))
    if lines:
        yield lines


def _row(lines: list[Line], senses: _Feature | None, source: TextStream) -> Row:
    first = lines[0][0]
    parts = [_unescaped(line.removeprefix(TEXT)) for _, line in lines if line.startswith(TEXT)]
    text = "\n".join(parts)
    written = "".join(f"{line}\n" for _, line in lines)
    fields = {"line": first, "text": text, "webanno": written}
    row = Row(first, fields, source.fault(written), Markup(text, marks=[]))
    if senses:
        try:
            row.markup = Markup(text, marks=_marks(text, lines[len(parts) :], senses, source.name))
        except WsdmetaError as error:
            row.error = row.error or error
    return row


def _marks(text: str, tokens: list[Line], senses: _Feature, file: str) -> list[Mark]:
    marks: dict[str, Mark] = {}
    for number, line, span in _placed(text, tokens, file):
        for index, (sense, joined_by) in enumerate(_values(line, senses)):
            key = joined_by or f"{number}.{index}"
            earlier = marks.get(key, Mark(span, sense, line=number))
            marks[key] = Mark((earlier.span[0], span[1]), sense, line=earlier.line)
    return list(marks.values())


def _placed(text: str, tokens: list[Line], file: str) -> Iterator[tuple[int, str, Span]]:
    """Each token's line with its span. The file counts UTF-16 units from the document's start."""
    origin = None
    for number, line in tokens:
        token = TOKEN.match(line)
        try:
            if not token:
                remedy = "Give it a number such as 1-2, offsets such as 4-8 and a form, with tabs."
                raise WsdmetaError("this is not a token of WebAnno TSV.", remedy)
            if origin is None:
                origin = int(token[1]) - (len(text) - len(text.lstrip()))
            start, end = int(token[1]) - origin, int(token[2]) - origin
            # Some versions leave a token's backslashes as they are, which its length shows.
            is_raw = in_utf16(token[3], len(token[3])) == end - start
            if form := (token[3] if is_raw else _unescaped(token[3])).strip():
                yield number, line, locate(text, start, end, form, utf16=True)
        except WsdmetaError as error:
            raise error.at(where(file, number)) from None


def _values(line: str, feature: _Feature) -> list[tuple[str, str]]:
    """A token's values for a feature, each with the number of its annotation if it has one."""
    cells = line.rstrip("\r\n").split("\t")
    if line.startswith("#") or feature.column >= len(cells):
        return []
    stacked = VALUE.findall(cells[feature.column])
    return [(_unescaped(value), number) for value, number in stacked if value not in NO_VALUE]


def _unescaped(written: str) -> str:
    return ESCAPE.sub(lambda escape: CONTROLS.get(escape[1], escape[1]), written)


INPUT = InputFormat(
    name="webanno",
    extensions=(),
    read=read,
    recognises=lambda source: source.first_line().startswith(SIGNATURE),
    mistaken_for="tsv",
)
