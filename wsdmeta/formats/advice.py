"""Tell a user who reads by line when paragraphs would give better answers."""

import os
import warnings
from contextlib import suppress
from itertools import islice

from wsdmeta.errors import WsdmetaError, WsdmetaWarning, warn
from wsdmeta.formats import catalog
from wsdmeta.formats.builtin import html_file, text
from wsdmeta.formats.reading import Corpus, Reading, open_document
from wsdmeta.formats.wrapping import JUDGED_LINES, wrapped_width

MOST_FILES = 100  # that are looked into


def suggest_paragraphs(corpus: Corpus) -> None:
    """Warn about the first file that looks wrapped or marked up. A pipe is left unread."""
    if corpus.how.kind:
        return
    for file in filter(os.path.isfile, corpus.files[:MOST_FILES]):
        advice = None
        # The run itself reports whatever else is amiss.
        quiet = warnings.catch_warnings(action="ignore", category=WsdmetaWarning)
        with quiet, suppress(WsdmetaError):
            advice = _advice(file, corpus.how)
        if advice:
            warn(f"{file}: {advice}")
            return


def _advice(file: str, how: Reading) -> str | None:
    named = catalog.by_extension(file, catalog.readable()) or text.FORMAT
    if named is not text.FORMAT and not named.marked_up:
        return None
    with open_document(file, how) as opened:
        if opened.format is not text.FORMAT or not opened.source:
            return None
        if named.marked_up or html_file.is_html(opened.source):
            return "its markup is read as text.\n  Add --unit paragraph to leave the markup out."
        if wrapped_width([line for _, line in islice(opened.source.lines(), JUDGED_LINES)]):
            remedy = "Add --unit paragraph to judge each use in its whole paragraph."
            return f"its lines look wrapped, and each is read alone.\n  {remedy}"
    return None
