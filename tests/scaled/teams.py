"""Several MeshCue processes that serve one team, each with a data folder of its own."""

import json
import secrets
from concurrent.futures import ThreadPoolExecutor

import psutil

from tests.servers import Folder, Rest, Server
from tests.stl_builder import box


class Worker(Folder):
    def start(self, *options):
        self.process = self.spawn("worker", *options)
        announced = json.loads(self.process.stdout.readline())
        assert "queues" in announced, announced
        return self

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def geometry_processes(self):
        return [process for queue in psutil.Process(self.process.pid).children() for process in queue.children()]

    kill = Server.kill


class Team:
    def __init__(self, root, **settings):
        self.root = root
        self.settings = {"MESHCUE_SECRET_KEY": secrets.token_hex(32)} | settings
        self.members = []

    def __enter__(self):
        return self

    def __exit__(self, *unused):
        for member in self.members:
            if hasattr(member, "process") and not member.process.stdout.closed:
                member.kill()

    def member(self, kind=Folder, **settings):
        made = kind(self.root / secrets.token_hex(4), **self.settings | settings)
        self.members.append(made)
        return made

    def web(self, **settings):
        return self.member(Server, **settings).start()

    def worker(self, *options, **settings):
        return self.member(Worker, **settings).start(*options)


def at_once(*calls):
    with ThreadPoolExecutor(len(calls)) as threads:
        return [running.result() for running in [threads.submit(call) for call in calls]]


def through(server, rest):
    """The same caller, at another web process."""
    return Rest(server, rest.token)


def publish(rest, project, data=None, name="box.stl", **fields):
    return rest.open(project=project, file=[rest.upload(data or box(), name)], **fields)


def begin_publishing(rest, project, data):
    """The job's id."""
    return publish(rest.having({"Prefer": "respond-async"}), project, data)["job"]["id"]
