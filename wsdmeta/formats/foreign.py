"""The formats that are not read, and would give misleading results if they were taken for text."""

import re
from dataclasses import dataclass

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats.streams.opening import extension

WITH_PANDOC = "Convert it, as with `pandoc {} -o text.docx`."
WITH_OFFICE = "Save it as .{0}, as with `soffice --convert-to {0} {{}}`."
AS_TABLE = "Export it as CSV from the program that made it."
AS_TEXT = " To read it as it stands, add --from text."


@dataclass(frozen=True)
class Foreign:
    """A format, with its extensions and a pattern for how its text starts. `{}` is the file."""

    name: str
    extensions: str
    remedy: str
    start: str = ""


FOREIGN = (
    Foreign("RTF", ".rtf", WITH_PANDOC, r"\{\\rtf"),
    Foreign("LaTeX", ".tex .latex .ltx", WITH_PANDOC, r"(?:%.*\s+)*\\document(?:class|style)"),
    Foreign("a Jupyter notebook", ".ipynb", WITH_PANDOC),
    Foreign("FictionBook", ".fb2", WITH_PANDOC),
    Foreign("an office document", ".doc .odt .fodt .wpd .pages", WITH_OFFICE.format("docx")),
    Foreign("a spreadsheet", ".xls .xlsm .xlsb .ods .fods .numbers", WITH_OFFICE.format("xlsx")),
    Foreign("a presentation", ".ppt .pptx .odp", WITH_OFFICE.format("pdf")),
    Foreign("PostScript", ".ps .eps", "Convert it, as with `ps2pdf {}`.", "%!PS"),
    Foreign("a Kindle book", ".mobi .azw .azw3", "Convert it to EPUB, as Calibre can."),
    Foreign("an archive", ".zip .tar .tgz .bz2 .xz .7z .rar .zst", "Unpack it first."),
    Foreign(
        "mail or a web archive",
        ".eml .mbox .mht .mhtml .warc",
        "Save its pages or messages as .html or .txt.",
        r"WARC/1|(?:From \S+ .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*)*(?i:MIME-Version:)",
    ),
    Foreign("Praat's TextGrid", ".textgrid", AS_TABLE, 'File type = "ooTextFile'),
    Foreign("ELAN's annotations", ".eaf", AS_TABLE),
    Foreign(
        "a bibliography",
        ".bib .ris .nbib",
        "Export it as CSV, or as PubMed's XML.",
        r"TY  - |PMID- \d|(?:%.*\s+)*@\w+\{[^\s,]+,\s+\w+\s*=",
    ),
    Foreign(
        "ASS subtitles", ".ass .ssa", "Convert them: `ffmpeg -i {} a.srt`.", r"\[Script Info\]"
    ),
    Foreign(
        "a treebank",
        ".mrg .psd .ptb",
        "Convert it to CoNLL-U, or to words with tags such as bank/NN.",
        r"\(\s*(?:ROOT|TOP)?\s*\((?:S|SQ|NP|IP-MAT|CODE|FRAG)\b[\s\S]{0,200}\([A-Z$]+ [^\s()]+\)",
    ),
)


def refuse_by_name(path: str) -> None:
    for format in FOREIGN:
        if extension(path) in format.extensions.split():
            raise _refusal(format, path)


def refuse_by_content(opening: str, path: str) -> None:
    start = opening.lstrip().replace("\r\n", "\n")
    for format in FOREIGN:
        if format.start and re.match(format.start, start):
            raise _refusal(format, path)


def _refusal(format: Foreign, path: str) -> WsdmetaError:
    remedy = format.remedy.format(path) + (AS_TEXT if format.start else "")
    return WsdmetaError(f"this is {format.name}, which cannot be read.", remedy, path)
