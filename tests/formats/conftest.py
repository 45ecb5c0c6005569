import json

import pytest


@pytest.fixture
def tag(bank, tmp_path):
    """Annotate into a file of the given name. Gives the rows of a .jsonl, or else the path."""

    def tag(source, name="out.jsonl", **options):
        output = tmp_path / name
        bank.annotate(source, output, **options)
        if name.endswith(".jsonl"):
            return list(map(json.loads, output.read_text("utf-8").splitlines()))
        return output

    return tag
