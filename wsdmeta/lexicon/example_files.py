"""Examples files: `sense: text` lines, rows that have a sense, or texts with labelled spans."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from wsdmeta.arguments import require_str
from wsdmeta.errors import WsdmetaError, errors_at, warn, where
from wsdmeta.example import Span
from wsdmeta.formats.annotated.spans import (
    answers_of,
    has_spans,
    is_turned_down,
    marks_of,
    sense_of,
)
from wsdmeta.formats.corpus import CorpusReader
from wsdmeta.formats.examples.notation import (
    SENSE_FORM,
    holds_example,
    parse_definition_line,
    parse_sense_line,
)
from wsdmeta.formats.format import Layout
from wsdmeta.formats.options import Reading
from wsdmeta.formats.prose import plain_text
from wsdmeta.formats.reading import Input, open_document
from wsdmeta.formats.results import BETWEEN_OCCURRENCES, answers_in_cell
from wsdmeta.formats.rows import Mark, Row, check_span
from wsdmeta.lexicon.examples import RawExample
from wsdmeta.matching.rules import MatchRules

ROW_FORM = "Each example needs a `sense`, and a `text` or a `definition`."
OUR_OWN_ANSWERS = "its senses are the model's own answers, unless you changed them."
ANSWER_ROLES = ("word", "start", "end", "sense", "definition")


def read_examples(files: CorpusReader) -> list[RawExample]:
    """Read a file, a folder or a frame. Rows that have no sense are skipped, as comments are."""
    examples = [x for given in files.inputs for x in examples_in_file(given, files.how)]
    if not examples:
        remedy = SENSE_FORM if str(files.inputs[0]).lower().endswith(".txt") else ROW_FORM
        raise WsdmetaError("this file has no examples.", remedy, files.name)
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
        definition = parse_definition_line(line, place)
        parsed.append(RawExample(place, definition.label, word, definition=definition.text))
    return parsed


def examples_in_rows(rows: Iterable[Mapping[str, object] | str]) -> list[RawExample]:
    """Read rows that a program holds: each has the fields of a table, or is `sense: text`."""
    examples = []
    for number, given in enumerate(rows, 1):
        fields = {"text": given} if isinstance(given, str) else dict(given)
        row = Row(number, fields, file="examples", line_label="row")
        with errors_at(row.place):
            found = _from_line(row) if isinstance(given, str) else _from_row(row, Reading())
            if not found:
                raise WsdmetaError("this row has no sense.", ROW_FORM)
        examples += found
    return examples


def _numbered(kind: str, lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    for number, line in enumerate([lines] if isinstance(lines, str) else lines, 1):
        place = f"{kind} {number}"
        yield place, require_str(line, place)


def examples_in_file(given: Input, how: Reading) -> list[RawExample]:
    """Read one file, which may have no examples."""
    examples = []
    answers = []  # those that `annotate` added to rows of JSON or Parquet
    labelled_rows = 0
    unlabelled_lines = []
    with open_document(given, how) as opened:
        name = opened.stream.name if opened.stream else str(given)
        layout = opened.document.layout or Layout()
        if layout.holds_answers:
            warn(f"{name}: {OUR_OWN_ANSWERS}")
        for row in opened.document.rows:
            with errors_at(row.place):
                if row.error:
                    raise row.error
                if opened.format is plain_text.INPUT:
                    examples += _from_line(row)
                    continue
                for part in _one_for_each_occurrence(row, layout.answer_names):
                    if found := _from_row(part, how):
                        labelled_rows += 1
                        examples += found
                    elif _waits_for_a_sense(part, how):
                        unlabelled_lines.append(row.line)
                        answers += _from_answers(part, how)
    if answers and not examples:
        warn(f"{name}: {OUR_OWN_ANSWERS}")
        return answers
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


def _one_for_each_occurrence(row: Row, answer_names: Mapping[str, str]) -> Iterator[Row]:
    """Split a row of a table that we wrote, which may answer for several occurrences."""
    if not answer_names:
        yield row
        return
    roles = [role for role in ANSWER_ROLES if role in answer_names]
    cells = {role: row.unguarded(row.fields[answer_names[role]]) for role in roles}
    count = len(answers_in_cell(cells["start"]))
    values = [answers_in_cell(cell) if count > 1 else [cell] for cell in cells.values()]
    if any(len(own) != count for own in values):
        remedy = f'Give one sense for each, separated by "{BETWEEN_OCCURRENCES}".'
        raise WsdmetaError(f"this row has {count} occurrences.", remedy)
    for answer in zip(*values, strict=True):
        yield replace(row, markup=replace(row.markup, roles=dict(zip(roles, answer, strict=True))))


def _from_row(row: Row, how: Reading) -> list[RawExample]:
    """A row's examples, with its rules. A row may also have only a word and rules."""
    examples = [] if _is_blank_or_rejected(row) else _labelled_in(row, _text_of(row, how))
    rules = MatchRules.parse(row.get("aliases"), row.get("match_case"), row.get("match_pos"))
    if rules and not examples and (word := row.name("word")):
        return [RawExample(row.place, "", word, rules=rules)]
    return [replace(example, rules=rules) for example in examples] if rules else examples


def _is_blank_or_rejected(row: Row) -> bool:
    is_blank = all(value is None or not str(value).strip() for value in row.fields.values())
    return is_blank or is_turned_down(row.fields)


def _waits_for_a_sense(row: Row, how: Reading) -> bool:
    """Of a row that gives no example. One that lists labelled spans may simply have none."""
    if _is_blank_or_rejected(row):
        return False
    text = _text_of(row, how)
    return not text or marks_of(row, text) is None


def _labelled_in(row: Row, text: str | None) -> list[RawExample]:
    """The row's labelled spans, or else its one example or definition if it has a sense."""
    marks = marks_of(row, text) if text else None
    if text and marks is not None:
        return _from_marks(row, text, marks)
    if not text and not row.name("definition") and has_spans(row):
        remedy = "Add it, or name the field of texts with --text-column."
        raise WsdmetaError("this row has labelled spans, but no text.", remedy)
    sense = sense_of(row)
    if not sense:
        return []
    definition = row.name("definition")
    if not text or text.isspace():
        if not definition:
            raise WsdmetaError("this row has neither a text nor a definition.", ROW_FORM)
        return [RawExample(row.place, sense, row.name("word"), definition=definition)]
    if row.markup.hit:
        check_span(text, row.markup.hit)
    text, span = _as_judged(row, text, row.markup.hit or row.span(text))
    return [RawExample(row.place, sense, row.name("word"), text, span, definition)]


def _text_of(row: Row, how: Reading) -> str | None:
    """The column that the user named may be only the corpus's."""
    text = row.text(how.text_heading)
    return row.text() if text is None else text


def _as_judged(row: Row, text: str, span: Span | None) -> tuple[str, Span | None]:
    """The text without any guard against formulas or other sentences, and the span in that."""
    if span is None:
        return row.unguarded(text), None
    first, last = row.context(text, span)
    if not row.markup.hit and row.unguarded(text) != text and first == 0 < span[0]:
        first = len("'")
    return text[first:last], (span[0] - first, span[1] - first)


def _from_answers(row: Row, how: Reading) -> list[RawExample]:
    text = _text_of(row, how)
    return _from_marks(row, text, answers_of(row, text)) if text else []


def _from_marks(row: Row, text: str, marks: Iterable[Mark]) -> list[RawExample]:
    return [
        RawExample(where(row.file, mark.line or row.line), mark.sense, mark.word, text, mark.span)
        for mark in marks
    ]
