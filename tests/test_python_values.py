"""What programs pass: DataFrames, Series, NumPy's numbers, and values of the wrong type."""

import json
from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pytest

import wsdmeta
from standins import BANK, CUES

TEXTS = ["We moored by the muddy bank.", "No use here.", "My bank charges high fees."]
SENSES = {"money": ["The bank froze my account."], "river": ["Reeds lined both banks."]}
EXAMPLES = pd.DataFrame({"sense": list(SENSES), "text": [texts[0] for texts in SENSES.values()]})


@pytest.fixture
def frame():
    """With the kinds of column and of missing value that real ones have."""
    columns = {
        "text": TEXTS,
        "year": pd.array([1999, None, 2001], "Int64"),
        "score": [0.5, np.nan, 1.0],
        "day": pd.to_datetime(["2020-01-01", None, "2020-01-03"]),
        7: [np.arange(2), None, []],
    }
    return pd.DataFrame(columns, index=[30, 10, 20])


def test_a_series_or_a_frame_gives_the_answers_of_a_list(bank, frame):
    expected = list(bank.predict_many(TEXTS))
    for texts in (frame, frame.text, frame.text.astype("category"), np.array(TEXTS)):
        assert list(bank.predict_many(texts)) == expected
    renamed = frame.rename(columns={"text": "body"})
    assert list(bank.predict_many(renamed, text_column="body")) == expected


def test_a_row_may_ask_for_one_span_though_its_column_holds_floats(bank):
    rows = [
        {"text": "A bank by a bank.", "word": "bank", "start": 12, "end": 16},
        {"text": "A bank."},
    ]
    found = bank.predict_many(pd.DataFrame(rows))
    assert [[use.start for use in uses] for uses in found] == [[12], [2]]


def test_annotate_keeps_every_column(bank, frame, tmp_path):
    bank.annotate(frame, tmp_path / "out.jsonl")
    first, second, _ = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert first.pop("senses")[0]["sense"] == "river"
    assert list(first.values()) == [TEXTS[0], 1999, 0.5, "2020-01-01 00:00:00", [0, 1]]
    assert list(second.values()) == [TEXTS[1], None, None, None, None, []]


def test_a_concordance_and_statistics_take_a_frame(bank, frame):
    lines = pd.DataFrame(bank.concordance(frame))
    assert lines[["line", "year", "sense"]].values.tolist() == [
        [1, 1999, "river"],
        [3, 2001, "money"],
    ]
    assert [row["hit"] for row in wsdmeta.concordance(frame.text, "bank")] == ["bank", "bank"]
    assert [uses[0].sense for uses in bank.predict_many(lines)] == ["river", "money"]
    assert {share.group for share in bank.stats(frame, by="year").shares} >= {"1999", "2001"}


@pytest.mark.parametrize(
    "teach",
    [
        lambda wsd: wsd.teach_file(EXAMPLES.assign(word="bank")),
        lambda wsd: wsd.teach("bank", EXAMPLES),
        lambda wsd: wsd.teach("bank", EXAMPLES.set_index("sense").text),
        lambda wsd: wsd.teach("bank", EXAMPLES.groupby("sense").text.agg(list)),
        lambda wsd: wsd.teach(
            "bank", {sense: rows.text for sense, rows in EXAMPLES.groupby("sense")}
        ),
    ],
)
def test_examples_may_be_in_a_frame_or_a_series(wsd, teach):
    teach(wsd)
    usual = wsdmeta.Disambiguator.load()
    usual.teach("bank", SENSES)
    assert wsd.predict(TEXTS[0]) == usual.predict(TEXTS[0])


def test_a_gold_frame_is_scored(bank):
    gold = pd.DataFrame({"word": "bank", "sense": "river", "text": TEXTS[::2]})
    assert bank.evaluate(gold).accuracy == 0.5


def test_a_classifier_takes_frames_and_series(tiny_base):
    rows = pd.DataFrame({"text": [f"{cue} {cue}" for cue in CUES], "label": range(len(CUES))})
    for examples in (rows, rows.groupby("label").text.agg(list)):
        classifier = wsdmeta.TextClassifier.load(tiny_base)
        classifier.teach(examples)
        for texts in (rows, rows.text):
            assert [int(x.predicted) for x in classifier.predict_many(texts)] == list(rows.label)
    with pytest.raises(wsdmeta.WsdmetaError, match="no labels"):
        classifier.teach(rows.text)


def test_an_audit_may_be_a_frame(bank):
    rows = pd.DataFrame({"text": [f"The bank lent me {n} pounds." for n in range(20)]})
    shares = bank.stats(rows, audit=rows.assign(word="bank", sense="river")).shares
    assert [(x.sense, x.checked) for x in shares if x.share] == [("river", 20)]


def test_numpy_booleans_are_switches(wsd):
    wsd.teach("US", {"country": "The US imposed tariffs."}, match_case=np.True_)
    assert [use.start for use in wsd.predict("Tell us about the US.")] == [18]


def test_numpy_integers_are_offsets(bank):
    expected = bank.predict_span(TEXTS[2], "bank", (3, 7))
    for span in (np.array([3, 7]), (np.int32(3), np.uint8(7)), [3, 7]):
        found = bank.predict_span(TEXTS[2], "bank", span)
        assert (found, json.loads(json.dumps(found.as_dict()))["start"]) == (expected, 3)


