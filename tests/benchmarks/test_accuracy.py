import re
import shutil

import accuracy
import pytest
from accuracy import Job, choose_jobs, rerun
from doc_tables import PAGES
from records import RESULTS, fingerprint, read_records, write_records
from scorer import running

from standins import ROOT
from wsdmeta import WsdmetaError

JOBS = [Job("default", "semcor-test", 4), Job("default", "semcor-test", 8)]


@pytest.fixture
def root(tmp_path):
    """A copy of the results and pages, as they are just after `default` has changed."""
    for name in (*PAGES, RESULTS):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    records = read_records(tmp_path)
    for record in records:
        if record["model"] == "default":
            record["fingerprint"] = "older"
    write_records(tmp_path, records)
    return tmp_path


class PerfectModel:
    """Stands in for `answer_queries`, and is interrupted after `limit` runs."""

    def __init__(self):
        self.sizes = []
        self.limit = None

    def __call__(self, command, episodes):
        if len(self.sizes) == self.limit:
            raise KeyboardInterrupt
        self.sizes.append(len(episodes[0].support))
        return [
            running.Answer(episode.name, use.label, use.label, 1, 1, "ok")
            for episode in episodes
            for use in episode.query
        ]


@pytest.fixture
def model(monkeypatch):
    monkeypatch.setattr(running, "answer_queries", PerfectModel())
    return running.answer_queries


def test_a_rerun_replaces_its_own_records_and_rewrites_the_pages(root, model, toy_data):
    others = [record for record in read_records(root) if Job.of(record) not in JOBS]
    rerun(JOBS, root, toy_data, again=False)
    records = read_records(root)
    assert [record for record in records if Job.of(record) not in JOBS] == others
    measured = [(r["f1"], r["fingerprint"]) for r in records if Job.of(r) in JOBS]
    assert measured == [(1, fingerprint("default")), (1, fingerprint("default"))]
    for page in ("README.md", "docs/results.md", "models/wsdmeta_models/default.md"):
        assert re.search(r"\| 1\.000(/0\.000/0\.000)? \|", (root / page).read_text("utf-8"))


def test_an_interrupted_rerun_goes_on_where_it_stopped(root, model, toy_data):
    rerun(JOBS, root, toy_data, again=False)
    model.limit = 3
    with pytest.raises(KeyboardInterrupt):
        rerun(JOBS, root, toy_data, again=True)
    model.limit = None
    rerun(JOBS, root, toy_data, again=False)
    rerun(JOBS, root, toy_data, again=False)
    assert model.sizes == [4, 8, 4, 8]


def test_a_missing_corpus_is_reported_before_anything_runs(root, model, toy_data):
    with pytest.raises(WsdmetaError, match="data fetch gladis"):
        rerun([*JOBS, Job("default", "terms", 1)], root, toy_data, again=False)
    assert model.sizes == []


def test_only_multilingual_models_are_run_on_russian():
    (job,) = choose_jobs(["default", "multilingual"], ["russian"])
    assert accuracy.command_of(job)[-4:] == ["--model", "multilingual", "--language", "ru"]
    with pytest.raises(WsdmetaError, match="default has semcor-test"):
        choose_jobs(["default"], ["russian"])
