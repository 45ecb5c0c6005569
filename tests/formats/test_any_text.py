"""No text crashes sentences, matching or a reader of prose, or hides the use that follows it."""

import html
import json
import random
import re
import warnings

import pytest

import wsdmeta
from document_files import docx, epub, pdf, run
from wsdmeta.matching.excerpts import sentences_around

# Besides any code point at all, these have tripped a splitter or a parser.
PIECES = [
    *"\u00a0\u2003\u2028\u0085\u3000\u200b\u200d\u00ad\u0301\u202e\ufeff\ufffe\x00\x0b\x0c\x1c\r\n\t",
    *".!?…。\"'“”«»()[]{}<>&*_`#|\\-İßﬁǅ🏦",
    *(
        " ",
        " ",
        ". . .",
        "I",
        "Dr.",
        "et al.",
        "[1]",
        "U.S.",
        "bank",
        "Banks",
        "-->",
        "<!--",
        "&#0;",
    ),
]
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
LAST = "The last bank."


def any_text(draw):
    def piece():
        if draw.random() < 0.8:
            return draw.choice(PIECES)
        return chr(draw.choice([draw.randrange(0xD800), draw.randrange(0xE000, 0x110000)]))

    return "".join(piece() for _ in range(draw.randrange(60)))


def escaped(texts, layout):
    return "".join(layout.format(html.escape(NOT_IN_XML.sub("", text))) for text in texts)


def drawn(text):
    return "".join(f"\\{byte:03o}" for byte in text.encode())


WRITERS = {
    "a.txt": lambda texts: "\n\n".join(texts),
    "a.jsonl": lambda texts: "\n".join(json.dumps({"text": text}) for text in texts),
    "a.md": lambda texts: "\n\n".join(re.sub("[<`~]", "", text) for text in texts),
    "a.html": lambda texts: "".join(f"<p>{html.escape(text)}" for text in texts),
    "a.tei": lambda texts: f"<TEI>{escaped(texts, '<p>{}</p>')}</TEI>",
    "a.nxml": lambda texts: f"<article>{escaped(texts, '<preformat>{}</preformat>')}</article>",
    "a.srt": lambda texts: "".join(f"0:01,0 --> 0:02,0\n{text}.\n\n" for text in texts),
    "a.cha": lambda texts: "".join(f"*CHI:\t{text}\n" for text in texts),
    "a.docx": lambda texts: docx(*(run(escaped([text], "{}")) for text in texts)),
    "a.epub": lambda texts: epub({"a": f"<html>{escaped(texts, '<p>{}</p>')}</html>"}, ["a"]),
    "a.pdf": lambda texts: pdf(*([(400, 4, drawn(text))] for text in texts)),
}


@pytest.mark.parametrize("language", ["en", "de", "ru", "ja", "ar", "el"])
def test_a_sentence_holds_its_span(language):
    draw = random.Random(language)
    for _ in range(1500):
        before, after = any_text(draw), any_text(draw)
        span = len(before), len(before) + 4
        ((first, last),) = sentences_around(f"{before}bank{after}", [span], language)
        assert 0 <= first <= span[0] < span[1] <= last <= span[1] + len(after)


@pytest.mark.parametrize("name", WRITERS)
def test_any_text_is_read_and_searched(write, name):
    draw = random.Random(name)
    path = write(name, WRITERS[name](["First.", *(any_text(draw) for _ in range(300)), LAST]))
    with warnings.catch_warnings(action="ignore"):  # some of it looks like code
        rows = list(wsdmeta.concordance(path, "bank", encoding="utf-8"))
    assert all(row["hit"] in row["sentence"] for row in rows)
    assert LAST in rows[-1]["sentence"]


@pytest.mark.parametrize("name", [name for name in WRITERS if name != "a.jsonl"])
def test_any_text_in_place_of_a_format_is_read_or_refused(cli, write, name):
    draw = random.Random(name)
    for _ in range(15):
        assert cli("concordance", write(name, any_text(draw)), "-w", "bank").code in (0, 1, 2)
