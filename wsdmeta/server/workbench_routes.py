"""What the workbench's page asks for. These routes are the page's own, and may change with it."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel

from wsdmeta.errors import ConflictError
from wsdmeta.example import Example
from wsdmeta.lexicography.auditing import Audit
from wsdmeta.lexicography.workbench.workbench import Workbench
from wsdmeta.matching.excerpts import whole_words
from wsdmeta.server.guard import json_response
from wsdmeta.wordnet.listing import wordnet_senses

Download = Literal[
    "concordance.csv",
    "concordance.xlsx",
    "statistics.xlsx",
    "figure.svg",
    "figure.png",
    "figure.pdf",
    "report.html",
]
AUDIT_CONTEXT = 320  # characters on each side of a use


class Change(BaseModel):
    """`version` and `search` are those of the labels and the lines that the page was showing."""

    version: int
    word: str = ""
    search: int = 0


class Labelling(Change):
    senses: list[tuple[int, str | None]]


class Correction(Change):
    example: Example
    sense: str


class Description(Change):
    sense: str
    name: str = ""
    definition: str = ""


class Order(Change):
    senses: list[str]


class Adoption(Change):
    names: dict[str, str]


class AuditStep(BaseModel):
    """`remaining` is how many questions the page took to be left, which tells the one it shows."""

    word: str
    size: int
    by: str | None = None
    sense: str | None = None
    undo: bool = False
    remaining: int = 0


def workbench_routes(bench: Workbench) -> APIRouter:
    routes = APIRouter(prefix="/workbench", include_in_schema=False)
    _add_readings(routes, bench)
    _add_changes(routes, bench)
    return routes


def _add_readings(routes: APIRouter, bench: Workbench) -> None:
    @routes.get("/overview")
    def overview() -> Response:
        return json_response(bench.overview())

    @routes.get("/word")
    def state(word: str, seen: str = "") -> Response:
        return json_response(bench.word(word, seen))

    @routes.get("/lines")
    def lines(word: str, search: int, first: Annotated[int, Query(ge=0)]) -> Response:
        return json_response(bench.lines(word, search, first))

    @routes.get("/surroundings")
    def surroundings(word: str, line: int) -> Response:
        return json_response(bench.surroundings(word, line))

    @routes.get("/map")
    def places(word: str) -> Response:
        return json_response(bench.suggestions(word).map())

    @routes.get("/likeness")
    def likeness(word: str, line: int) -> Response:
        return json_response(bench.suggestions(word).likeness(line))

    @routes.get("/priorities")
    def priorities(word: str) -> Response:
        return json_response(bench.suggestions(word).priorities())

    @routes.get("/groups")
    def groups(word: str, sense: str | None = None, count: int | None = None) -> Response:
        suggestions = bench.suggestions(word)
        senses = bench.senses_of_lines(word)
        return json_response(suggestions.groups(lambda x: sense in (None, senses[x]), count))

    @routes.get("/contradictions")
    def contradictions(word: str) -> Response:
        return json_response(list(bench.suggestions(word).contradictions()))

    @routes.get("/dictionary")
    def dictionary(word: str) -> Response:
        return json_response(wordnet_senses(word))

    @routes.get("/statistics")
    def statistics(word: str, by: str | None = None) -> Response:
        return json_response(bench.statistics(word, by))

    @routes.get("/download")
    def download(word: str, name: Download, by: str | None = None) -> Response:
        return Response(bench.download(word, name, by), media_type="application/octet-stream")


def _add_changes(routes: APIRouter, bench: Workbench) -> None:
    def state_after(change: Change) -> Response:
        return json_response(
            bench.word(change.word) if change.word else {"overview": bench.overview()}
        )

    @routes.post("/label")
    def label(change: Labelling) -> Response:
        with bench.editing(change.word, change.search, change.version) as word:
            word.label(dict(change.senses))
        return state_after(change)

    @routes.post("/correct")
    def correct(change: Correction) -> Response:
        with bench.editing(change.word, change.search, change.version) as word:
            word.relabel_example(change.example, change.sense)
        return state_after(change)

    @routes.post("/describe")
    def describe(change: Description) -> Response:
        with bench.editing(change.word, change.search, change.version) as word:
            word.describe(change.sense, change.name, change.definition)
        return state_after(change)

    @routes.post("/delete")
    def delete(change: Description) -> Response:
        with bench.editing(change.word, change.search, change.version) as word:
            word.delete(change.sense)
        return state_after(change)

    @routes.post("/reorder")
    def reorder(change: Order) -> Response:
        with bench.editing(change.word, change.search, change.version) as word:
            word.reorder(change.senses)
        return state_after(change)

    @routes.post("/adopt")
    def adopt(change: Adoption) -> Response:
        with bench.editing(change.word, change.search, change.version) as word:
            word.adopt(change.names)
        return state_after(change)

    @routes.post("/history/{step}")
    def history(step: Literal["undo", "redo", "reload"], change: Change) -> Response:
        with bench.changing(change.version) as labels:
            {"undo": labels.undo, "redo": labels.redo, "reload": labels.reload}[step]()
        return state_after(change)

    @routes.post("/audit")
    def audit(step: AuditStep) -> Response:
        with bench.auditing(step.word, step.size, step.by) as questions:
            if (step.sense is not None or step.undo) and step.remaining != questions.remaining:
                raise ConflictError("the audit has moved on.", "Answer the line that you see now.")
            if step.sense is not None:
                questions.answer(step.sense)
            elif step.undo:
                questions.undo()
            return json_response(_blind_question(questions))


def _blind_question(audit: Audit) -> object:
    """The question without the model's answer."""
    progress = {"remaining": audit.remaining, "labelled": audit.labelled}
    if not (question := audit.question()):
        return progress | {"question": None}
    text = question.text
    start, end = question.prediction.span
    first, last = whole_words(text, (start, end), AUDIT_CONTEXT)
    parts = text[first:start], text[start:end], text[end:last]
    return progress | {
        "question": {"parts": parts, "place": question.place, "senses": question.senses}
    }
