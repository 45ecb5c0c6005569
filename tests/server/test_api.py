"""The API for programs, and what guards the server."""

import json
import os
import re
import subprocess
import sys
import threading
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import pytest

from standins import BANK

ROUTE = "/v1/disambiguate"
TEXTS = ["We moored by the muddy 🏞 bank.", "No such word.", "A bank loan, a crane \ud83d.", ""]


@pytest.fixture
def client(start, write):
    return start(None, write("bank.txt", BANK.read_bytes()))


def senses_in(reply):
    return [[(x["word"], x["sense"]) for x in row["senses"]] for row in reply["results"]]


def test_each_text_gets_the_row_that_the_command_prints(client, cli):
    printed = cli("disambiguate", *TEXTS, "-e", BANK, "--json").out.splitlines()
    for kind in ("application/json", "application/x-www-form-urlencoded"):
        reply = client.ask(ROUTE, {"texts": TEXTS}, **{"Content-Type": kind})
        assert reply == {"results": list(map(json.loads, printed))}


def test_a_requests_examples_replace_those_of_their_words_for_it_alone(client):
    def ask(number):
        examples = [
            {"word": "bank", "sense": f"own {number % 5}", "text": "A [bank] loan."},
            f"bird {number % 5}: A [crane] waded.",
        ]
        body = {"texts": ["A bank loan.", "A crane waded."]}
        return senses_in(client.ask(ROUTE, body | {"examples": examples} if number % 2 else body))

    with ThreadPoolExecutor(8) as pool:
        for number, senses in enumerate(pool.map(ask, range(80))):
            own = [[("bank", f"own {number % 5}")], [("crane", f"bird {number % 5}")]]
            assert senses == (own if number % 2 else [[("bank", "money")], []])
    other = client.ask(ROUTE, {"texts": ["A bank loan."], "examples": ["bird: A [crane] waded."]})
    assert senses_in(other) == [[("bank", "money")]]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b'{"texts": [', 400, "not valid JSON at character 11"),
        (b"\xff", 400, "pars"),
        (b"[" * 100_000, 400, "pars"),
        ([], 400, "not a JSON object"),
        ({"text": "a"}, 400, "texts: field required"),
        ({"texts": ["a", 1]}, 400, "texts.1: input should be a valid string"),
        ({"texts": [], "example": []}, 400, "example: extra inputs"),
        ({"texts": [], "examples": [{"text": "a [bank]"}]}, 400, "this row has no sense"),
        ({"texts": [], "examples": [{"sense": "a", "text": 5}]}, 400, "text is not a string"),
        ({"texts": [""] * 10_001}, 413, "10,001 texts, and the limit is 10,000"),
        ({"texts": ["a" * 2_000_001]}, 413, "limit is 2,000,000"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_request_gets_its_cause_and_a_remedy(client, body, status, cause):
    problem = client.ask(ROUTE, body, status)
    assert cause in problem["cause"]
    assert problem["remedy"]


def test_a_large_body_is_refused_before_it_is_read(client, monkeypatch):
    assert "10 MB" in client.ask(ROUTE, b"{}", 413, **{"Content-Length": "99000000"})["cause"]
    monkeypatch.setattr("wsdmeta.server.guard.MOST_MEGABYTES", 0.001)
    assert client.send(ROUTE, iter([b" " * 600] * 2))[0] == 413  # in chunks, with no length


def test_a_full_queue_is_refused_and_those_in_it_are_answered(client, monkeypatch):
    monkeypatch.setattr("wsdmeta.server.api.MOST_WAITING", 2)
    monkeypatch.setattr("wsdmeta.server.api.BATCH_TEXTS", 1)
    released = threading.Event()
    predict_many = client.wsd.predict_many
    client.wsd.predict_many = lambda texts: released.wait(60) and predict_many(texts)

    def ask(_):
        status, headers, _ = client.send(ROUTE, {"texts": ["A bank."]})
        released.set()
        return status, headers["Retry-After"]

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(ask, range(8))) == {(200, None), (503, "1")}


@pytest.mark.parametrize("given", ["", "Bearer ", "Bearer other", "Basic a-token", "Bearer é"])
@pytest.mark.parametrize(
    "path", ["/", ROUTE, "/workbench/overview", "/workbench/overview?token=a-token"]
)
def test_only_the_token_opens_anything_of_the_users(client, path, given):
    assert "token" in client.ask(path, status=401, Authorization=given)["cause"]


def test_health_and_the_description_need_no_token(client):
    assert client.ask("/v1/health", Authorization="")["status"] == "ok"
    described = client.ask("/openapi.json", Authorization="")
    assert set(described["paths"]) == {"/v1/health", ROUTE}
    (answer,) = client.ask(ROUTE, {"texts": ["A bank."]})["results"][0]["senses"]
    assert described["components"]["schemas"]["Answer"]["required"] == list(answer)


@pytest.mark.parametrize(
    "header",
    [
        {"Host": "other.example"},
        {"Host": "127.0.0.1.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
    ids=str,
)
def test_another_site_is_refused_even_with_the_token(client, header):
    client.ask(ROUTE, {"texts": []}, 403, **header)
    client.ask(ROUTE, {"texts": []}, Origin=client.origin)


def test_the_page_may_load_nothing_from_elsewhere_and_only_its_own_files_are_served(client):
    _, headers, _ = client.send("/?token=a-token", Authorization="")
    assert "default-src 'none'; script-src 'self';" in headers["Content-Security-Policy"]
    assert headers["Referrer-Policy"] == "no-referrer"
    for path in ("/web/../report.py", "/web/..%2Freport.py", "/web/report.py", "/docs"):
        client.ask(path, status=404)


def test_the_browsers_ticket_is_good_once(client):
    assert [client.send("/?ticket=a-ticket", Authorization="")[0] for _ in "12"] == [200, 401]


def test_the_command_needs_a_file_for_the_labels(cli, speeches):
    assert "--examples senses.csv" in cli("serve", speeches).err
    assert "cannot be saved" in cli("serve", speeches, "-e", speeches / "a.docx").err


@pytest.mark.slow
def test_the_command_prints_its_address_and_a_label_survives_a_kill(speeches, tmp_path):
    examples = tmp_path / "new.csv"
    command = [sys.executable, "-m", "wsdmeta_cli", "serve", speeches, "-e", examples]
    command += ["--port", "0", "--no-browser"]
    environment = os.environ | {"WSDMETA_TOKEN": "mine"}
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            address = re.fullmatch(
                r"(http://127\.0\.0\.1:\d+/)\?token=mine\n", server.stdout.readline()
            )
            headers = {"Authorization": "Bearer mine", "Content-Type": "application/json"}

            def ask(path, body=None):
                request = urllib.request.Request(f"{address[1]}workbench/{path}", body, headers)
                return json.load(opener.open(request, timeout=60))

            state = next(x for x in (ask("word?word=bank") for _ in range(9999)) if x["found"])
            change = {"word": "bank", "search": state["search"], "version": 0}
            ask("label", json.dumps(change | {"senses": [[0, "money"]]}).encode())
        finally:
            server.kill()
    assert "bank,money," in examples.read_text("utf-8-sig")
