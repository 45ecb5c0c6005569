"""A message names flags on the command line, and arguments in Python."""

import ast
import inspect
import pickle
import re

import pytest

import wsdmeta
from standins import ROOT
from wsdmeta.errors import for_python


@pytest.mark.parametrize(
    ("written", "in_python"),
    [
        ("Name it with --text-column.", "Name it with `text_column=`."),
        ("Add --force to replace it.", "Add `force=True` to replace it."),
        ("Add --from text.", 'Add `input_format="text"`.'),
        ("Use --device cpu, or --report.", 'Use `device="cpu"`, or `html=`.'),
        ("Read as with --language he.", 'Read as with `language="he"`.'),
        ("Give --language and a code.", "Give `language=` and a code."),
        ("Use --column left=A --column hit=B.", 'Use `columns={"left": "A", "hit": "B"}`.'),
        (
            'As in --column "sense=my label", or not.',
            'As in `columns={"sense": "my label"}`, or not.',
        ),
        ("Run `wsdmeta review --audit 100`.", "Run `wsdmeta review --audit 100`."),
        ('"use --force here" is no sense.', '"use --force here" is no sense.'),
        ("old--new.txt: a -- b", "old--new.txt: a -- b"),
    ],
)
def test_flags_become_arguments_and_nothing_else_changes(written, in_python):
    assert for_python(written) == in_python


def test_an_error_keeps_both_forms_when_it_is_placed_or_pickled():
    error = pickle.loads(pickle.dumps(wsdmeta.WsdmetaError("it exists.", "Add --force.").at("a")))
    assert (str(error), error.remedy) == ("a: it exists.\n  Add `force=True`.", "Add `force=True`.")
    assert error.with_flags == "a: it exists.\n  Add --force."


def test_the_command_line_gives_flags_in_errors_and_warnings(cli, write):
    run = cli("concordance", write("a.csv", "a,b\n1,café\n", "utf-16"), "--word", "bank")
    assert "--encoding overrides" in run.err
    assert "--text-column" in run.err


def test_every_flag_that_the_library_names_stands_for_a_real_argument():
    functions = [getattr(wsdmeta, name) for name in wsdmeta.__all__]
    functions += [x for _, x in inspect.getmembers(wsdmeta.Disambiguator, inspect.isfunction)]
    functions += [wsdmeta.Disambiguator.load]
    ours = (
        x for x in functions if inspect.isroutine(x) and str(x.__module__).startswith("wsdmeta")
    )
    arguments = {name for x in ours for name in inspect.signature(x).parameters}
    named = {
        name
        for path in (ROOT / "wsdmeta").rglob("*.py")
        if path.name not in ("errors.py", "cluster.py")  # the latter has a flag of Ray's
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and "--" in node.value
        for name in re.findall(r"`(\w+)=", for_python(node.value))
    }
    assert len(named) > 15
    assert named - arguments == {"column"}  # where the role is only filled in at run time
