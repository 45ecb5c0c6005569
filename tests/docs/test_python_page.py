import inspect
import re

import pytest

import wsdmeta
from standins import ROOT

PAGE = (ROOT / "docs/python.md").read_text(encoding="utf-8")
SECTIONS = dict(re.findall(r"^## (.*)\n((?:(?!## ).*\n)*)", PAGE, re.MULTILINE))
SIGNATURE = re.compile(r"^\| `(\w+)\((.*?)\)`", re.MULTILINE)
OWNERS = {
    "Disambiguator": wsdmeta.Disambiguator,
    "TextClassifier": wsdmeta.TextClassifier,
    "Functions": wsdmeta,
}


def test_every_public_name_is_on_the_page():
    assert [name for name in wsdmeta.__all__ if not re.search(rf"\b{name}\b", PAGE)] == []


@pytest.mark.parametrize("section", OWNERS)
def test_the_arguments_shown_are_the_real_ones(section):
    signatures = SIGNATURE.findall(SECTIONS[section])
    assert signatures
    for name, arguments in signatures:
        shown = {argument.partition("=")[0] for argument in arguments.split(", ")}
        real = set(inspect.signature(getattr(OWNERS[section], name)).parameters)
        assert shown - {"*"} == real - {"self"}, name
