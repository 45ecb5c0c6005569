"""JSON lists."""

import json

from standins import BANK
from tagged_rows import RIVER


def test_json_keeps_its_numbers_and_reports_rows_by_line(cli, write, tmp_path):
    path = write("in.json", f'[\n {{"id": 1.10,\n  "text": "{RIVER}"}},\n 7\n]')
    run = cli("annotate", path, "-e", BANK, "-o", tmp_path / "out.json")
    assert (run.code, "in.json, line 4: this is not a JSON object" in run.err) == (1, True)
    written = (tmp_path / "out.json").read_text()
    assert '{"id": 1.10, "text"' in written
    assert json.loads(written)[1]["raw"] == "7"
