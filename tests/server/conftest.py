import json
import threading
import time
import urllib.error
import urllib.parse
import urllib.request
from contextlib import ExitStack, closing

import pytest
import uvicorn

import wsdmeta
from wsdmeta.server.guard import Guard
from wsdmeta.server.serving import _listen, make_app

TOKEN = "a-token"
TICKET = "a-ticket"
TOPICS = {
    "money": ("loan", "cash", "mortgage", "overdraft", "cheque", "interest"),
    "river": ("reed", "otter", "canoe", "willow", "heron", "stream"),
    "tilt": ("aircraft", "pilot", "plane"),
}


class Client:
    """Calls a server on loopback, as a program or as the page would."""

    def __init__(self, port, wsd):
        self.origin = f"http://127.0.0.1:{port}"
        self.address = f"{self.origin}/?token={TOKEN}"
        self.wsd = wsd
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def send(self, path, body=None, **headers):
        """The status, the headers and the bytes of the reply."""
        data = json.dumps(body).encode() if isinstance(body, dict | list) else body
        usual = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
        headers = {name: value for name, value in (usual | headers).items() if value}
        request = urllib.request.Request(self.origin + path, data, headers)
        try:
            reply = self._opener.open(request, timeout=60)
        except urllib.error.HTTPError as refusal:
            reply = refusal
        with reply:
            return reply.status, reply.headers, reply.read()

    def ask(self, path, body=None, status=200, **headers):
        code, _, content = self.send(path, body, **headers)
        assert code == status, content
        return json.loads(content)

    def get(self, name, /, status=200, **query):
        query = urllib.parse.urlencode({"word": "bank"} | query)
        return self.ask(f"/workbench/{name}?{query}", status=status)

    def word(self, word="bank"):
        """How the word stands once all its lines are encoded."""
        for _ in range(6000):
            state = self.get("word", word=word)
            if state["is_found"] and state["encoded"] == state["found"]:
                return state
            time.sleep(0.01)
        raise TimeoutError

    def change(self, name, /, status=200, word="bank", **details):
        state = self.word(word)
        seen = {"word": word, "search": state["search"], "version": state["overview"]["version"]}
        return self.ask(f"/workbench/{name}", seen | details, status)

    def label(self, senses, **details):
        return self.change("label", senses=list(senses.items()), **details)


@pytest.fixture
def speeches(write, tmp_path):
    """Two files of 30 lines. In each, lines 0 to 11 are money, 12 to 23 river, the rest tilt."""
    (tmp_path / "speeches").mkdir()
    for year in (1990, 2005):
        lines = [
            f"In {year} the {cue} and the bank had a {other}, said number {n}."
            for cues in TOPICS.values()
            for n, (cue, other) in enumerate(zip(cues * 2, (cues[1:] + cues[:1]) * 2, strict=True))
        ]
        path = write(f"speeches/{year}.txt", "\n".join(lines))
    return path.parent


@pytest.fixture
def start(tmp_path):
    """Start a server in this process, so that it has the stand-in model."""
    with ExitStack() as stack:

        def start(corpus, examples=None, wsd=None):
            wsd = wsd or wsdmeta.Disambiguator.load()
            bench = wsd.workbench(corpus, examples or tmp_path / "senses.csv")
            stack.enter_context(closing(bench))
            listener = stack.enter_context(_listen(0))
            app = Guard(make_app(wsd, bench), TOKEN, TICKET)
            server = uvicorn.Server(uvicorn.Config(app, log_level="error", lifespan="off"))
            thread = threading.Thread(target=server.run, args=[[listener]])
            client = Client(listener.getsockname()[1], wsd)
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            return client

        yield start
