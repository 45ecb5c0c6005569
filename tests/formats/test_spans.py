"""Labelled spans, as brat, doccano, Prodigy and Label Studio keep them."""

import json

import pytest

from standins import BANK
from tagged_rows import MONEY, RIVER


@pytest.mark.parametrize(
    ("kind", "name"),
    [("doccano", "o.ndjson"), ("prodigy", "o.ndjson"), ("labelstudio", "o.json"), (None, "o.ann")],
)
def test_spans_written_for_a_tool_teach_the_same_senses_back(tag, bank, write, kind, name):
    output = tag(write("in.txt", f"🏦 {MONEY}\nnothing\n{RIVER}\n"), name, output_format=kind)
    if kind == "labelstudio":  # as when a person accepts the predictions
        output.write_text(output.read_text("utf-8").replace("predictions", "annotations"), "utf-8")
    bank.forget("bank")
    bank.teach_file(output)
    assert bank.senses == {"bank": ["money", "river"]}
    again = tag(output, f"again{output.suffix}", output_format=kind)
    bank.forget("bank")
    bank.teach_file(again)
    assert bank.check()[0].examples == {"money": 1, "river": 1}


@pytest.mark.parametrize(
    ("name", "word", "senses"),
    [
        ("doccano_sequence_labeling.jsonl", "obama", {"PERSON"}),
        ("labelstudio_ner_annotation.json", "february 22", {"Date"}),
        ("prodigy_emerson_choice.jsonl", "emerson", {"Q312545", "Q48226", "Q215952"}),
        ("brat", "discworld", {"GPE"}),
    ],
)
def test_the_tools_own_files_teach(wsd, shared, name, word, senses):
    wsd.teach_file(shared / "data/formats" / name)
    assert {w.lower(): {*s} for w, s in wsd.senses.items()}[word] >= senses


def test_spans_that_were_rejected_or_do_not_match_never_teach(cli, wsd, write):
    span = {"start": 6, "end": 10, "text": "bank", "label": "money"}  # as a browser counts
    rows = [{"text": "🏦 My bank", "spans": [span], "answer": a} for a in ("accept", "reject")]
    rows[1]["spans"] = [span | {"label": "wrong"}]
    wsd.teach_file(write("p.json", json.dumps(rows)))
    assert wsd.senses == {"bank": ["money"]}
    write("d.txt", "A changed bank")
    run = cli("check", write("d.ann", "#1\tNote T1\tx\nT1\tmoney 2 6\tbank\n"))
    assert 'd.ann, line 2: the text has "chan" at 2 6, not "bank"' in run.err


@pytest.mark.parametrize("labels", [[], ["news"], [{"id": 1}]])
def test_a_list_of_the_users_own_does_not_hide_the_rows_sense(wsd, write, labels):
    wsd.teach_file(write("a.jsonl", json.dumps({"sense": "a", "text": "[bank]", "labels": labels})))
    assert wsd.senses == {"bank": ["a"]}


def test_brat_output_never_replaces_the_text_it_came_from(cli, write):
    source = write("doc.txt", RIVER)
    assert (
        "replace an input"
        in cli("annotate", source, "-e", BANK, "-o", source.with_suffix(".ann")).err
    )


def test_several_brat_documents_cannot_become_one(cli, write, tmp_path):
    for name in "ab":
        write(f"{name}.txt", RIVER)
    documents = [write(f"{name}.ann", "") for name in "ab"]
    run = cli("annotate", *documents, "-e", BANK, "-o", tmp_path / "both.ann")
    assert run.code == 2
    assert "several brat documents cannot become one" in run.err
