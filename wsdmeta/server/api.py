"""The API for other programs."""

import asyncio
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice
from threading import Lock
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Response
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict, Field

from wsdmeta import __version__
from wsdmeta.disambiguator import Disambiguator
from wsdmeta.errors import without_warnings
from wsdmeta.prediction import DecidedBy, Flag
from wsdmeta.server.guard import Refusal, json_response

MOST_TEXTS = 10_000
MOST_EXAMPLES = 5000
MOST_CHARACTERS = 2_000_000
MOST_WAITING = 128  # requests
WORKERS = 2  # so that one finds and judges while the other's texts are being encoded
BATCH_TEXTS = 512
Results = list[dict[str, object]]


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid")

    texts: Annotated[list[str], Field(description=f"Up to {MOST_TEXTS:,} texts to tag.")]
    examples: Annotated[
        list[dict[str, Any] | str] | None,
        Field(
            description="Rows of an examples file, for this request alone. They replace the "
            "server's own examples of the words that they teach.",
            examples=[[{"word": "bank", "sense": "river", "text": "Reeds lined both [banks]."}]],
        ),
    ] = None


class Answer(BaseModel):
    """The sense of one use. `start` and `end` count code points."""

    word: str
    start: int
    end: int
    sense: str
    runner_up: str | None
    confidence: float
    fit: float
    flag: Flag
    decided_by: DecidedBy
    looks_like: str | None
    synset: str | None = None
    definition: str | None = None


class Result(BaseModel):
    text: str
    senses: list[Answer]


class Reply(BaseModel):
    results: list[Result]


class Health(BaseModel):
    status: Literal["ok"]
    version: str


class Problem(BaseModel):
    """Why a request was refused, and what to do about it."""

    cause: str
    remedy: str
    place: str


@dataclass
class _Job:
    question: Question
    results: Future[Results] = field(default_factory=Future)


class Tagging:
    """The queue of requests. Those that wait together are encoded together, which is faster."""

    def __init__(self, wsd: Disambiguator) -> None:
        self._wsd = wsd
        self._waiting: deque[_Job] = deque()
        self._pool = ThreadPoolExecutor(WORKERS)
        self._lock = Lock()

    async def answer(self, question: Question) -> Results:
        if len(self._waiting) >= MOST_WAITING:
            cause = f"the limit of {MOST_WAITING} waiting requests has been reached."
            raise Refusal(503, cause, "Try again in a second, with more texts in fewer requests.")
        job = _Job(question)
        self._waiting.append(job)
        self._pool.submit(self._work)
        return await asyncio.wrap_future(job.results)

    def _work(self) -> None:
        with self._lock:
            jobs = [self._waiting.popleft()] if self._waiting else []
            while jobs and self._waiting and _may_join(jobs, self._waiting[0]):
                jobs.append(self._waiting.popleft())
        self._settle([job for job in jobs if job.results.set_running_or_notify_cancel()])

    def _settle(self, jobs: list[_Job]) -> None:
        try:
            results = iter(self._tag(jobs) if jobs else ())
        except Exception as error:
            if len(jobs) == 1:
                jobs[0].results.set_exception(error)
            else:  # so that only the request that has the fault fails
                for job in jobs:
                    self._settle([job])
        else:
            for job in jobs:
                job.results.set_result(list(islice(results, len(job.question.texts))))

    def _tag(self, jobs: list[_Job]) -> Results:
        examples = jobs[0].question.examples
        texts = [text for job in jobs for text in job.question.texts]
        with without_warnings():  # a client's examples are no business of the server's terminal
            wsd = self._wsd.with_examples(examples) if examples else self._wsd
            answers = zip(texts, wsd.predict_many(texts), strict=True)
            return [{"text": text, "senses": [x.as_dict() for x in own]} for text, own in answers]


def _may_join(jobs: list[_Job], other: _Job) -> bool:
    """Requests that have the same examples would get the same answers apart."""
    texts = sum(len(job.question.texts) for job in (*jobs, other))
    return texts <= BATCH_TEXTS and other.question.examples == jobs[0].question.examples


def _require_within_limits(question: Question) -> None:
    sizes = (
        (len(question.texts), MOST_TEXTS, "texts"),
        (len(question.examples or ()), MOST_EXAMPLES, "examples"),
        (sum(map(len, question.texts)), MOST_CHARACTERS, "characters of text"),
    )
    for size, limit, what in sizes:
        if size > limit:
            cause = f"this request has {size:,} {what}, and the limit is {limit:,}."
            raise Refusal(413, cause, "Send it in several parts.")


def api_routes(wsd: Disambiguator) -> APIRouter:
    routes = APIRouter(prefix="/v1")
    tagging = Tagging(wsd)
    problems = {
        400: "The JSON, a field or an example is bad.",
        401: "The token is missing or wrong.",
        413: "The request is past a limit of size.",
        503: "Too many requests are waiting.",
    }

    @routes.get("/health", response_model=Health)
    async def health() -> Response:
        """Say that the server is up. It needs no token."""
        return json_response({"status": "ok", "version": __version__})

    @routes.post(
        "/disambiguate",
        response_model=Reply,
        responses={code: {"model": Problem, "description": x} for code, x in problems.items()}
        | {"4XX": {"model": Problem}},
        dependencies=[Depends(HTTPBearer(auto_error=False))],  # for the document; `Guard` checks
    )
    async def disambiguate(question: Question) -> Response:
        """Give the sense of each taught word in each text, as `disambiguate --json` does."""
        _require_within_limits(question)
        return json_response({"results": await tagging.answer(question)})

    return routes
