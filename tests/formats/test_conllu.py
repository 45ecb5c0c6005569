"""CoNLL-U, as input and as examples."""

import pytest

from standins import BANK
from tagged_rows import found

CONLLU = """\
# sent_id = 1
# text = The banks didn't cash it.
1	The	the	DET	_	_	2	det	_	_
2	banks	bank	NOUN	_	_	5	nsubj	_	Note=mine
3-4	didn't	_	_	_	_	_	_	_	_
3	did	do	AUX	_	_	5	aux	_	_
4	n't	not	PART	_	_	5	advmod	_	_
5	cash	cash	VERB	_	_	0	root	_	_
5.1	x	x	X	_	_	_	_	_	_
6	it	it	PRON	_	_	5	obj	_	SpaceAfter=No
7	.	.	PUNCT	_	_	5	punct	_	_

1	Muddy	muddy	ADJ	_	_	3	amod	_	_
2	river	river	NOUN	_	_	3	compound	_	_
3	bank	bank	NOUN	_	_	0	root	_	Sense=river%20side

"""


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_conllu_changes_only_in_misc_and_keeps_a_given_sense(tag, wsd, write, ending):
    path = write("in.conllu", CONLLU.replace("\n", ending))
    assert found(tag(path)) == [[("banks", "money")], [("bank", "river")]]
    assert tag(path)[0]["text"] == "The banks didn't cash it."
    output = tag(path, "out.conllu")
    pairs = zip(*(p.read_bytes().decode().splitlines(True) for p in (path, output)), strict=True)
    first, second = (new.removeprefix(old.rstrip()) for old, new in pairs if old != new)
    assert first.startswith("|Sense=money|SenseConfidence=")
    assert second.startswith("|WsdSense=river|")
    assert second.endswith(f"Flag=ok{ending}")
    wsd.forget("bank")
    wsd.teach_file(output)
    assert wsd.senses == {"bank": ["money", "river side"]}


def test_a_bad_line_of_conllu_fails_its_sentence_alone(cli, write):
    broken = CONLLU.replace("5\tcash\tcash", "5 cash cash")
    run = cli("annotate", write("in.conllu", broken), "-e", BANK)
    assert (run.code, run.out.count("Sense=")) == (1, 2)
    assert "in.conllu, line 8: this is not a line of CoNLL-U" in run.err
    assert run.out.startswith(broken[: broken.index("1\tMuddy")])


def test_a_treebanks_texts_are_rebuilt_from_its_words(tag, shared):
    path = shared / "data/formats/en_ewt-ud-dev.first400.conllu"
    stated = [line[9:] for line in path.read_text("utf-8").split("\n") if line[:9] == "# text = "]
    assert [row["text"] for row in tag(path)] == stated
