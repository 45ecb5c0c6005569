"""The format and the method that docs/extending.md shows really work."""

import json
import re
import tomllib

import pytest

import wsdmeta
from standins import BANK, ROOT, write_recipe
from wsdmeta.formats import catalog

PAGE = (ROOT / "docs/extending.md").read_text(encoding="utf-8")
FORMAT_CODE, METHOD_CODE = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


def test_the_example_format_is_read_by_annotate(cli, write, monkeypatch):
    module = {}
    exec(FORMAT_CODE, module)
    monkeypatch.setattr(catalog, "INPUTS", (*catalog.INPUTS, module["INPUT"]))
    run = cli("annotate", write("a.talk", "guide> We moored by the bank.\n"), "--examples", BANK)
    row = json.loads(run.out)
    assert (row["speaker"], row["text"]) == ("guide", "We moored by the bank.")
    assert [found["sense"] for found in row["senses"]] == ["river"]


@pytest.mark.slow
def test_the_example_method_trains(write, tmp_path, monkeypatch, tiny_base, toy_data):
    (package,) = re.findall(r"```toml\n(\[project.*?)```", PAGE, re.DOTALL)
    ((group, entries),) = tomllib.loads(package)["project"]["entry-points"].items()
    for folder in ("mypackage", "mypackage-1.dist-info"):
        (tmp_path / folder).mkdir()
    write("mypackage/zerohead.py", METHOD_CODE)
    write("mypackage-1.dist-info/METADATA", "Name: mypackage")
    write("mypackage-1.dist-info/entry_points.txt", f"[{group}]\nzerohead = {entries['zerohead']}")
    monkeypatch.syspath_prepend(tmp_path)
    protonet = 'distance = "cosine"\nscale = 10\nleave_one_out = true'
    changes = (protonet, 'kind = "zerohead"', "steps = 150", "steps = 2")
    recipe = write_recipe(tmp_path / "recipe.toml", tiny_base, *changes)
    history = wsdmeta.train(recipe, tmp_path / "run", data=toy_data, device="cpu")
    assert history.best is not None
    assert json.loads((tmp_path / "run/config.json").read_text())["method"]["kind"] == "zerohead"
