import pytest

import wsdmeta
from wsdmeta.tagging import pipeline

RIVER = "We moored by the muddy bank."
MONEY = "My bank charges high fees."


@pytest.fixture
def interrupted(bank, write, tmp_path, monkeypatch):
    def run(name):
        def stop(doing, done, total):
            if next(reports, None) is None:
                raise KeyboardInterrupt

        monkeypatch.setattr(pipeline, "BATCH_USES", 2)
        source, reports = write("in.txt", "".join(f"{n}. {RIVER}\n" for n in range(9))), iter("abc")
        with pytest.raises(KeyboardInterrupt):
            bank.annotate(source, tmp_path / name, report=stop)
        assert {path.name for path in tmp_path.iterdir()} == {"in.txt", f".{name}.resume"}
        return source, tmp_path / name, tmp_path / f".{name}.resume"

    return run


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv.gz"])
def test_resuming_encodes_only_the_rest_and_equals_an_unbroken_run(
    bank, interrupted, embedded, name
):
    source, output, journal = interrupted(name)
    journal.write_bytes(journal.read_bytes()[:-7])  # as a kill may leave it
    embedded.clear()
    assert bank.annotate(source, output, resume=True).resumed == 5
    assert (len(embedded), journal.exists()) == (4, False)
    bank.annotate(source, whole := output.with_name(f"whole-{name}"))
    assert output.read_bytes() == whole.read_bytes()


def test_resuming_never_reuses_an_answer_to_something_else(bank, interrupted):
    source, output, journal = interrupted("out.jsonl")
    kept = journal.read_bytes()
    source.write_text(source.read_text().replace(f"2. {RIVER}", MONEY))
    assert bank.annotate(source, output, resume=True).resumed == 2
    journal.write_bytes(kept)
    bank.teach("bank", {"tilt": "The plane made a steep [bank]."})
    with pytest.warns(wsdmeta.WsdmetaWarning, match="starts afresh"):
        assert bank.annotate(source, output, resume=True).resumed == 0
