"""Markdown, with any HTML in it. It is turned into HTML that has its text on the same lines."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats.format import Document, InputFile, InputFormat
from wsdmeta.formats.prose.markup import Coverage
from wsdmeta.formats.prose.parsing import html_rows
from wsdmeta.formats.prose.web_pages import HTML
from wsdmeta.formats.rows import Row
from wsdmeta.formats.streams.text import NAME_THE_ENCODING, TextStream
from wsdmeta.spelling import SOFT_HYPHEN

MAX_CHARACTERS = 50_000_000
EXTENSIONS = ("TABLES", "FOOTNOTES", "STRIKETHROUGH", "TASKLISTS", "DEFINITION_LIST", "GFM")
INLINE = ("Emphasis", "Strong", "Strikethrough", "Link")
# These patterns are compiled when they are first used, since most runs read no Markdown.
FRONT_MATTER = (
    r"\A(?:---|\+\+\+) *\n(?:#.*\n)*[\w-]+ *[:=].*\n(?:.*\n){0,200}?(?:---|\.\.\.|\+\+\+) *\n"
)
# What kramdown, pandoc and Liquid add to Markdown: attributes, template tags, fenced divs, the
# caret that ends a block, and a rule at the end of a line.
DIRECTIVE = r"(?m)\{(?:[:%]|[#.][A-Za-z])[^{}\n]*\}|\{\{[^{}\n]*\}\}|^:::.*|^\^ *$|\* \* \*$"
LEADING_TAG = r"(?im)^( {0,3})(?=</?(?!pre\b|script\b|style\b|textarea\b)[a-z])"


def read(file: InputFile) -> Document:
    return Document(_rows(file.text()))


def _rows(source: TextStream) -> Iterator[Row]:
    written = source.whole()
    if len(written) > MAX_CHARACTERS:
        cause = f"this is longer than the limit of {MAX_CHARACTERS:,} characters."
        raise WsdmetaError(cause, "Split it into several files.", source.name)
    if source.fault(written):
        raise WsdmetaError(
            f"this file is not {source.encoding} throughout.", NAME_THE_ENCODING, source.name
        )
    coverage = Coverage()
    yield from html_rows(_as_html(_as_commonmark(written)), HTML, source.name, coverage)
    coverage.report(source.name)


def _as_commonmark(written: str) -> str:
    """The text without what other dialects add. Every line keeps its number."""
    text = written.replace("\r\n", "\n").replace("\r", "\n")
    text = re.sub(FRONT_MATTER, lambda match: "\n" * match[0].count("\n"), text)
    text = re.sub(DIRECTIVE, "", text)
    # Other dialects read Markdown inside a <div>. CommonMark does so only if no line starts with
    # the tag, so we put a character before it that paragraphs drop.
    return re.sub(LEADING_TAG, rf"\1{SOFT_HYPHEN}", text)


def _as_html(text: str) -> Iterator[str]:
    lines = text.encode().split(b"\n")
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    lines_written = 0
    in_code = False
    for kind, value, offset in _events(text):
        if kind in ("Start", "End"):
            name, details = _variant(value)
            in_code = kind == "Start" and name == "CodeBlock"
            yield _tag(name, details, is_start=kind == "Start")
            continue
        index = bisect_right(starts, offset) - 1
        if index > lines_written:
            yield "<!--" + "\n" * (index - lines_written) + "-->"
            lines_written = index
        if in_code:
            piece = html.escape(value)
        else:
            piece = _piece(kind, value, in_table=lines[index].startswith(b"|"))
        lines_written += piece.count("\n")
        yield piece


def _tag(name: str, details: Any, *, is_start: bool) -> str:
    if name == "Image":  # whose description is left out, as the text of a drawing is
        return "<svg>" if is_start else "</svg>"
    if name == "CodeBlock" and is_start:
        _, language = _variant(details)
        marks = html.escape(f"language-{language.strip('{ .')}") if language else ""
        return f'<pre class="{marks}">'
    if name == "CodeBlock":
        return "</pre>"
    return "" if name in INLINE else "<hr>"


def _piece(kind: str, value: Any, *, in_table: bool) -> str:
    if kind == "Text":
        text = html.escape(value.replace("\n", " "), quote=False)
        # Bars are left in a table that only another dialect takes for one.
        return text.replace("|", "<hr>") if in_table else text
    if kind in ("Html", "InlineHtml"):
        return str(value)
    if kind in ("Code", "FootnoteReference"):
        return "<img>"
    return "\n" if kind in ("SoftBreak", "HardBreak") else ""


def _events(text: str) -> Iterator[tuple[str, Any, int]]:
    """Each event's kind, its text or tag, and its offset in bytes."""
    import pyromark

    options = pyromark.Options(sum(pyromark.Options[f"ENABLE_{name}"] for name in EXTENSIONS))
    for event, span in pyromark.events_with_range(text, options=options):
        yield *_variant(event), span["start"]


def _variant(value: Any) -> tuple[str, Any]:
    """pyromark gives a name, or a dictionary from one name to its content."""
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


INPUT = InputFormat(
    name="markdown", extensions=(".md", ".markdown"), read=read, is_document=True, marked_up=True
)
