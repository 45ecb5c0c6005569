"""From bytes to text."""

import gzip
import io
import json
import shutil
import subprocess
import sys

import pytest

from standins import BANK
from wsdmeta import WsdmetaError, WsdmetaWarning
from wsdmeta.formats.streams.encoding import BLOCK_BYTES
from wsdmeta.formats.streams.opening import open_text
from wsdmeta.formats.streams.pipe import Pipe

ITALIAN = (
    "La città è più bella di così, perché la banca è lì. Però non può andare più in là. "
    "Sarà già chiusa, né aprirà lunedì. Chissà perché è così."
)
ASCII_LINE = "We moored by the muddy bank.\n"
TEXT = f"{ASCII_LINE}The café’s bank.\n"


def text_of(path, encoding=None):
    with open_text(str(path), encoding) as source:
        return source.whole()


def bad_lines(path):
    with open_text(str(path), None) as source:
        return [number for number, line in source.lines() if source.fault(line)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize(
    "text", ["", ASCII_LINE, TEXT, "é", "Старый 🏦", f"{ASCII_LINE}a\0b", "\x1b[0m café\x07"]
)
def test_utf8_is_read_with_no_notice(write, text, encoding):
    assert text_of(write("a.txt", text, encoding)) == text


@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["plain", "gzip"])
@pytest.mark.parametrize(
    "encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be", "cp1252"]
)
def test_any_other_encoding_is_named_in_a_notice(write, encoding, pack):
    path = write("a.txt", pack(TEXT.encode(encoding)))
    with pytest.warns(WsdmetaWarning, match=f"a.txt: not UTF-8, so read as {encoding}. `encoding="):
        assert text_of(path) == TEXT


@pytest.mark.parametrize("text", ["Voilà", "città è più", "café’s", "INFLUENÇÂT", "“£5”", ITALIAN])
def test_a_few_western_letters_are_not_taken_for_another_script(write, text):
    with pytest.warns(WsdmetaWarning, match="cp1252"):
        assert text_of(write("a.txt", text, "cp1252")) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Старый замок стоит на холме.", "cp1251"),
        ("Старый замок стоит на холме.", "koi8-r"),
        ("Ten bank ma dużą ilość pieniędzy, a zamek stoi nad rzeką. Żółw śpi.", "cp1250"),
        ("我们把船停在河岸边，然后去银行取钱。", "gbk"),
        ("川の土手に座って、銀行の話をしました。", "shift_jis"),
        ("川の土手に座って、銀行の話をしました。", "iso2022_jp"),
        ("이 은행은 강 근처에 있습니다. 나는 매일 거기에 갑니다.", "euc-kr"),
    ],
)
def test_the_code_pages_of_other_scripts_are_recognised(write, text, encoding):
    with pytest.warns(WsdmetaWarning, match="not UTF-8"):
        assert text_of(write("a.txt", text, encoding)) == text


@pytest.mark.parametrize("text", ["", "上", TEXT, TEXT * 500], ids=len)
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_is_enough_to_go_by(write, encoding, text):
    with pytest.warns(WsdmetaWarning, match="not UTF-8"):
        assert text_of(write("a.txt", f"\ufeff{text}", encoding)) == text


def test_a_named_encoding_is_used_with_no_notice(write):
    assert text_of(write("a.txt", "Старый bank", "cp1251"), "Windows-1251") == "Старый bank"


@pytest.mark.parametrize("name", ["utf-9", "base64"])
def test_a_name_that_is_no_encoding_of_text_is_refused(write, name):
    with pytest.raises(WsdmetaError, match=f'there is no encoding "{name}"'):
        text_of(write("a.txt", TEXT), name)


def test_the_first_byte_beyond_ascii_may_come_very_late(write):
    text = ASCII_LINE * 200_000 + TEXT
    assert text_of(write("a.txt", text)).endswith(TEXT)
    with pytest.warns(WsdmetaWarning, match="cp1252"):
        assert text_of(write("b.txt", text, "cp1252")).endswith(TEXT)


