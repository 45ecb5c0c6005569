"""Programs written against a release keep working. The interface may grow, but never shrink.

A file in released/ holds what `surface.py` saw in one release, and never changes.
"""

import json
import subprocess
import sys
from importlib.metadata import entry_points

import pytest

import surface
import wsdmeta
from standins import ROOT

RELEASES = sorted((ROOT / "tests/released").glob("*.json"))
# What docs/python.md promised of each result in release 0.1.0.
RESULT_FIELDS = {
    "Prediction": "word start end sense runner_up confidence fit flag nearest synset definition "
    "as_dict",
    "Summary": "rows failed resumed senses flags",
    "Group": "word name size lines",
    "Review": "question answer skip undo labelled",
    "Question": "text place prediction senses",
    "WordCheck": "word examples tested accuracy problems",
    "Problem": "kind senses place message",
    "Evaluation": "f1 accuracy ece false_none tasks uses untaught senses",
    "SenseScore": "word sense uses precision recall f1 answers",
    "Label": "predicted runner_up confidence",
    "Classified": "rows failed labels",
    "Fetched": "name path licence downloaded files verified",
    "EpisodeCounts": "sentences tags lemmas ambiguous words episodes",
    "History": "recipe step seconds validations format_version episodes_a_second best",
    "Validation": "step f1",
    "Exported": "bytes agreement least calibrated",
    "Reproduction": "table notes cells",
    "CellOutcome": "encoder method support_size seed state f1 seconds error",
    "TaskOutcome": "task method k sample state accuracy error",
    "WordNetSense": "word sense synset pos definition synonyms count examples",
    "KeyScore": "part instances answered precision recall f1",
}


@pytest.fixture(params=RELEASES, ids=lambda path: path.stem)
def released(request):
    return json.loads(request.param.read_text())


def test_every_released_command_takes_the_same_arguments_and_flags(released):
    commands = surface.commands()
    for name, command in released["commands"].items():
        assert commands[name]["arguments"] == command["arguments"], name
        for flag, usage in command["flags"].items():
            repeatable = usage.replace("takes one", "takes many")  # one is still taken
            assert commands[name]["flags"].get(flag) in (usage, repeatable), (name, flag)
        for flag in commands[name]["flags"].keys() - command["flags"].keys():
            assert not commands[name]["flags"][flag].endswith("required"), (name, flag)


def test_every_released_function_can_be_called_as_before(released):
    signatures = surface.signatures()
    for name, before in released["signatures"].items():
        positional = [parameter for parameter in before if not parameter.startswith("*")]
        assert signatures[name][: len(positional)] == positional, name
        assert set(signatures[name]) >= set(before), name
        assert all("=" in added for added in set(signatures[name]) - set(before)), name


def test_every_released_name_is_still_exported(released):
    assert set(wsdmeta.__all__) >= set(released["names"])
    assert all(hasattr(wsdmeta, name) for name in wsdmeta.__all__)


@pytest.mark.parametrize("name", RESULT_FIELDS)
def test_every_result_type_is_exported_with_its_released_fields(name):
    result_type = getattr(wsdmeta, name)
    members = {*dir(result_type), *getattr(result_type, "__dataclass_fields__", ())}
    assert members >= set(RESULT_FIELDS[name].split())


def test_an_error_has_its_released_fields():
    error = wsdmeta.WsdmetaError("what is wrong", "what to do", "a.csv")
    assert (error.cause, error.remedy, error.place) == ("what is wrong", "what to do", "a.csv")


def test_importing_every_name_needs_no_extra():
    extras = {"torch", "transformers", "spacy", "nltk", "ray", "pyarrow"}
    program = "from wsdmeta import *; import sys; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert not extras & set(done.stdout.split())


def test_the_entry_points_that_users_pipelines_name_still_load(released):
    for group, targets in released["entry_points"].items():
        for name, target in targets.items():
            (entry_point,) = entry_points(group=group, name=name)
            assert entry_point.value == target
            assert callable(entry_point.load())
