"""Tables that hold a user's senses, or our earlier answers."""

import pytest

from sheets import as_csv, cells, save_sheet
from tagged_rows import MONEY, RIVER
from wsdmeta import WsdmetaWarning


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_one_sheet_is_both_input_and_examples_round_after_round(cli, write, tmp_path, extension):
    rows = [["text", "Label"], [RIVER, "side"], [MONEY, "firm"], [f"{MONEY} Its bank loan.", ""]]
    rows += [["Reeds grow on the river bank.", ""], ["The bank raised its rates.", ""]]
    rows = [[*row, "bank" if n else "lemma"] for n, row in enumerate(rows)]
    sheet = tmp_path / f"0.{extension}"
    if extension == "csv":
        write(sheet.name, as_csv(rows))
    else:
        save_sheet(sheet, rows)
    for number in (1, 2):
        output = sheet.with_stem(str(number))
        assert cli("annotate", sheet, "-e", sheet, "-o", output).code == 0
        written = cells(output)
        assert [[cell or "" for cell in line[:3]] for line in written] == rows
        assert [line[6] for line in written] == [
            "wsd_sense",
            "side",
            "firm",
            "firm | firm",
            "side",
            "firm",
        ]
        assert len(written[0]) == 15
        sheet = output


def test_our_own_answers_teach_only_with_a_warning(tag, wsd, write):
    both = "My bank charges fees; its office is on the muddy bank of the river."
    output = tag(write("in.txt", f"{both}\nnothing\n"), "out.csv")
    wsd.forget("bank")
    with pytest.warns(WsdmetaWarning) as caught:
        wsd.teach_file(output)
    assert "the model's own answers" in str(caught[0].message)
    assert wsd.senses == {"bank": ["money", "river"]}


def test_a_lone_row_without_a_sense_is_pointed_out(wsd, write):
    with pytest.warns(WsdmetaWarning, match="line 3: this row has no sense"):
        wsd.teach_file(write("a.csv", f"word,sense,text\nbank,a,{RIVER}\nbank,,{MONEY}\n"))
