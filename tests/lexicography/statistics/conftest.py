import pytest

from standins import MONEY_LINES, RIVER_LINES


@pytest.fixture
def folders(tmp_path):
    for name, lines in (("news", MONEY_LINES), ("diary", RIVER_LINES)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.txt").write_text("\n\n".join(lines))
    return tmp_path / "news", tmp_path / "diary"
