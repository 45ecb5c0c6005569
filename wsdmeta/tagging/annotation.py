"""Annotate a corpus on this machine, where a run can be resumed, or on Ray."""

from wsdmeta.tagging.journal import journal_for
from wsdmeta.tagging.options import Options
from wsdmeta.tagging.pipeline import LocalEngine
from wsdmeta.tagging.run import Run, Summary
from wsdmeta.tagging.sense_job import SenseJob
from wsdmeta.tagging.tagger import Tagger


def annotate_here(run: Run, tagger: Tagger, resume: bool) -> Summary:
    with journal_for(run.output, tagger, resume, run.shape.with_probabilities) as journal:
        summary = run.write(LocalEngine(SenseJob(tagger, run.corpus.how, journal, run.report)))
    if journal:
        summary.resumed = journal.replayed
    return summary


def annotate_on_ray(run: Run, tagger: Tagger, options: Options, address: str) -> Summary:
    """`options` are those that opened `tagger`. Each worker opens its like."""
    from wsdmeta.tagging.ray_engine import open_ray_engine  # most runs need not import it

    run.report("Starting Ray", 0, None)
    with open_ray_engine(address, run.corpus, run.is_mirrored, tagger, options) as engine:
        return run.write(engine)
