"""Examples files: `sense: text` lines, rows that have a sense, or texts with labelled spans."""

import warnings
from collections.abc import Iterator
from dataclasses import replace

from wsdmeta.errors import WsdmetaError, WsdmetaWarning, quoted, where
from wsdmeta.formats.reading import Reading, files_in, open_document
from wsdmeta.formats.results import BETWEEN_OCCURRENCES
from wsdmeta.formats.rows import Row, check_span, find_field
from wsdmeta.formats.spans import marks_of
from wsdmeta.lexicon.lessons import Draft

LINE_FORM = 'Write the sense, a colon and an example: "river: Reeds lined both [banks]."'
ROW_FORM = "Each example needs a `sense`, and a `text` or a `definition`."


def examples_reading(encoding: str | None, text_column: str | None) -> Reading:
    return Reading(encoding, text_column, headings=("text", "definition"))


def read_drafts(path: str, how: Reading) -> list[Draft]:
    """Rows with no sense are skipped, and so are lines of a text file that start with `#`."""
    files = files_in(path)
    drafts = [draft for file in files for draft in _from_file(file, how)]
    if not drafts:
        remedy = LINE_FORM if files[0].lower().endswith(".txt") else ROW_FORM
        raise WsdmetaError("this file has no examples.", remedy, path)
    return drafts


def _from_file(path: str, how: Reading) -> Iterator[Draft]:
    labelled, waiting = 0, []
    with open_document(path, how) as opened:
        name, layout = opened.source.name if opened.source else path, opened.document.layout
        if answered := bool(layout and layout.holds_answers):
            message = f"{name}: its senses are the model's own answers, unless you changed them."
            warnings.warn(message, WsdmetaWarning, stacklevel=1)
        for row in opened.document.rows:
            row.file = name
            try:
                if row.error:
                    raise row.error
                if opened.kind == "text":
                    line = row.fields["text"].strip()
                    yield from [parse_line(line, row.place)] if line and line[0] != "#" else ()
                    continue
                for part in _occurrences(row) if answered else [row]:
                    drafts = _from_row(part, how.text_column)
                    labelled += bool(drafts)
                    waiting += [row.line] * (drafts is None)
                    yield from drafts or ()
            except WsdmetaError as error:
                raise error.at(row.place) from None
    # In a sheet that is being labelled, most rows have no sense. If few have none, it is a slip.
    if 0 < len(waiting) <= labelled:
        more = f", nor have {len(waiting) - 1:,} more" * (len(waiting) > 1)
        message = f"{where(name, waiting[0])}: this row has no sense{more}, so it is left out."
        warnings.warn(message, WsdmetaWarning, stacklevel=1)


def _occurrences(row: Row) -> Iterator[Row]:
    """A row of our own output may answer for several occurrences."""
    names = [find_field(row.fields, role) or role for role in ("word", "start", "end", "sense")]
    cells = [str(row.fields.get(name, "")).split(BETWEEN_OCCURRENCES) for name in names]
    if len(set(map(len, cells))) > 1:
        remedy = f'Give one sense for each, separated by "{BETWEEN_OCCURRENCES}".'
        raise WsdmetaError(f"this row has {len(cells[1])} occurrences.", remedy)
    for values in zip(*cells, strict=True):
        yield replace(row, fields=row.fields | dict(zip(names, values, strict=True)))


def parse_line(
    line: str, place: str, word: str | None = None, *, is_definition: bool = False
) -> Draft:
    """A colon and a space end the sense if there are any, so `bank%1:17:01::` can be one."""
    before_mark = line.rpartition("[")[0] if "[" in line else line
    separator = next((s for s in (": ", ":\t", ":") if s in before_mark), None)
    sense, _, text = line.partition(separator or "\0")
    if not separator or not sense.strip() or not text.strip():
        missing = "example" if separator and sense.strip() else "sense"
        raise WsdmetaError(f"{quoted(line)} has no {missing}.", LINE_FORM, place)
    word = word.strip() if word else None
    if is_definition:
        return Draft(place, sense.strip(), word, definition=text.strip())
    return Draft(place, sense.strip(), word, text=text.strip())


def _from_row(row: Row, text_column: str | None) -> list[Draft] | None:
    """None if it has something to label, but no sense."""
    if all(value is None or not str(value).strip() for value in row.fields.values()):
        return []
    text = row.text(text_column) if text_column else None
    text = row.text() if text is None else text
    if text and (marks := marks_of(row, text)) is not None:
        places = (where(row.file, mark.line or row.line) for mark in marks)
        return [Draft(p, m.sense, m.word, text, m.span) for p, m in zip(places, marks, strict=True)]
    text = text if text and text.strip() else None
    if not (sense := row.name("sense")):
        return None
    if not (definition := row.name("definition")) and not text:
        raise WsdmetaError("this row has neither a text nor a definition.", ROW_FORM)
    if text and row.hit:
        check_span(text, row.hit)
    span = (row.hit or row.span(text)) if text else None
    return [Draft(row.place, sense, row.name("word"), text, span, definition)]
