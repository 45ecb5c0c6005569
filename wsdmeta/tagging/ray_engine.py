"""Tagging through Ray Data: tasks read the shards, and workers with a model each tag their rows.

The results come back in order, and the usual writers write them. Ray repeats the work of a
worker that dies, and passes on each block once.
"""

import logging
import os
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats.opening import STANDARD_INPUT
from wsdmeta.formats.reading import Corpus, Reading, name_file
from wsdmeta.formats.rows import Row
from wsdmeta.system.cluster import connected, workers
from wsdmeta.tagging.annotation import Engine
from wsdmeta.tagging.batches import BATCH_CHARACTERS, Batch, Pending, size_of
from wsdmeta.tagging.tagger import Tagger

BLOCK_ROWS, WORKERS_A_READER = 256, 16
Block = dict[str, Any]
"""One row of a dataset, whose `data` is a pickled list of rows, a batch, an error or None."""


@contextmanager
def ray_engine(
    address: str,
    corpus: Corpus,
    mirrored: bool,
    make_tagger: Callable[[], Tagger],
    device: str,
    threads: int,
) -> Iterator[Engine]:
    """`threads` are the cores of a local cluster. Each worker has one."""
    for file in corpus.files:
        if file == STANDARD_INPUT or (os.path.exists(file) and not os.path.isfile(file)):
            raise WsdmetaError("a pipe cannot go through Ray.", "Name files, or leave out --ray.")
    shards = [{"path": os.path.abspath(file), "name": file} for file in corpus.files]
    with connected(address, threads) as ray:
        count, claim = workers(ray, device)
        blocks = (
            _dataset(shards)
            .flat_map(
                _read,
                fn_args=(corpus.how, corpus.several and not mirrored),
                compute=ray.data.TaskPoolStrategy(size=1 + count // WORKERS_A_READER),
                num_cpus=0,  # or the workers could leave it none
            )
            .map(
                _Worker,
                fn_constructor_args=(make_tagger, corpus.how),
                compute=ray.data.ActorPoolStrategy(size=count),
                **claim,
            )
        )
        stream = (pickle.loads(block["data"]) for block in _ordered(blocks))
        yield lambda _, opened: _batches(stream, opened.files)


def _dataset(shards: list[Block]) -> Any:
    import ray.data

    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    dataset = ray.data.from_items(shards, override_num_blocks=len(shards))
    context = dataset.context
    context.execution_options.preserve_order = True
    context.target_max_block_size = context.target_min_block_size = 1
    context.enable_progress_bars = False
    return dataset


def _ordered(dataset: Any) -> Iterator[Block]:
    for table in dataset.iter_batches(batch_size=None, batch_format="pyarrow"):
        yield from table.to_pylist()


def _batches(
    stream: Iterator[Batch | WsdmetaError | None], files: Sequence[str]
) -> Iterator[Batch]:
    before = 0
    for file in files:
        while item := next(stream):
            if isinstance(item, WsdmetaError):
                raise item
            yield Batch(item.results, item.had_text, before + item.position)
        before += os.path.getsize(file)


def _read(shard: Block, how: Reading, named: bool) -> Iterator[Block]:
    """None ends a shard. An error travels as data, so that it is raised in its place."""
    corpus = Corpus([shard["path"]], how)
    try:
        with corpus.open() as opened:
            for rows in _chunks(opened.document.rows):
                for row in rows:
                    row.file = shard["name"]
                    if named:
                        name_file(row, shard["name"])
                yield {"data": pickle.dumps((rows, corpus.position))}
    except WsdmetaError as error:
        yield {"data": pickle.dumps(error)}
    yield {"data": pickle.dumps(None)}


def _chunks(rows: Iterable[Row]) -> Iterator[list[Row]]:
    chunk, size = [], 0
    for row in rows:
        chunk.append(row)
        size += size_of(row)
        if len(chunk) >= BLOCK_ROWS or size >= BATCH_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    yield chunk


class _Worker:
    def __init__(self, make_tagger: Callable[[], Tagger], how: Reading) -> None:
        self.how = how
        self.tagger: Tagger | WsdmetaError
        try:
            self.tagger = make_tagger()
        except WsdmetaError as error:  # Ray would start a worker that raises again and again
            self.tagger = error

    def __call__(self, block: Block) -> Block:
        if isinstance(self.tagger, WsdmetaError):
            return {"data": pickle.dumps(self.tagger)}
        if not isinstance(item := pickle.loads(block["data"]), tuple):
            return block
        (rows, position), pending = item, Pending()
        for row in rows:
            pending.add(row, self.tagger, self.how)
        answers = [found for part in pending.parts() for found in self.tagger.judge(part)]
        return {"data": pickle.dumps(pending.batch(answers, position))}