@pytest.mark.parametrize("shift", range(4))
def test_a_character_may_lie_across_the_end_of_a_block_or_of_the_sample(write, shift):
    text = "x" * (BLOCK_BYTES - shift) + "🏦" * BLOCK_BYTES
    assert text_of(write("a.txt", text)) == text


@pytest.mark.parametrize("bad", [b"\xff bank", b"na\xefve caf\xe9", b"caf\xc3\xa9 \xe2\x80"])
def test_a_damaged_line_further_on_in_utf8_spoils_only_itself(write, bad):
    good = TEXT.encode() * 100
    assert bad_lines(write("a.txt", good + bad + b"\n" + good)) == [201]


def test_with_utf8_named_a_row_with_bad_bytes_is_reported_by_line_and_carried_over(cli, write):
    path = write("a.jsonl", '{"text": "The café’s bank."}\n{"text": "é'.encode() + b'\xff"}')
    assert "--encoding overrides that" in cli("annotate", path, "-e", BANK).err
    run = cli("annotate", path, "-e", BANK, "--encoding", "utf-8")
    assert run.code == 1
    assert ["error" in json.loads(line) for line in run.out.splitlines()] == [False, True]
    assert "a.jsonl, line 2: this row has bytes that are not utf-8" in run.err


def test_a_table_in_utf16_teaches_with_a_notice(wsd, write):
    path = write("a.csv", "word,sense,text\nbank,café,my bank\nbank,side,a muddy bank\n", "utf-16")
    with pytest.warns(WsdmetaWarning, match="read as utf-16"):
        wsd.teach_file(path)
    assert wsd.senses == {"bank": ["café", "side"]}


def test_a_file_that_is_not_text_is_refused(write, tmp_path):
    archive = shutil.make_archive(tmp_path / "a", "zip", BANK.parent)
    pdf = write("a.txt", b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n1 0 obj\n")
    for path in (archive, pdf):
        with pytest.raises(WsdmetaError, match="this is not a text file"):
            text_of(path)


def test_ascii_does_not_wait_for_the_detector(write):
    program = (
        "import sys; from wsdmeta.formats.streams.text import TextFile; "
        "TextFile(open(sys.argv[1], 'rb'), '', None); print('chardet' in sys.modules)"
    )

    def imports_it(text):
        command = [sys.executable, "-c", program, write("a.txt", text)]
        return subprocess.check_output(command, text=True).strip()

    assert [imports_it(ASCII_LINE), imports_it(TEXT)] == ["False", "True"]


@pytest.mark.parametrize("named", ["cp1251", "mac-roman", "gbk", "utf-16", "utf-32-le"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("text", [ASCII_LINE, TEXT, ASCII_LINE * 1000 + "замок"], ids=len)
def test_a_named_encoding_never_garbles_utf8(write, text, encoding, named):
    assert text_of(write("a.txt", text, encoding), named) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Voilà", "cp1252"),
        ("Ні\n" + ASCII_LINE * 1000 + "замок", "cp1251"),  # its first two bytes are UTF-8 too
        ("замок\n", "utf-16-le"),
        ("銀行", "iso2022_jp"),
    ],
    ids=lambda value: value[:9],
)
def test_a_file_that_only_resembles_utf8_is_read_as_named(write, text, encoding):
    assert text_of(write("a.txt", text, encoding), encoding) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251"])
@pytest.mark.parametrize("cut", [0, 1, 2, 5])
def test_a_pipe_that_starts_in_ascii_may_turn_out_to_be_either(encoding, cut):
    later = "замок\n".encode(encoding)
    pipe = Pipe(io.BytesIO(later[cut:]), ASCII_LINE.encode() + later[:cut], "-", "cp1251")
    assert pipe.whole() == f"{ASCII_LINE}замок\n"


def test_one_option_serves_a_corpus_in_a_code_page_and_examples_in_utf8(cli, write):
    corpus = write("a.csv", "text\nКороль построил замок.", "cp1251")
    examples = write("a.txt", "дворец: На горе стоит [замок].")
    run = cli("annotate", corpus, "-e", examples, "--encoding", "cp1251", "--language", "none")
    assert "замок,16,21,дворец" in run.out
