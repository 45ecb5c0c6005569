"""Whatever text, span and sense we write, we read back the same."""

import csv
import json
import warnings
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import wsdmeta
from standins import BANK
from wsdmeta import WsdmetaError, WsdmetaWarning
from wsdmeta.example import Example
from wsdmeta.formats import catalog
from wsdmeta.formats.corpus import read_corpus
from wsdmeta.formats.examples.editor import NewExample
from wsdmeta.formats.examples.labelled_texts import FOR_LABELLED_TEXTS, read_labelled
from wsdmeta.formats.examples.saving import EditedExamples
from wsdmeta.formats.options import FOR_EXAMPLES, Reading
from wsdmeta.formats.results import AnswerShape, Result
from wsdmeta.formats.writing import plan_output, write_flat_rows
from wsdmeta.lexicon.example_files import read_examples
from wsdmeta.lexicon.resolving import resolve
from wsdmeta.prediction import OUTPUT_FIELDS, Prediction

# Whatever means something to one of the formats, and whatever they count in different ways.
PIECES = [*"=+-@'\"|[]\\,;:#%_{}<> ", " | ", "\\[", "[bank]", "[old]", "%20", "_x0041_", "1.10"]
PIECES += ["old", "é", "e\u0301", "🏦", "银", "\u00a0", "\u2028", "\t", "\n", "\r\n", "text"]
strings = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)
senses = strings.map(str.strip).filter(bool)


@dataclass(frozen=True)
class Tagged:
    text: str
    uses: tuple[tuple[tuple[int, int], str], ...]

    @classmethod
    def of(cls, start, parts):
        text = f"{start} " if start else ""
        uses = []
        for sense, after in parts:
            uses.append(((len(text), len(text) + len("banks")), sense))
            text += f"banks {after} "
        return cls(text[:-1], tuple(uses))


tagged = st.builds(Tagged.of, strings, st.lists(st.tuples(senses, strings), min_size=1, max_size=2))
corpora = st.lists(tagged, min_size=1, max_size=3)
HARD = [
    Tagged.of("- 🏦", [("=money", "[old]")]),
    Tagged.of("'@bob", [("money | finance", "\\"), ("-ive \\|", "[bank]")]),
    Tagged.of("\t", [("a | b", '"')]),
    Tagged.of("", [("a b", ""), ("a_b", "")]),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("round-trip")


def emptied(folder):
    for path in folder.iterdir():
        path.unlink()
    return folder


def uses_of(rows):
    return [
        (row.text[:a], row.text[a:b], row.text[b:], s) for row in rows for (a, b), s in row.uses
    ]


def uses_in(path):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*the model's own answers", WsdmetaWarning)
        examples = resolve(read_examples(read_corpus(path, {}, FOR_EXAMPLES)), "en", {}).examples
    assert {x.word for x in examples} == {"bank"}
    return uses_of(Tagged(x.example.text, ((x.span, x.sense),)) for x in examples)


def respaced(uses):
    return [(left.split(), hit, right.split(), sense) for left, hit, right, sense in uses]


def annotate(source, rows, output, kind=None):
    """Write the rows' senses as `annotate` writes the model's."""
    corpus = read_corpus(source, {})
    with corpus.open() as opened:
        results = [
            Result(row, row.text(), [answer(*use) for use in wanted.uses])
            for row, wanted in zip(opened.document.rows, rows, strict=True)
        ]
        shape = AnswerShape(OUTPUT_FIELDS, per_occurrence=True)
        plan_output(corpus, opened, output, kind, shape).write(results)
    return output


def answer(span, sense):
    return Prediction("bank", *span, sense, None, 1.0, 1.0, "ok", "")


def as_jsonl(folder, rows):
    path = emptied(folder) / "in.jsonl"
    path.write_text("".join(json.dumps({"text": row.text}) + "\n" for row in rows))
    return path


OUTPUTS = {
    "jsonl": "out.jsonl",
    "json": "out.json",
    "csv": "out.csv",
    "tsv": "out.tsv",
    "xlsx": "out.xlsx",
    "doccano": "out.jsonl",
    "doccano-relations": "out.jsonl",
    "prodigy": "out.jsonl",
    "labelstudio": "out.json",
}


def test_every_format_that_is_written_has_a_round_trip_here():
    tested = {*OUTPUTS, "brat", "conllu", "parquet", "text"}
    assert {format.name for format in catalog.OUTPUTS} - tested == {"key"}  # it has no texts


@pytest.mark.parametrize("kind", OUTPUTS)
@settings(max_examples=25)
@given(corpora)
@example(HARD)
def test_tagged_rows_teach_what_they_were_tagged_with(folder, kind, rows):
    output = annotate(as_jsonl(folder, rows), rows, folder / OUTPUTS[kind], kind)
    if kind == "labelstudio":  # as when a person accepts the predictions
        output.write_bytes(output.read_bytes().replace(b'"predictions"', b'"annotations"'))
    assert uses_in(output) == uses_of(rows)


@settings(max_examples=25)
@given(corpora)
@example(HARD)
def test_a_table_whose_own_cells_go_back_unchanged_keeps_its_spans(folder, rows):
    source = emptied(folder) / "in.csv"
    with source.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["word", "start", "text"], *(["x", "0", x.text] for x in rows)])
    taught = uses_in(annotate(source, rows, folder / "out.csv"))
    assert [use[1:] for use in taught] == [use[1:] for use in uses_of(rows)]


