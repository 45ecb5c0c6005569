"""Examples files: `sense: text` lines, rows that have a sense, or texts with labelled spans."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from wsdmeta.arguments import SheetNames, require_str, sheet_names
from wsdmeta.errors import WsdmetaError, warn, where
from wsdmeta.formats.labelled_lines import SENSE_FORM, holds_example, parse_sense_line
from wsdmeta.formats.reading import Corpus, Reading, open_document
from wsdmeta.formats.results import BETWEEN_OCCURRENCES
from wsdmeta.formats.rows import Row, check_span, find_field
from wsdmeta.formats.spans import marks_of
from wsdmeta.lexicon.examples import RawExample
from wsdmeta.lexicon.rules import MatchRules

ROW_FORM = "Each example needs a `sense`, and a `text` or a `definition`."


def examples_reading(
    encoding: str | None, text_column: str | None, sheet: SheetNames = None
) -> Reading:
    """How to read an examples file, whose table may have definitions and no texts."""
    return Reading(
        encoding,
        text_column,
        headings=("text", "definition"),
        sheets=sheet_names(sheet),
        for_examples=True,
    )


def read_examples(path: str, how: Reading) -> list[RawExample]:
    """Read a file or a folder. Rows that have no sense are skipped, and so are comments."""
    files = Corpus([path], how).files
    examples = [example for file in files for example in examples_in_file(file, how)]
    if not examples:
        remedy = SENSE_FORM if files[0].lower().endswith(".txt") else ROW_FORM
        raise WsdmetaError("this file has no examples.", remedy, path)
    return examples


def parse_lines(
    examples: Iterable[str], definitions: Iterable[str], word: str | None
) -> list[RawExample]:
    """Read lines of `sense: text` that were given as arguments."""
    word = word.strip() if word else None
    parsed = []
    for place, line in _numbered("example", examples):
        example = parse_sense_line(line, place)
        parsed.append(RawExample(place, example.label, word, text=example.text))
    for place, line in _numbered("definition", definitions):
        definition = parse_sense_line(line, place)
        parsed.append(RawExample(place, definition.label, word, definition=definition.text))
    return parsed


def _numbered(kind: str, lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    for number, line in enumerate([lines] if isinstance(lines, str) else lines, 1):
        place = f"{kind} {number}"
        yield place, require_str(line, place)


def examples_in_file(path: str, how: Reading) -> list[RawExample]:
    """Read one file, which may have no examples."""
    examples = []
    labelled_rows = 0
    unlabelled_lines = []
    with open_document(path, how) as opened:
        name = opened.source.name if opened.source else path
        layout = opened.document.layout
        our_output = layout is not None and layout.holds_answers
        if our_output:
            warn(f"{name}: its senses are the model's own answers, unless you changed them.")
        for row in opened.document.rows:
            row.file = name
            try:
                if row.error:
                    raise row.error
                if opened.format.labels_in_lines:
                    examples += _from_line(row)
                    continue
                for part in _one_for_each_occurrence(row) if our_output else [row]:
                    found = _with_rules(part, _from_row(part, how.text_column))
                    if found is None:
                        unlabelled_lines.append(row.line)
                    elif found:
                        labelled_rows += 1
                        examples += found
            except WsdmetaError as error:
                raise error.at(row.place) from None
    # In a sheet that is being labelled, most rows have no sense. A few suggest a mistake.
    if 0 < len(unlabelled_lines) <= labelled_rows:
        first, *others = unlabelled_lines
        more = f", nor have {len(others):,} more" if others else ""
        warn(f"{where(name, first)}: this row has no sense{more}, so it is left out.")
    return examples


def _from_line(row: Row) -> list[RawExample]:
    line = row.fields["text"].strip()
    if not holds_example(line):
        return []
    parsed = parse_sense_line(line, row.place)
    return [RawExample(row.place, parsed.label, text=parsed.text)]


def _one_for_each_occurrence(row: Row) -> Iterator[Row]:
    """Split a row of our own output, which may answer for several occurrences."""
    names = [find_field(row.fields, role) or role for role in ("word", "start", "end", "sense")]
    cells = [str(row.fields.get(name, "")).split(BETWEEN_OCCURRENCES) for name in names]
    if len(set(map(len, cells))) > 1:
        starts = cells[1]
        remedy = f'Give one sense for each, separated by "{BETWEEN_OCCURRENCES}".'
        raise WsdmetaError(f"this row has {len(starts)} occurrences.", remedy)
    for values in zip(*cells, strict=True):
        yield replace(row, fields=row.fields | dict(zip(names, values, strict=True)))


def _with_rules(row: Row, examples: list[RawExample] | None) -> list[RawExample] | None:
    """Give the row's rules to its examples. A row may also have only a word and rules."""
    rules = MatchRules.parse(row.get("aliases"), row.get("match_case"), row.get("match_pos"))
    if not rules:
        return examples
    if examples:
        return [replace(example, rules=rules) for example in examples]
    word = row.name("word")
    return [RawExample(row.place, "", word, rules=rules)] if word else examples


def _from_row(row: Row, text_column: str | None) -> list[RawExample] | None:
    """A row's examples. None if it has something to label, but no sense."""
    if all(value is None or not str(value).strip() for value in row.fields.values()):
        return []
    text = row.text(text_column) if text_column else None
    if text is None:
        text = row.text()
    marks = marks_of(row, text) if text else None
    if marks is not None:
        return [
            RawExample(where(row.file, x.line or row.line), x.sense, x.word, text, x.span)
            for x in marks
        ]
    sense = row.name("sense")
    if not sense:
        return None
    definition = row.name("definition")
    if not text or text.isspace():
        if not definition:
            raise WsdmetaError("this row has neither a text nor a definition.", ROW_FORM)
        return [RawExample(row.place, sense, row.name("word"), definition=definition)]
    if row.hit:
        check_span(text, row.hit)
    span = row.hit or row.span(text)
    return [RawExample(row.place, sense, row.name("word"), text, span, definition)]