def test_vectors_are_closer_within_a_sense_and_the_same_in_a_batch(wsd):
    texts = [TEXTS[0], "They fished from the grassy bank.", TEXTS[2]]
    uses = [(text, (text.index("bank"), text.index("bank") + 4)) for text in texts]
    vectors = wsd.embed_many(uses)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2]
    assert np.array_equal(wsd.embed(*uses[1]), vectors[1])
    rows = pd.DataFrame([(text, *span) for text, span in uses], columns=["text", "start", "end"])
    assert np.array_equal(wsd.embed_many(rows), vectors)
    assert len(wsd.embed_many([])) == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda wsd: wsd.load(5), "model is of type int: .*\n  Pass a string, a path or None"),
        (lambda wsd: wsd.load(none_below="0.5"), "none_below is of type str"),
        (lambda wsd: wsd.load(threads=1.5), "a whole number or None"),
        (lambda wsd: wsd.load(wordnet=[1]), "a word is of type int"),
        (lambda wsd: wsd.predict(TEXTS), "text is of type list"),
        (lambda wsd: wsd.predict_many(None), "texts is of type NoneType"),
        (lambda wsd: wsd.predict_many(b"bank"), "texts is of type bytes"),
        (lambda wsd: list(wsd.predict_many({"text": TEXTS})), "texts is of type dict"),
        (lambda wsd: list(wsd.predict_many(pd.Series(["a", None]))), "text 2 is of type"),
        (lambda wsd: list(wsd.predict_many(pd.DataFrame({"a": TEXTS}))), 'line 1: .* no "text"'),
        (lambda wsd: wsd.annotate(pd.DataFrame([["a", "b"]], columns=["text"] * 2)), "two columns"),
        (lambda wsd: wsd.annotate(pd.Series(TEXTS), ray="local"), "cannot go through Ray"),
        (lambda wsd: wsd.annotate([{"text": "a"}]), "one of the files is of type dict"),
        (lambda wsd: wsd.annotate(BANK, 5), "output is of type int"),
        (lambda wsd: wsd.predict_span("a bank", "bank", (2.0, 6.0)), "two whole numbers"),
        (lambda wsd: wsd.predict_span("a bank", "bank", (2, 6, 1)), "two whole numbers"),
        (lambda wsd: wsd.predict_span("a bank", None, (2, 6)), "word is of type NoneType"),
        (lambda wsd: wsd.embed("a bank", (2, 60)), "not a span of this text"),
        (lambda wsd: wsd.embed_many(TEXTS), "use 1 is of type str"),
        (
            lambda wsd: wsd.embed_many(pd.DataFrame({"text": TEXTS})),
            "line 1: this row marks no use",
        ),
        (lambda wsd: wsd.teach("bank", ["a bank"]), "examples is of type list"),
        (lambda wsd: wsd.teach_lines([5]), "example 1 is of type int"),
        (lambda wsd: wsd.teach_file(None), "path is of type NoneType"),
        (lambda wsd: wsd.forget(5), "word is of type int"),
        (lambda wsd: wsd.concordance(BANK, [5]), "a word is of type int"),
        (lambda wsd: wsd.concordance(BANK).write(5), "output is of type int"),
        (lambda wsd: wsd.audit(BANK, "unused.csv").answer(None), "sense is of type NoneType"),
        (lambda wsd: wsd.review(pd.Series(TEXTS), "unused.csv").answer(1), "sense is of type int"),
        (lambda wsd: wsd.teach("bank", match_case="maybe"), "Write true or false"),
        (lambda _: wsdmeta.abbreviations(BANK, min_documents="2"), "min_documents is of type str"),
        (lambda _: wsdmeta.wordnet_senses(5), "word is of type int"),
        (lambda _: wsdmeta.score_keys(5, 6), "gold is of type int"),
    ],
)
def test_a_wrong_type_is_named(bank, call, message):
    with pytest.raises(wsdmeta.WsdmetaError, match=message):
        call(bank)


@pytest.mark.parametrize(
    "examples", [["a"], {"a": [5]}, {"a": None}, {None: "a"}, {"a": {"b": "c"}}]
)
def test_a_classifier_names_a_wrong_type(tiny_base, examples):
    with pytest.raises(wsdmeta.WsdmetaError, match="is of type"):
        wsdmeta.TextClassifier.load(tiny_base).teach(examples)


def test_polars_frames_and_series_work_as_those_of_pandas_do(wsd, tmp_path):
    wsd.teach("bank", pl.DataFrame(EXAMPLES.to_dict("list")))
    frame = pl.DataFrame({"text": TEXTS, "day": [date(2020, 1, 1), None, None]})
    expected = list(wsd.predict_many(TEXTS))
    assert [[use.sense for use in uses] for uses in expected] == [["river"], [], ["money"]]
    assert list(wsd.predict_many(frame)) == list(wsd.predict_many(frame["text"])) == expected
    lines = [(line["line"], line["day"], line["sense"]) for line in wsd.concordance(frame)]
    assert lines == [(1, "2020-01-01", "river"), (3, None, "money")]
    assert wsd.annotate(frame, tmp_path / "out.csv").rows == 3
    assert wsd.stats(frame["text"]).uses == 2
