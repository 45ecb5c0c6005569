"""TSV, including the concordances that AntConc and CQPweb save as .txt."""

from functools import partial
from itertools import islice
from pathlib import Path

from wsdmeta.formats import concordance, headerless
from wsdmeta.formats.delimited import read_delimited
from wsdmeta.formats.examples.text_editors import DelimitedEditor
from wsdmeta.formats.flat_rows import write_flat_table
from wsdmeta.formats.format import Format
from wsdmeta.formats.opening import extension
from wsdmeta.formats.roles import find_field
from wsdmeta.formats.source import Text
from wsdmeta.formats.table_writer import write_delimited
from wsdmeta.formats.tables import HEADER_LINES, combine_tables


def _is_concordance(source: Text) -> bool:
    lines = (line for _, line in source.lines() if line.strip())
    sample = [line.rstrip("\r\n").split("\t") for line in islice(lines, HEADER_LINES)]
    for number, cells in enumerate(sample, 1):
        # Prose may hold a small table headed left, centre and right.
        is_table = all(len(below) > 1 for below in sample[number:])
        if concordance.columns(cells) and (find_field(cells, "hit") or is_table):
            return True
        if concordance.WHOLE_LINE in cells[1:] or concordance.HIT_AND_RIGHT in cells[1:]:
            return True
    first_cells = [cells[0] for cells in sample]
    return bool(headerless.listed_headings(first_cells) or headerless.headings_for(sample))


def _is_table_named_txt(path: Path, input_format: str) -> bool:
    return input_format in ("csv", "tsv") and extension(path) == ".txt"


FORMAT = Format(
    name="tsv",
    extensions=(".tsv", ".tab"),
    read=partial(read_delimited, usual_delimiter="\t"),
    write=partial(write_delimited, delimiter="\t"),
    write_flat=partial(write_flat_table, delimiter="\t"),
    recognises=_is_concordance,
    combine=combine_tables,
    default_output=True,
    claims_output=_is_table_named_txt,
    edit_examples=partial(DelimitedEditor, delimiter="\t"),
)
