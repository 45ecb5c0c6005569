"""Labelled spans, as brat, doccano, Prodigy and Label Studio keep them."""

import json
import re

import pytest

from sheets import as_csv
from standins import BANK
from tagged_rows import MONEY, RIVER
from wsdmeta import WsdmetaError, WsdmetaWarning
from wsdmeta.formats.corpus import read_corpus
from wsdmeta.formats.options import FOR_EXAMPLES
from wsdmeta.lexicon.example_files import read_examples
from wsdmeta.lexicon.resolving import resolve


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


def taught_by(path, **columns):
    examples = read_examples(read_corpus(path, {"columns": columns}, FOR_EXAMPLES))
    return [(x.example.target, x.sense) for x in resolve(examples, "en", {}).examples]


def region(start, end, label="river"):
    return {"start": start, "end": end, "text": "bank", "labels": [label]}


@pytest.mark.parametrize(
    "row",
    [
        {"text": "🎣🎣 off the bank all day", "label": [[13, 17, "river"]]},
        {"text": "🎣🎣 off the bank all day", "label": [[11, 15, "river"]]},
        {"text": "🎣 bank", "entities": [{"start_offset": 3, "end_offset": 7, "label": "river"}]},
        {"text": "a\r\nb\r\nthe bank", "label": [[8, 12, "river"]]},
        {"text": "the bank", "label": [[4, 8, " river "]]},
        {"text": "down by the muddy bank", "sense": "river", "start": "1.8E+01", "end": "22,0"},
        {"text": "the bank", "any tag": [region(4, 8)]},
        {"data": {"text": "a\r\n🎣 bank"}, "annotations": [{"result": [{"value": region(5, 9)}]}]},
        {"text": "a bank", "word": "bank", "accept": ["river"], "answer": "accept"},
        {"text": "a bank", "spans": [{"start": 2, "end": 6}], "label": "river", "answer": "accept"},
    ],
)
def test_each_tools_way_to_mark_a_use_gives_the_whole_word(write, row):
    assert taught_by(write("a.jsonl", json.dumps(row))) == [("bank", "river")]


def test_label_studios_csv_has_its_spans_in_a_cell(write):
    rows = [["text", "label", "topic"], ["the bank", [region(4, 8)], [region(4, 8, "nature")]]]
    rows[1][1:] = map(json.dumps, rows[1][1:])
    assert taught_by(write("a.csv", as_csv(rows)), sense="label") == [("bank", "river")]


@pytest.mark.parametrize("answer", ["reject", "ignore"])
def test_a_task_that_was_turned_down_teaches_no_sense(write, answer):
    task = {"text": "my bank", "word": "bank", "label": "money", "answer": "accept"}
    path = write("a.json", json.dumps([task, task | {"label": "river", "answer": answer}]))
    assert taught_by(path) == [("bank", "money")]


@pytest.mark.parametrize(
    "row",
    [
        {"text": "the bank", "label": [[5, 8, "a"]]},
        {"text": "the bank", "sense": "a", "start": 5, "end": 8},
        {"text": "the b[ank]", "sense": "a"},
    ],
)
def test_a_span_that_cuts_a_word_is_pointed_out(write, row):
    with pytest.warns(WsdmetaWarning, match=r'line 1: .* a part of a word: "the b\[ank\]"'):
        taught_by(write("a.jsonl", json.dumps(row)))


@pytest.mark.parametrize(
    "text", ["去[银行]取钱", "[은행]에", "the [bank]'s", "[did]n't", "_[bank]_"]
)
def test_a_word_need_not_end_at_a_space(write, text):
    assert len(taught_by(write("a.txt", f"a: {text}"))) == 1


def test_doccano_gets_offsets_as_a_browser_counts_and_the_same_fields_in_every_row(tag, write):
    source = write("in.jsonl", json.dumps({"text": f"🏦 {RIVER}"}) + '\n{"id": 2}')
    with pytest.warns(WsdmetaWarning, match="line 2: this row has no"):
        good, failed = tag(source, output_format="doccano")
    ((start, end, _),) = good["label"]
    assert good["text"].encode("utf-16-le")[2 * start : 2 * end].decode("utf-16-le") == "bank"
    assert failed["error"]
    assert good.keys() == failed.keys()
    task, _ = tag(source, output_format="doccano-relations", on_error=repr)
    entity = {"id": 1, "label": "river", "start_offset": start, "end_offset": end}
    assert (task["entities"], task["relations"]) == ([entity], [])


@pytest.mark.parametrize("offsets", ["4 8", "5 9"])
def test_brat_may_have_counted_a_byte_order_mark(tag, write, offsets):
    write("d.txt", "The bank was shut, so we sat on the bank of the river.", "utf-8-sig")
    source = write("d.ann", f"T1\tmoney {offsets}\tbank\n")
    assert taught_by(source) == [("bank", "money")]
    output = tag(source, "out.ann")
    as_brat_reads = output.with_suffix(".txt").read_text("utf-8")
    spans = re.findall(r"^T.* (\d+) (\d+)\t", output.read_text(), re.MULTILINE)
    assert [as_brat_reads[int(start) : int(end)] for start, end in spans] == ["bank", "bank"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"body": "a bank", "label": [[2, 6, "river"]]}, "labelled spans, but no text"),
        ({"text": "a bank", "label": [[2, 6, None]]}, "a span has no label"),
        ({"text": "a bank", "sense": "a", "start": 2.5, "end": 6}, 'start is "2.5"'),
    ],
)
def test_a_span_that_lacks_a_part_says_which(write, row, message):
    with pytest.raises(WsdmetaError, match=f"line 1: .*{message}"):
        taught_by(write("a.jsonl", json.dumps(row)))


def test_spaces_at_the_end_of_a_line_of_conllu_are_not_in_its_sense(write):
    path = write("a.conllu", "1\tbank\tbank\tNOUN\t_\t_\t0\troot\t_\tSense=river  \n")
    assert taught_by(path) == [("bank", "river")]


def test_prodigy_gets_a_task_only_where_there_is_a_use(tag, write):
    texts = [{"text": "A muddy bank."}, {"text": "No use."}, {"text": "Mine.", "spans": []}]
    source = write("a.jsonl", "\n".join(map(json.dumps, texts)))
    assert [task["text"] for task in tag(source, output_format="prodigy")] == [
        "A muddy bank.",
        "Mine.",
    ]


def test_label_studio_gets_its_projects_tag_names_and_no_bare_ids(tag, write):
    value = {"start": 2, "end": 6, "text": "bank", "labels": ["money"]}
    region = {"from_name": "sense", "to_name": "body", "type": "labels", "value": value}
    tasks = [
        {"data": {"text": "A muddy bank."}, "annotations": [], "predictions": [7]},
        {"data": {"text": "A bank."}, "annotations": [{"result": [region]}], "predictions": [8]},
    ]
    output = tag(write("a.json", json.dumps(tasks)), "out.json", output_format="labelstudio")
    (prediction,) = json.loads(output.read_text())[0]["predictions"]
    (ours,) = prediction["result"]
    assert (ours["from_name"], ours["to_name"], ours["id"]) == ("sense", "body", "wsd-8-12")
