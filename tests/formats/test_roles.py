"""Which column plays which role."""

import json

import pytest

import wsdmeta
from sheets import cells, save_sheet
from standins import BANK
from tagged_rows import MONEY, RIVER, found
from wsdmeta import WsdmetaError, WsdmetaWarning

DICTIONARY = f"headword,label,meaning,example\nbank,n.,money,{MONEY}\nbank,n.,river,{RIVER}\n"
KWIC = {"left": "Before", "hit": "Key", "right": "After"}


def test_two_columns_that_could_be_the_sense_are_named_with_the_option(cli, write):
    path = write("a.csv", DICTIONARY)
    err = cli("disambiguate", RIVER, "-e", path).err
    assert '"label" or "meaning" could be the sense, and "label" is taken' in err
    assert "--column sense=meaning" in err
    run = cli("disambiguate", RIVER, "-e", path, "--column", "sense=meaning", "--json")
    assert (found([json.loads(run.out)]), run.err) == ([[("bank", "river")]], "")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f"context,example\nbanking,{RIVER}\n"),
        ("a.jsonl", json.dumps({"context": "banking", "example": RIVER})),
    ],
)
def test_two_columns_that_could_be_the_text_are_named(tag, write, name, content):
    path = write(name, content)
    with pytest.warns(WsdmetaWarning, match='(?s)"context" or "example".*`text_column=`'):
        tag(path)
    for choice in ({"columns": {"text": "example"}}, {"text_column": "example"}):
        assert [x["sense"] for x in tag(path, **choice)[0]["senses"]] == ["river"]


def test_a_column_with_the_roles_own_name_leaves_no_doubt(tag, write):
    (row,) = tag(write("a.csv", f"context,Text,lemma,term\nx,{RIVER},a,b\n"))
    assert [x["sense"] for x in row["senses"]] == ["river"]


def test_every_role_of_an_example_can_be_named(wsd, write):
    path = write(
        "a.csv", "Wort,Sinn,Satz,von,bis,Glosse,label\nbank,a,bank or bank,8,12,an edge,n."
    )
    roles = ["word", "sense", "text", "start", "end", "definition"]
    wsd.teach_file(path, columns=dict(zip(roles, cells(path)[0], strict=False)))
    assert wsd.senses == {"bank": ["a"]}
    assert wsd.predict("bank or bank")[1].nearest == "bank or [bank]"


def test_a_named_column_that_is_missing_is_pointed_out(wsd, write):
    with pytest.warns(WsdmetaWarning, match='no column "meanig", so "sense" is the sense'):
        wsd.teach_file(write("a.csv", "sense,text\na,my [bank]"), columns={"sense": "meanig"})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--column", "meaning"], 'has no "="'),
        (["--column", "colour=x"], 'cannot have the role "colour"'),
        (["--column", "sense="], "has no name"),
        (["--column", "sense=a", "--column", "sense=b"], "two columns are named as the sense"),
        (["--column", "text=a", "--text-column", "b"], 'both "a" and "b"'),
    ],
)
def test_a_bad_choice_is_refused(cli, options, message):
    run = cli("check", BANK, *options)
    assert run.code == 2
    assert message in run.err


def test_review_saves_in_the_columns_that_were_named(wsd, write):
    path = write("a.csv", DICTIONARY)
    wsd.teach_file(path, columns={"sense": "meaning"})
    wsd.review(write("in.txt", "A steep bank."), path, columns={"sense": "meaning"}).answer("river")
    assert cells(path)[-1] == ["bank", "", "river", "A steep [bank]."]


def test_the_one_column_between_the_contexts_is_the_hit(tag, write):
    path = write("a.csv", "Source,Left,Key1,Right\nd0,we moored by the muddy,bank,by another bank")
    assert found(tag(path)) == [[("bank", "river")]]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.jsonl"])
def test_any_other_concordance_is_read_by_naming_its_columns(tag, write, tmp_path, name):
    row = {"Before": "we moored by the muddy", "Key": "bank", "After": "by another bank", "n": "7"}
    if name == "a.xlsx":
        path = save_sheet(tmp_path / name, [list(row), list(row.values())])
    else:
        table = f"{','.join(row)}\n{','.join(row.values())}"
        path = write(name, table if name == "a.csv" else json.dumps(row))
    assert found(tag(path, columns=KWIC)) == [[("bank", "river")]]
    (line,) = wsdmeta.concordance(path, "bank", columns=KWIC)
    assert list(line)[-2:] == ["sentence", "n"]
    if name != "a.jsonl":
        with pytest.raises(WsdmetaError, match='"hit": "NAME"'):
            tag(path)


@pytest.mark.parametrize(
    "table",
    [
        f"id,type,body\n1,title,{MONEY}\n2,text,{RIVER}\n3,title,{RIVER}",
        f"type,body\ntext,{RIVER}",
        "id,type,body\na,title,Banks\nb,text,Reeds",
    ],
)
def test_a_row_of_data_is_never_taken_for_the_header(tag, write, tmp_path, table):
    sheet = save_sheet(tmp_path / "a.xlsx", [line.split(",") for line in table.splitlines()])
    for path in (write("a.csv", table), sheet):
        with pytest.raises(WsdmetaError, match='no column is headed "text"'):
            tag(path)


@pytest.mark.parametrize(
    "titles", ["My corpus", "Exported,2024", "A,B\nC,D", "# a, b, c, d\n# e, f, g, h"]
)
def test_titles_above_a_header_are_still_skipped(tag, write, titles):
    with pytest.warns(WsdmetaWarning, match="skipped the lines above"):
        assert found(tag(write("a.csv", f"{titles}\nid,n,text\n1,2,{RIVER}"))) == [
            [("bank", "river")]
        ]


def test_two_columns_that_could_be_the_label_are_named(cli, write):
    path = write("a.csv", "class,category,text\n1,billing,I was billed twice.\n2,post,No parcel.")
    command = "classify", write("in.txt", "No parcel."), "-e", path, "--model", "default"
    assert '"class" or "category" could be the label' in cli(*command).err
    run = cli(*command, "--column", "label=category")
    assert json.loads(run.out)["predicted"] == "post"
    assert "warning" not in run.err


@pytest.mark.parametrize("other", ["CAFÉ", "cafe\u0301", "café."])
def test_names_that_are_nearly_the_same_are_pointed_out(wsd, write, other):
    path = write("a.csv", f"label,text\ncafé,my [bank]\n{other},a [bank]")
    for learner in (wsd, wsdmeta.TextClassifier.load("default")):
        with pytest.warns(WsdmetaWarning, match="line 2 and .*line 3: .* nearly the same name"):
            learner.teach_file(path)
