"""People, agents and sockets that keep working through our own client, and note what the server acknowledged."""

import json
import math
import random
import threading
from collections import Counter
from contextlib import suppress
from itertools import count

from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from meshcue.client.config import Config
from meshcue.client.desktop_client import DesktopClient
from meshcue.client.following import call_to_the_end
from meshcue.client.session import Session
from meshcue.contract import catalogue
from meshcue.contract.errors import MeshCueError
from meshcue.home import Home
from tests.servers import eventually
from tests.stl_builder import box

# One call can meet many kills in a row, on a busy machine.
PATIENCE_SECONDS = 600
PEOPLE = ("Workshop", "Ben")


def client_of(url, token, folder):
    session = Session(Config(Home(folder / "client"), folder, url, token))
    session.retry_seconds = PATIENCE_SECONDS
    return DesktopClient(session, patience=math.inf)


class Ledger:
    """One project as its callers know it. Every write carries a text of its own, by which it is listed here."""

    def __init__(self, project):
        self.project = project
        self.marks, self.replies, self.submissions, self.versions = {}, {}, {}, {}
        self.files = {}
        """The bytes of each version."""
        self.sent = {}
        """The labels in each submission."""
        self.to_carry = {}
        """For each version, the labels that had been sent when its publisher began."""
        self.read = []
        self.events = []

    @property
    def labels(self):
        return [label for labels in self.sent.copy().values() for label in labels]


class Workload:
    def __init__(self, server, folder, *, projects=2, seed=0, tolerated=()):
        """A refusal with a code among `tolerated` is counted. Any other is a fault."""
        self.server, self.folder, self.seed, self.tolerated = server, folder, seed, tolerated
        self.tokens = {name: server.rest(name, "--reviewer").token for name in PEOPLE} | {"agent": server.local.token}
        self.ledgers = [Ledger(f"project-{number}") for number in range(projects)]
        self.faults, self.refusals = [], Counter()
        self._serial, self._clients, self._writers, self._followers = count(1), [], [], []
        self._finishing, self._closed = threading.Event(), threading.Event()

    def __enter__(self):
        for ledger in self.ledgers:
            agent = self._client("agent")
            self._publish(ledger, agent, random.Random(self.seed))
            agent.call("gate", {"project": ledger.project, "profile": "print"})
            self._writers.append(self._repeat(self._revise, ledger, agent, self._finishing))
            self._writers += [self._repeat(self._review, ledger, self._client(n), self._finishing) for n in PEOPLE]
            self._followers.append(self._repeat(self._wait, ledger, self._client("agent"), self._closed))
            self._followers.append(self._repeat(self._follow, ledger, None, self._closed))
        return self

    def __exit__(self, *unused):
        self._finishing.set()
        self._closed.set()
        for client in self._clients:
            client.backend.abort()
        for thread in self._writers + self._followers:
            thread.join(5)

    def finish(self):
        """Writers end what they have begun. Waiting agents and sockets go on."""
        self._finishing.set()
        eventually(lambda: not any(thread.is_alive() for thread in self._writers), PATIENCE_SECONDS)

    def acknowledged(self):
        kinds = ("marks", "replies", "submissions", "versions")
        return {kind: sum(len(getattr(ledger, kind)) for ledger in self.ledgers) for kind in kinds}

    def await_progress(self, *kinds):
        """Until one more of each kind has been acknowledged."""
        before = self.acknowledged()

        def has_progressed():
            assert not self.faults, self.faults
            return all(self.acknowledged()[kind] > before[kind] for kind in kinds or before)

        eventually(has_progressed, PATIENCE_SECONDS)

    def _client(self, name):
        self._clients.append(client_of(self.server.url, self.tokens[name], self.folder))
        return self._clients[-1]

    def _repeat(self, step, ledger, client, until):
        chance = random.Random(f"{self.seed} {next(self._serial)}")

        def run():
            while not until.wait(chance.uniform(0, 0.3)):
                try:
                    step(ledger, client, chance)
                except Exception as error:
                    if isinstance(error, MeshCueError) and error.code in self.tolerated:
                        self.refusals[error.code] += 1
                    elif not self._closed.is_set():
                        self.faults.append(f"{step.__name__} in {ledger.project}: {error!r}")

        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        return thread

    def _text(self):
        return f"text {next(self._serial)}"

    def _review(self, ledger, client, chance):
        note, point = self._text(), (chance.uniform(1, 9), chance.uniform(1, 9), 10)
        mark = client.call("mark", {"project": ledger.project, "point": point, "note": note})["mark"]
        ledger.marks[note] = mark["label"]
        if chance.random() < 0.5:
            self._reply(ledger, client, chance)
        note = self._text()
        sent = client.call("submit", {"project": ledger.project, "version": mark["version"], "note": note})
        ledger.submissions[note] = sent["submission"]["id"]
        ledger.sent[sent["submission"]["id"]] = [each["label"] for each in sent["submission"]["marks"]]

    def _reply(self, ledger, client, chance):
        if labels := ledger.labels:
            text, label = self._text(), chance.choice(labels)
            client.call("reply", {"project": ledger.project, "mark": label, "text": text})
            ledger.replies[text] = label

    def _revise(self, ledger, client, chance):
        self._publish(ledger, client, chance)
        if labels := ledger.labels:
            replies = {self._text(): chance.choice(labels) for _ in range(3)}
            calls = [{"operation": "reply", "input": {"mark": label, "text": text}} for text, label in replies.items()]
            # Where a write may be refused, only an atomic batch leaves the ledger certain.
            atomic = bool(self.tolerated) or chance.random() < 0.5
            client.call("batch", {"project": ledger.project, "calls": calls, "atomic": atomic})
            ledger.replies |= replies

    def _publish(self, ledger, client, chance):
        summary, labels, path = self._text(), ledger.labels, self.folder / f"{ledger.project}.stl"
        content = box((10, 10, 10 + next(self._serial) / 1000))
        path.write_bytes(content)
        # With progress to show, as on a terminal, the client follows a job. Without, it waits for one answer.
        client.report = (lambda progress: None) if chance.random() < 0.5 else None
        fields = {"project": ledger.project, "file": [str(path)], "summary": summary, "browser": False}
        answer = client.call("open", fields)
        assert not answer["reused"], "a retry was taken for a second publish"
        name = ledger.versions[summary] = answer["version"]["name"]
        ledger.files[name], ledger.to_carry[name] = content, labels

    def _wait(self, ledger, client, chance):
        fields = {"project": ledger.project}
        woken = call_to_the_end(client, catalogue.operation("wait"), fields | {"timeout": PATIENCE_SECONDS})
        client.backend.retry_seconds = PATIENCE_SECONDS
        if woken["submission"]:
            ledger.read.append(client.call("read", fields | {"picture": False})["submission"]["id"])

    def _follow(self, ledger, client, chance):
        """By the page's rule: connect again, and ask for what came after the last event."""
        after = ledger.events[-1] if ledger.events else 0
        address = f"ws://127.0.0.1:{self.server.port}/ws/projects/{ledger.project}?after={after}"
        headers = {"Authorization": f"Bearer {self.tokens['agent']}"}
        with suppress(OSError, WebSocketException), connect(address, proxy=None, additional_headers=headers) as socket:
            while not self._closed.is_set():
                with suppress(TimeoutError):
                    if (message := json.loads(socket.recv(timeout=0.5)))["type"] == "event":
                        ledger.events.append(message["number"])
