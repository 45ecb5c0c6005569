"""Tagging through Ray Data: tasks read the shards, and workers with a model each tag their rows.

The results come back in order, and the usual writers write them. Ray repeats the work of a
worker that dies, and passes on each block once. The driver encodes nothing.
"""

import logging
import os
import pickle
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats.corpus import CorpusReader, failed_file, name_file
from wsdmeta.formats.options import Reading
from wsdmeta.formats.reading import Opened
from wsdmeta.formats.rows import Row
from wsdmeta.lexicon.saving import SavedLexicon
from wsdmeta.prediction import Prediction
from wsdmeta.system.cluster import connected, workers
from wsdmeta.system.files import STANDARD_INPUT
from wsdmeta.tagging.file_definitions import FileDefinitions
from wsdmeta.tagging.options import Options, open_tagger
from wsdmeta.tagging.passages import Passage
from wsdmeta.tagging.pipeline import Batch, in_batches, tag_rows
from wsdmeta.tagging.sense_job import SenseJob
from wsdmeta.tagging.tagger import Tagger

BLOCK_ROWS = 256
WORKERS_A_READER = 16
Block = dict[str, Any]
"""One row of a Ray dataset. Its `data` is a pickled `Rows` on the way to a worker, and a list of
`Batch` on the way back. It may also be an error, or None for the end of a shard."""


@dataclass(frozen=True)
class Rows:
    """Some of a shard's rows, and how many of its bytes had been read after them."""

    rows: list[Row]
    position: int
    waiting: bool = False


class RayEngine:
    """Hands out the cluster's results shard by shard, so files must be asked for in their order."""

    def __init__(self, blocks: Iterator[Block]) -> None:
        self._blocks = blocks
        self._unfinished_shards = 0

    @contextmanager
    def tag(self, corpus: CorpusReader) -> Iterator[tuple[Opened, Iterator[Batch[Prediction]]]]:
        while self._unfinished_shards:  # of a file that failed
            with suppress(WsdmetaError):
                deque(self._next_shard(), maxlen=0)
        self._unfinished_shards = len(corpus.files)
        with corpus.open() as opened:  # only to learn its format and its columns
            yield opened, self._results(corpus.files)

    def _results(self, files: Sequence[str]) -> Iterator[Batch[Prediction]]:
        bytes_before = 0
        for file in files:
            for batch in self._next_shard():
                yield replace(batch, position=bytes_before + batch.position)
            bytes_before += os.path.getsize(file)

    def _next_shard(self) -> Iterator[Batch[Prediction]]:
        for block in self._blocks:
            content = _unpack(block)
            if content is None:
                break
            if isinstance(content, WsdmetaError):
                raise content
            yield from content
        self._unfinished_shards -= 1


@contextmanager
def open_ray_engine(
    address: str, corpus: CorpusReader, mirrored: bool, tagger: Tagger, options: Options
) -> Iterator[RayEngine]:
    """Start on the corpus. A local cluster has a core for each of the model's threads."""
    if not corpus.files:
        raise WsdmetaError("a DataFrame cannot go through Ray.", "Save it as Parquet first.")
    for file in corpus.files:
        if file == STANDARD_INPUT or (os.path.exists(file) and not os.path.isfile(file)):
            raise WsdmetaError("a pipe cannot go through Ray.", "Name files, or leave out --ray.")
    shards = [
        {
            "path": os.path.abspath(file),
            "name": file,
            "may_fail": corpus.may_fail(file) and not mirrored,
        }
        for file in corpus.files
    ]
    taught = SavedLexicon.of(tagger.lexicon.snapshot(), tagger.lexicon.language)
    definitions = FileDefinitions(tagger.short_forms, tagger.language)
    with connected(address, tagger.model.threads) as ray:
        count, claim = workers(ray, options.device)
        rows = _dataset(shards).flat_map(
            _read,
            fn_args=(corpus.how, corpus.several and not mirrored, definitions),
            compute=ray.data.TaskPoolStrategy(size=1 + count // WORKERS_A_READER),
            num_cpus=0,  # or the workers could leave it none
        )
        results = rows.map(
            _Worker,
            fn_constructor_args=(options, taught, corpus.how),
            compute=ray.data.ActorPoolStrategy(size=count),
            **claim,
        )
        yield RayEngine(_blocks(results))


def _dataset(shards: list[Block]) -> Any:
    import ray.data

    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    dataset = ray.data.from_items(shards, override_num_blocks=len(shards))
    context = dataset.context
    context.execution_options.preserve_order = True
    # Each of our blocks is passed on as soon as it is made.
    context.target_max_block_size = 1
    context.target_min_block_size = 1
    context.enable_progress_bars = False
    return dataset


def _blocks(dataset: Any) -> Iterator[Block]:
    for table in dataset.iter_batches(batch_size=None, batch_format="pyarrow"):
        yield from table.to_pylist()


def _pack(content: Rows | list[Batch[Prediction]] | WsdmetaError | None) -> Block:
    return {"data": pickle.dumps(content)}


def _unpack(block: Block) -> Any:
    return pickle.loads(block["data"])


def _read(
    shard: Block, how: Reading, add_file_field: bool, definitions: FileDefinitions
) -> Iterator[Block]:
    """An error travels as data, so that the driver raises it in its place among the rows."""
    corpus = CorpusReader([shard["path"]], how)
    try:
        with corpus.open() as opened:
            # The definitions are found here, since a worker sees only some of the rows.
            read = definitions.added_to(opened.document.rows, corpus)
            unsearched: Iterator[Passage[None]] = map(Passage, read)
            for batch in in_batches(unsearched, corpus, BLOCK_ROWS):
                rows = [passage.row for passage in batch.passages]
                for row in rows:
                    row.file = shard["name"]
                    if add_file_field:
                        name_file(row, shard["name"])
                yield _pack(Rows(rows, batch.position))
    except WsdmetaError as error:
        if shard["may_fail"]:
            row = failed_file(shard["name"], error)
            name_file(row, shard["name"])
            yield _pack(Rows([row], corpus.size))
        else:
            yield _pack(error)
    yield _pack(None)


class _Worker:
    """Has one core, and at most one GPU, which Ray numbers from 0."""

    def __init__(self, options: Options, taught: SavedLexicon, how: Reading) -> None:
        options = replace(
            options,
            model=taught.model,
            language=taught.language,
            threads=1,
            device=options.device.partition(":")[0],
            for_ray=False,
        )
        self.job: SenseJob | WsdmetaError
        try:
            tagger = open_tagger(options)
            taught.add_to(tagger.lexicon)
            self.job = SenseJob(tagger, how)
        except WsdmetaError as error:  # Ray would start a worker that raises again and again
            self.job = error

    def __call__(self, block: Block) -> Block:
        content = _unpack(block)
        if not isinstance(content, Rows):
            return block
        if isinstance(self.job, WsdmetaError):
            return _pack(self.job)
        return _pack(list(tag_rows(content.rows, content, self.job)))
