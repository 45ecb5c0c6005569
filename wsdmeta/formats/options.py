"""How to read a file: what the user says of it, and what the command wants from it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TypedDict

from wsdmeta.arguments import SheetNames, sheet_names
from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.formats.roles import CORPUS_ROLES, ROLES, Named, named_columns
from wsdmeta.system.files import AnyPath


class ReadingOptions(TypedDict, total=False):
    """The keywords of `Corpus`, and of every function that reads a user's file.

    Attributes:
        encoding: of files that are neither Unicode nor Western.
        input_format: the name of a format, which overrides each file's extension.
        unit: what a row of prose is, "line" or "paragraph". By default the file itself shows that.
        sheet: the name of the sheet to read in a workbook, or several names for several workbooks.
        columns: from a role, such as "text" or "sense", to the column that plays it.
        metadata: a table with a `file` column. Its other columns join every row of that file.
        text_column, second_column, label_column: each is short for one entry of `columns`.
    """

    encoding: str | None
    input_format: str | None
    unit: str | None
    sheet: SheetNames
    columns: Mapping[str, str] | None
    metadata: AnyPath | None
    text_column: str | None
    second_column: str | None
    label_column: str | None


@dataclass(frozen=True)
class Purpose:
    """What is wanted from a file.

    Attributes:
        roles: those whose columns will be read.
        nameable: the roles to which the user may give a column, perhaps for another file's sake.
        headings: besides the column of texts, those that mark a table's header.
        text_headings: further names for the column of texts, unless the user names it.
        labelled: whether its senses or labels are wanted. Such a file is always read by line.
        replacing: whether to leave out an earlier `annotate`'s columns beside a user's own senses.
        writes_back: whether each row goes out again with its answers. It then gains no other
            field, and a pipe's rows are wanted as they arrive.
        form: what to tell a user whose table has no such header, if not the usual advice.
    """

    roles: tuple[str, ...] = CORPUS_ROLES
    nameable: tuple[str, ...] = ROLES
    headings: tuple[str, ...] = ()
    text_headings: tuple[str, ...] = ()
    labelled: bool = False
    replacing: bool = True
    writes_back: bool = False
    form: str = ""


FOR_USES = Purpose()
FOR_ANNOTATING = Purpose(writes_back=True)
FOR_EXAMPLES = Purpose(roles=ROLES, headings=("text", "definition"), labelled=True)


@dataclass(frozen=True)
class Reading:
    """`ReadingOptions` once they are checked, with the purpose that they serve.

    Attributes:
        named: the columns to which the user gave a role, in whichever way.
    """

    purpose: Purpose = FOR_USES
    encoding: str | None = None
    input_format: str | None = None
    unit: str | None = None
    sheets: tuple[str, ...] = ()
    named: Named = ()

    @classmethod
    def of(cls, options: ReadingOptions, purpose: Purpose = FOR_USES) -> "Reading":
        unit = options.get("unit")
        if unit not in (None, "line", "paragraph"):
            raise WsdmetaError(f"there is no unit {quoted(unit)}.", "Use line or paragraph.")
        named = named_columns(
            options.get("columns"),
            purpose.nameable,
            text=options.get("text_column"),
            second=options.get("second_column"),
            label=options.get("label_column"),
        )
        return cls(
            purpose,
            options.get("encoding"),
            options.get("input_format"),
            unit,
            sheet_names(options.get("sheet")),
            tuple(named.items()),
        )

    def for_examples(self) -> "Reading":
        """How to read an examples file that goes with this corpus."""
        return replace(self, purpose=FOR_EXAMPLES, input_format=None)

    def column(self, role: str) -> str | None:
        """The column that the user gave this role, if any."""
        return dict(self.named).get(role)

    @property
    def text_heading(self) -> str:
        return self.column("text") or "text"

    @property
    def by_line(self) -> bool:
        """Whether each line of text is a row as it stands, whatever wrapping or markup it has."""
        return self.unit == "line" or self.purpose.labelled

    @property
    def needed(self) -> tuple[str, ...]:
        """The headings of which a table must have one."""
        others = () if self.column("text") else self.purpose.text_headings
        return self.text_heading, *others, *self.purpose.headings
