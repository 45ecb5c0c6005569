"""Examples files: `sense: text` lines, rows that have a sense, or texts with labelled spans."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from wsdmeta.arguments import SheetNames, require_str, sheet_names
from wsdmeta.errors import WsdmetaError, warn, where
from wsdmeta.example import Span
from wsdmeta.formats.document import Layout
from wsdmeta.formats.labelled_lines import SENSE_FORM, holds_example, parse_sense_line
from wsdmeta.formats.reading import Corpus, Reading, open_document
from wsdmeta.formats.results import BETWEEN_OCCURRENCES, answers_in_cell
from wsdmeta.formats.roles import ROLES
from wsdmeta.formats.rows import Mark, Row, check_span
from wsdmeta.formats.spans import answers_of, has_spans, is_turned_down, marks_of
from wsdmeta.lexicon.examples import RawExample
from wsdmeta.lexicon.rules import MatchRules

ROW_FORM = "Each example needs a `sense`, and a `text` or a `definition`."
OUR_OWN_ANSWERS = "its senses are the model's own answers, unless you changed them."
ANSWER_ROLES = ("word", "start", "end", "sense", "definition")


def examples_reading(
    encoding: str | None,
    text_column: str | None,
    sheet: SheetNames = None,
    columns: Mapping[str, str] | None = None,
) -> Reading:
    """How to read an examples file, whose table may have definitions and no texts."""
    how = Reading(
        encoding,
        text_column,
        headings=("text", "definition"),
        sheets=sheet_names(sheet),
        for_examples=True,
        roles=ROLES,
    )
    return how.with_columns(columns)


def examples_beside(corpus: Corpus) -> Reading:
    """How to read an examples file with the options that were given for a corpus."""
    how = corpus.how
    return examples_reading(how.encoding, how.text_column, how.sheets, dict(how.named))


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
    answers = []  # those that `annotate` added to rows of JSON or Parquet
    labelled_rows = 0
    unlabelled_lines = []
    with open_document(path, how) as opened:
        name = opened.source.name if opened.source else path
        layout = opened.document.layout or Layout()
        if layout.holds_answers:
            warn(f"{name}: {OUR_OWN_ANSWERS}")
        for row in opened.document.rows:
            row.file = name
            try:
                if row.error:
                    raise row.error
                if opened.format.labels_in_lines:
                    examples += _from_line(row)
                    continue
                for part in _one_for_each_occurrence(row, layout.answer_names):
                    found = _with_rules(part, _from_row(part, how.text_column))
                    if found is None:
                        unlabelled_lines.append(row.line)
                        answers += _from_answers(part, how.text_column)
                    elif found:
                        labelled_rows += 1
                        examples += found
            except WsdmetaError as error:
                raise error.at(row.place) from None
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
        yield replace(row, implied=dict(zip(roles, answer, strict=True)))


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
    is_blank = all(value is None or not str(value).strip() for value in row.fields.values())
    if is_blank or is_turned_down(row.fields):
        return []
    text = _text_of(row, text_column)
    marks = marks_of(row, text) if text else None
    if text and marks is not None:
        return _from_marks(row, text, marks)
    if not text and not row.name("definition") and has_spans(row):
        remedy = "Add it, or name the field of texts with --text-column."
        raise WsdmetaError("this row has labelled spans, but no text.", remedy)
    sense = _sense_of(row)
    if not sense:
        return None
    definition = row.name("definition")
    if not text or text.isspace():
        if not definition:
            raise WsdmetaError("this row has neither a text nor a definition.", ROW_FORM)
        return [RawExample(row.place, sense, row.name("word"), definition=definition)]
    if row.hit:
        check_span(text, row.hit)
    text, span = _as_judged(row, text, row.hit or row.span(text))
    return [RawExample(row.place, sense, row.name("word"), text, span, definition)]


def _text_of(row: Row, text_column: str | None) -> str | None:
    text = row.text(text_column) if text_column else None
    return row.text() if text is None else text


def _sense_of(row: Row) -> str | None:
    accepted = row.fields.get("accept")
    if not isinstance(accepted, list) or "answer" not in row.fields:
        return row.name("sense")
    if len(accepted) > 1:  # in one of Prodigy's choice tasks
        raise WsdmetaError(f"this task accepts {len(accepted)} senses.", "Keep one.")
    return str(accepted[0]) if accepted else None


def _as_judged(row: Row, text: str, span: Span | None) -> tuple[str, Span | None]:
    """The text without any guard against formulas or other sentences, and the span in that."""
    if span is None:
        return row.unguarded(text), None
    first, last = row.context(text, span)
    if not row.hit and row.unguarded(text) != text and first == 0 < span[0]:
        first = len("'")
    return text[first:last], (span[0] - first, span[1] - first)


def _from_answers(row: Row, text_column: str | None) -> list[RawExample]:
    text = _text_of(row, text_column)
    return _from_marks(row, text, answers_of(row, text)) if text else []


def _from_marks(row: Row, text: str, marks: Iterable[Mark]) -> list[RawExample]:
    return [
        RawExample(where(row.file, mark.line or row.line), mark.sense, mark.word, text, mark.span)
        for mark in marks
    ]
