import re

import pytest
from reference import DOCS, REFERENCES, current_page

import wsdmeta
from wsdmeta.training.recipe import DataSettings, ExportSettings, TrainingSettings


@pytest.mark.parametrize("name", REFERENCES)
def test_the_reference_is_that_of_the_code(name):
    assert (DOCS / name).read_text(encoding="utf-8") == current_page(name), "run `make docs`"


def test_every_public_name_and_reading_option_is_on_the_python_page():
    page = (DOCS / "python.md").read_text(encoding="utf-8")
    names = [*wsdmeta.__all__, *wsdmeta.ReadingOptions.__annotations__]
    assert [name for name in names if not re.search(rf"`{name}\b", page)] == []


@pytest.mark.parametrize("table", [DataSettings, TrainingSettings, ExportSettings])
def test_every_key_of_a_recipe_is_explained(table):
    pages = [(DOCS / name).read_text("utf-8") for name in ("recipes.md", "research/leopard.md")]
    keys = table.__struct_fields__
    assert [key for key in keys if not re.search(rf"`{key}\b", "".join(pages))] == []


def test_the_changelog_starts_with_this_version():
    changelog = (DOCS.parent / "CHANGELOG.md").read_text(encoding="utf-8")
    assert re.findall(r"(?m)^## (.*)", changelog)[0] == wsdmeta.__version__
