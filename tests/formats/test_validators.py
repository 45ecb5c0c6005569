"""Our output, judged by the other tools' own validators."""

import json
import subprocess
import sys

import pytest

from tagged_rows import MONEY, RIVER

SENTENCE = """\
# sent_id = 1
# text = Savings banks lend.
1	Savings	saving	NOUN	_	_	2	compound	_	_
2	banks	bank	NOUN	_	_	3	nsubj	_	_
3	lend	lend	VERB	_	_	0	root	_	SpaceAfter=No
4	.	.	PUNCT	_	_	3	punct	_	_

"""
INTERFACE = """
<View>
  <Labels name="label" toName="text"><Label value="money"/><Label value="river"/></Labels>
  <Text name="text" value="$text"/>
</View>
"""


def test_universal_dependencies_accepts_our_conllu(wsd, write, tmp_path):
    pytest.importorskip("udtools")

    def validate(path):
        program = "import sys, udtools.cli; sys.exit(udtools.cli.main())"
        command = [sys.executable, "-c", program, "--lang", "en", "--level", "2", path]
        return subprocess.run(command, capture_output=True, text=True)

    wsd.teach("savings bank", {"a | b=c\t100%\u00a0d": "My savings bank lends."})
    wsd.teach("lend", {"give for a time": "They lend books."})
    output = tmp_path / "out.conllu"
    wsd.annotate(write("in.conllu", SENTENCE), output)
    assert output.read_text("utf-8").count("Sense=") == 2
    verdict = validate(output)
    assert verdict.returncode == 0, verdict.stderr
    assert validate(write("bad.conllu", SENTENCE.replace("SpaceAfter=No", "_"))).returncode != 0


def test_label_studio_accepts_our_tasks_and_predictions(tag, write):
    interface = pytest.importorskip("label_studio_sdk.label_interface").LabelInterface(INTERFACE)
    source = write("in.txt", f"🏦 {MONEY}\nnothing\n{RIVER}\n")
    tasks = json.loads(tag(source, "out.json", output_format="labelstudio").read_text("utf-8"))
    for task in tasks:
        assert interface.validate_task({"data": task["data"]})
        assert interface.validate_prediction(task["predictions"][0], return_errors=True) == []
    (prediction,) = tasks[0]["predictions"]
    prediction["result"][0]["value"]["labels"] = ["unknown"]
    assert not interface.validate_prediction(prediction)
