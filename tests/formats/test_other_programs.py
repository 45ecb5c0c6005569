"""Documents that other programs made have the uses of the text that they were made from."""

import random
import re
import shutil
import subprocess
import unicodedata
import zipfile
from collections import Counter

import pytest

import wsdmeta
from document_files import zipped
from standins import ROOT
from wsdmeta.formats.corpus import read_corpus

pytestmark = pytest.mark.slow
PANDOC_FORMATS = {"html": "html", "docx": "docx", "epub": "epub", "tei": "tei", "nxml": "jats"}


def run(program, *arguments):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    done = subprocess.run([program, *arguments], check=True, capture_output=True, timeout=120)
    return done.stdout.decode()


def sentences_of(path):
    """HTML and JATS keep a note's number, so digits are left out."""
    sentences = (row["sentence"] for row in wsdmeta.concordance(path, "charge"))
    return Counter(" ".join(re.findall(r"[^\W\d]+", sentence)) for sentence in sentences)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The tutorial's sentences, as several pages of Markdown with headings, notes and tables."""
    files = sorted((ROOT / "corpora/samples/tutorial/texts").glob("*.txt"))
    lines = [line for file in files for line in file.read_text("utf-8").splitlines()]
    sentences = [line for line in lines if re.fullmatch(r"[A-Z][^.?!\"]*\.", line)]
    draw = random.Random(0)
    blocks = []
    for number in range(40):
        first, note, cell, *others = draw.sample(sentences, 9)
        if number % 8 == 0:
            blocks.append(f"# Charges of the {'ABCDE'[number // 8]} kind")
        if number % 10 == 5:
            blocks.append(f"| Kind | Example |\n|--|------|\n| Cell | {cell} |")
        if number % 3 == 0:
            first = f"{first[:-1]}^[{note}]."
        blocks.append(" ".join([first, *others]).replace("charge ", "*char*ge ", 1))
    path = tmp_path_factory.mktemp("documents") / "a.md"
    path.write_text("\n\n".join(blocks), "utf-8")
    plain = re.sub(r"\^\[(.*?)\](.*)", r"\2\n\1", path.read_text("utf-8"))
    path.with_suffix(".txt").write_text(re.sub(r"[*#]|\| Cell \||\|", "", plain), "utf-8")
    return path


@pytest.fixture(scope="module")
def expected(source):
    sentences = sentences_of(source.with_suffix(".txt"))
    assert sentences.total() > 200
    return sentences


def converted(source, extension):
    path = source.with_suffix(f".{extension}")
    run("pandoc", "-s", "-M", "title=T", "-t", PANDOC_FORMATS[extension], source, "-o", path)
    return path


@pytest.mark.parametrize("extension", PANDOC_FORMATS)
def test_what_pandoc_makes_has_every_use_once_in_its_sentence(source, expected, extension):
    assert sentences_of(converted(source, extension)) == expected


@pytest.fixture(scope="module")
def printed(source):
    """The folder in which LibreOffice has set the text in one, two and three columns."""
    with zipfile.ZipFile(converted(source, "docx")) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    body = re.sub(
        r"<w:sectPr.*</w:body>", "</w:body>", parts["word/document.xml"].decode(), flags=re.S
    )
    paths = [source.with_name(f"{columns}.docx") for columns in (1, 2, 3)]
    for columns, path in enumerate(paths, 1):
        section = f'<w:sectPr><w:cols w:num="{columns}" w:space="360"/></w:sectPr></w:body>'
        grid = f'<w:tblGrid><w:gridCol w:w="900"/><w:gridCol w:w="{8700 // columns - 900}"/>'
        fitted = re.sub("<w:tblGrid>.*?(?=</w:tblGrid>)", grid, body)
        path.write_bytes(
            zipped(parts | {"word/document.xml": fitted.replace("</w:body>", section)})
        )
    folder = source.parent / "printed"
    office = "soffice", f"-env:UserInstallation={(source.parent / 'profile').as_uri()}"
    run(*office, "--convert-to", "pdf", "--outdir", folder, *paths)
    run(*office, "--convert-to", "docx:MS Word 2007 XML", "--outdir", folder, paths[1])
    return folder


@pytest.mark.parametrize("name", ["1.pdf", "2.pdf", "3.pdf", "2.docx"])
def test_what_libreoffice_makes_has_every_use_once_in_its_sentence(printed, expected, name):
    assert sentences_of(printed / name) == expected


def words_of(text):
    return Counter(re.findall(r"[^\W\d_]{4,}", unicodedata.normalize("NFKC", text).lower()))


def words_read_in(path):
    return words_of(" ".join(row.text() for row in read_corpus(path, {}).rows()))


@pytest.mark.parametrize("name", ["tex-two-columns.pdf", "french-overprinted.pdf"])
def test_a_real_pdf_has_the_words_that_pdftotext_finds(shared, name):
    """pdftotext keeps running heads, and the halves of some hyphenated words."""
    path = shared / "data/documents" / name
    ours, theirs = words_read_in(path), words_of(run("pdftotext", path, "-"))
    assert (ours - theirs).total() < 0.015 * theirs.total()
    assert (theirs - ours).total() < 0.05 * theirs.total()


def test_a_real_page_has_the_words_of_the_same_book_in_plain_text(shared):
    page, plain = (shared / "data/documents" / name for name in ("alice.htm", "alice.txt"))
    words = ["bill", "voice", "soup", "twinkle", "tail", "court"]  # some are in verse
    counts = [Counter(row["word"] for row in wsdmeta.concordance(x, words)) for x in (page, plain)]
    counts[0].subtract(bill=1)  # in the page's table of contents
    assert counts[0] == counts[1]
