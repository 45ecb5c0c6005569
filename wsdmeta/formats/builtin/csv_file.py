"""CSV, whether its delimiter is a comma, a semicolon, a tab or a bar."""

from functools import partial

from wsdmeta.formats.delimited import read_delimited
from wsdmeta.formats.examples.text_editors import DelimitedEditor
from wsdmeta.formats.flat_rows import write_flat_table
from wsdmeta.formats.format import Format
from wsdmeta.formats.table_writer import write_delimited
from wsdmeta.formats.tables import combine_tables

FORMAT = Format(
    name="csv",
    extensions=(".csv",),
    read=partial(read_delimited, usual_delimiter=","),
    write=partial(write_delimited, delimiter=","),
    write_flat=partial(write_flat_table, delimiter=","),
    combine=combine_tables,
    default_output=True,
    edit_examples=partial(DelimitedEditor, delimiter=","),
)
