"""The files of GLUE and of LEOPARD."""

from collections import Counter

import pytest

import wsdmeta
from toy_tasks import write_leopard
from wsdmeta.datasets.glue import COLUMNS, read_glue
from wsdmeta.datasets.leopard import Unavailable, read_part
from wsdmeta.example import Example


def test_glue_is_read_by_its_column_names_as_in_the_official_files(tmp_path):
    header = "index\tsentence1_parse\tsentence1\tsentence2\tlabel1\tgold_label"
    rows = ['0\t(S)\t"Open quote\tB\tneutral\tentailment', "1\t(S)\tC\tD\tneutral\t-", "2\tcut"]
    (tmp_path / "glue/SNLI").mkdir(parents=True)
    (tmp_path / "glue/SNLI/train.tsv").write_text("\ufeff" + "\r\n".join([header, *rows]), "utf-8")
    with pytest.warns(wsdmeta.WsdmetaWarning, match="train.tsv, line 4: skipped 1 rows"):
        assert read_glue("SNLI", tmp_path).examples == [
            Example('"Open quote', None, "entailment", "B")
        ]


def test_an_snli_row_with_more_annotators_than_headings_has_its_label_last(tmp_path):
    header = "index\tsentence1\tsentence2\tlabel1\tgold_label"
    row = "0\tA\tB\tneutral\tneutral\tentailment\tentailment\tentailment\tentailment"
    (tmp_path / "glue/SNLI").mkdir(parents=True)
    (tmp_path / "glue/SNLI/train.tsv").write_text(f"{header}\n{row}\n")
    assert read_glue("SNLI", tmp_path).examples == [Example("A", None, "entailment", "B")]


def test_only_the_sentiment_tasks_have_their_labels_swapped(tmp_path):
    write_leopard(tmp_path)
    for task, first_label in (("sentiment_books", "negative"), ("scitail", "entails")):
        assert read_part(tmp_path, task, "eval")[0].label == first_label


@pytest.mark.parametrize(
    ("task", "part", "fault"), [("emotion", "eval", "missing"), ("disaster", "train_0_16", "empty")]
)
def test_the_gaps_in_the_published_files_are_named(shared, task, part, fault):
    with pytest.raises(Unavailable, match=f"{task}_{part}.json: this file is {fault}"):
        read_part(shared / "data", task, part)


def test_the_public_tasks_are_read_whole_and_praise_is_positive(shared):
    sizes = {name: len(read_glue(name, shared / "data").examples) for name in COLUMNS}
    assert [sizes[name] for name in ("CoLA", "SST-2", "MRPC", "RTE")] == [8551, 67349, 3668, 2490]
    reviews = read_part(shared / "data", "sentiment_kitchen", "eval")
    praise = Counter(x.label for x in reviews if "highly recommend" in x.text)
    assert praise["positive"] > 3 * praise["negative"]