@settings(max_examples=25)
@given(corpora)
@example(HARD)
def test_parquet(folder, rows):
    pyarrow = pytest.importorskip("pyarrow")
    parquet = pytest.importorskip("pyarrow.parquet")
    source = emptied(folder) / "in.parquet"
    parquet.write_table(pyarrow.table({"text": [row.text for row in rows]}), source)
    assert uses_in(annotate(source, rows, folder / "out.parquet")) == uses_of(rows)


@settings(max_examples=25)
@given(tagged)
@example(HARD[1])
@example(HARD[3])
def test_brat(folder, row):
    output = annotate(as_jsonl(folder, [row]), [row], folder / "out.ann")
    assert uses_in(output) == uses_of([replace(row, text=f"{row.text}\n")])


@settings(max_examples=25)
@given(senses)
@example("bank%1:17:01::")
def test_conllu(folder, sense):
    source = emptied(folder) / "in.conllu"
    source.write_text("1\tbanks\tbank\tNOUN\t_\t_\t0\troot\t_\t_\n\n")
    rows = [Tagged("banks", (((0, 5), sense),))]
    assert uses_in(annotate(source, rows, folder / "out.conllu")) == uses_of(rows)


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.tsv", "a.xlsx", "a.jsonl"])
@settings(max_examples=25)
@given(corpora)
@example(HARD)
def test_saved_examples(folder, name, rows):
    path = emptied(folder) / name
    answers = [
        NewExample("bank", Example(x.text, span, sense)) for x in rows for span, sense in x.uses
    ]
    if name != "a.txt":
        EditedExamples(path, Reading()).save(answers)
        assert uses_in(path) == uses_of(rows)
        return
    with suppress(WsdmetaError):  # a sense that a line cannot hold is refused
        EditedExamples(path, Reading()).save(answers)
    assert path.exists() or any(set(x.example.label) & set("#:\r\n") for x in answers)
    if path.exists():
        assert respaced(uses_in(path)) == respaced(uses_of(rows))


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.xlsx", "a.jsonl", "a.json"])
@settings(max_examples=15)
@given(corpora)
@example(HARD)
@example([Tagged.of("\n", [("=", "\t")])])  # each line of this cell has one tab, as a row has
def test_concordances_and_mistakes(folder, name, rows):
    def written(lines):
        write_flat_rows(lines, list(lines[0]), emptied(folder) / name, None)
        return folder / name

    place = {"file": "f", "line": 1, "word": "bank"}
    lines = [
        place | {"left": a, "hit": hit, "right": b, "sentence": a + hit + b, "sense": sense}
        for a, hit, b, sense in uses_of(rows)
    ]
    assert respaced(uses_in(written(lines))) == respaced(uses_of(rows))
    lines = [
        {"word": "bank", "sense": sense, "text": row.text, "start": start, "end": end}
        for row in rows
        for (start, end), sense in row.uses
    ]
    assert uses_in(written(lines)) == uses_of(rows)
    lines = [{"label": line["sense"], "text": line["text"]} for line in lines]
    labelled = [x for x, _ in read_labelled(read_corpus(written(lines), {}, FOR_LABELLED_TEXTS))]
    assert [{"label": x.label, "text": x.text} for x in labelled] == lines


def test_a_guarded_table_that_is_tagged_again_asks_for_the_same_spans(tag, write):
    first = tag(write("in.jsonl", '{"text": "- The bank froze my account."}'), "out.csv")
    (row,) = tag(first)
    assert [row["text"][x["start"] : x["end"]] for x in row["senses"]] == ["bank"]


def test_a_file_still_loads_after_review_has_saved_a_text_with_brackets(bank, write):
    mine = write("mine.txt", Path(BANK).read_bytes())
    bank.review(write("in.txt", "The [old] bank was shut.\n"), mine).answer("money")
    assert mine.read_text().endswith("money: The \\[old\\] [bank] was shut.\n")
    again = wsdmeta.Disambiguator.load()
    again.teach_file(mine)
    assert again.predict("The [old] bank was shut.")[0].nearest == "The [old] [bank] was shut."


def test_the_models_answers_in_json_do_not_teach_beside_a_users_own(tag, wsd, write):
    rows = [{"text": "My [bank] lends.", "sense": "money"}, {"text": "A muddy bank."}]
    output = tag(write("in.json", json.dumps(rows)), "out.json")
    wsd.forget("bank")
    with pytest.warns(WsdmetaWarning, match="this row has no sense"):
        wsd.teach_file(output)
    assert wsd.senses == {"bank": ["money"]}
