"""One call of every operation, on a project that has two versions and a mark. Each can be repeated."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks.harness import seconds, worker_peak_mib
from tests.servers import Rest, Server
from tests.teams import Visitor

Fields = dict[str, Any]
PROJECT = {"project": "tour"}
OWNER = "tour"


def settled(rest: Rest, answer: Fields) -> Fields:
    """The answer itself, where the server gave a job for it."""
    while set(answer) == {"job"} and answer["job"]["status"] == "running":
        answer = rest.job(job=answer["job"]["id"], timeout=30)
        assert "error" not in answer["job"], answer
    return answer["job"].get("answer", answer) if set(answer) == {"job"} else answer


@dataclass(frozen=True)
class Stop:
    operation: str
    fields: Fields | Callable[[], Fields] = field(default_factory=dict)
    """A function makes what the call needs first, and is not timed."""
    by: str = "agent"
    heavy: bool = False
    """Its time may depend on the model's size."""


class Tour:
    def __init__(self, server: Server, first: Path, second: Path) -> None:
        self.server, self.file = server, second
        self.agent = server.local.having({"MeshCue-Owner": OWNER})
        self.person = server.rest("administrator", "--admin")
        self.numbers = count()
        script = self.agent.upload(b"width = 10;\n", "design.py")
        self.importing = seconds(lambda: self.publish(first)), worker_peak_mib(server)
        """On a server that has just started."""
        self.point = self.agent.query(box=[[-1e6] * 3, [1e6] * 3], facing=[0, 0, 1], limit=1, **PROJECT)["hits"][0][
            "point"
        ]
        self.send()
        self.pixel = self.agent.render(view="top", **PROJECT)["marks"][0]["pixel"]
        self.publish(second, source=[script])

    def publish(self, path: Path, **fields: Any) -> None:
        with path.open("rb") as file:
            upload = self.agent.upload(file.read(), path.name)
        units = {"units": "mm"} if path.suffix == ".stl" else {}
        settled(self.agent, self.agent.open(file=[upload], **units, **fields, **PROJECT))

    def draft(self) -> Fields:
        return {"mark": self.person.mark(point=self.point, note="Thicker here", **PROJECT)["mark"]["label"]}

    def send(self) -> Fields:
        made = self.draft()
        self.person.submit(**PROJECT)
        return made

    def guest(self) -> Fields:
        Visitor(self.server).join(self.agent.invite(**PROJECT)["url"])
        return {"member": self.person.members(**PROJECT)["members"][-1]["member"]}

    def invite(self) -> Fields:
        self.agent.invite(**PROJECT)
        return {"invite": self.agent.members(**PROJECT)["invites"][-1]["invite"]}

    def webhook(self) -> Fields:
        return {"webhook": self.person.add_webhook(**self.quiet_hook())["webhook"]["id"]}

    def quiet_hook(self) -> Fields:
        """On a project where nothing happens, so that it costs the other calls nothing."""
        return {"address": f"{self.server.url}/healthz", **self.spare_project()}

    def spare_project(self) -> Fields:
        name = f"spare-{next(self.numbers)}"
        self.agent.open(project=name, file=[self.agent.upload(b"OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n", "a.off")])
        return {"project": name}

    def doomed_project(self) -> Fields:
        spare = self.spare_project()
        return spare | {"confirm": spare["project"]}

    def job(self) -> Fields:
        started = self.agent.having({"Prefer": "respond-async"}).export(format="stl", **self.spare_project())
        settled(self.agent, started)
        return {"job": started["job"]["id"]}

    def archive(self) -> Fields:
        url = settled(self.person, self.person.export_project(**PROJECT))["download"]["url"]
        path = self.file.with_name("tour.meshcue.zip")
        path.write_bytes(self.person.raw("GET", url.removeprefix(self.server.url)).body)
        return {"file": [path], "name": f"copy-{next(self.numbers)}"}

    def stops(self) -> list[Stop]:
        at = {"point": self.point}
        point = ",".join(map(str, self.point))
        is_flat = self.agent.feature(**at, **PROJECT)["feature"]["kind"] in ("plane", "freeform")
        shape = [
            Stop("precheck", {"file": [self.file]}),
            Stop("open", {"file": [self.file]}),
            Stop("scene"),
            Stop("describe"),
            Stop("mark", at | {"note": "Thicker here"}),
            Stop("preview", at | {"kind": "region"}),
            Stop("feature", at),
            Stop("query", {"points": [self.point]}),
            Stop("fit", at | {"kind": "plane" if is_flat else "cylinder"}),
            Stop("measure", {"a": point, "b": "0,0,0"}),
            Stop("section", {"point": self.point, "normal": [1, 0.1, 0]}),
            Stop("render", lambda: {"size": [1024 - next(self.numbers), 768]}),
            Stop("pick", {"view": "top", "pixel": self.pixel}),
            Stop("compare"),
            Stop("marks"),
            Stop("place_mark", at | {"mark": "A", "version": "v2"}, "person"),
            Stop("validate", {"profile": "print"}),
            Stop("check_map", {"kind": "thickness"}),
            Stop("export", {"format": "3mf"}),
            Stop("original"),
            Stop("report", {"format": "html"}),
            Stop("export_project", by="person"),
            Stop("import_project", self.archive, "person"),
        ]
        return [replace(stop, heavy=True) for stop in shape] + self.records()

    def records(self) -> list[Stop]:
        plain = ("inspect", "projects", "status", "submissions", "timeline", "members", "profiles", "upload_url")
        return [
            *map(Stop, (*plain, "source", "build_status", "approval", "invite", "unlock", "gate_status")),
            Stop("search", {"text": "thicker"}),
            Stop("batch", {"calls": [{"operation": "status"}, {"operation": "submissions"}], **PROJECT}),
            Stop("job", self.job),
            Stop("cancel", self.job),
            Stop("edit_mark", lambda: self.draft() | {"note": "Thinner"}, "person"),
            Stop("drafts", by="person"),
            Stop("delete_mark", self.draft, "person"),
            Stop("finish", lambda: self.draft() and {}),
            Stop("submit", lambda: self.draft() and {}, "person"),
            Stop("wait", {"timeout": 0}),
            Stop("read"),
            Stop("echo", {"submission": 1, "summary": "A: thicker."}),
            Stop("reply", {"mark": "A", "text": "On it."}),
            Stop("retract", lambda: {"mark": self.agent.mark(point=self.point, **PROJECT)["mark"]["label"]}),
            Stop("approve", {"version": "v2", "decision": "approved"}, "person"),
            Stop("propose", {"version": "v2", "values": {}}, "person"),
            Stop("report_build", {"status": "idle"}),
            Stop("await_proposal", {"timeout": 0}),
            Stop("activate", {"version": "v2"}),
            Stop("retain", {"keep": 0}),
            Stop("declare", {"up": "z"}),
            Stop("gate", {"profile": "none"}),
            Stop("save_profile", {"name": "resin", "base": "print", "limits": {"wall": 0.5}}),
            Stop("phone", {"off": True}),
            Stop("revoke_invite", self.invite),
            Stop("set_member", lambda: self.guest() | {"role": "viewer"}, "person"),
            Stop("remove_member", self.guest, "person"),
            Stop("edit_project", lambda: {"title": f"Tour {next(self.numbers)}"}, "person"),
            Stop("delete_project", self.doomed_project, "person"),
            Stop("add_webhook", self.quiet_hook, "person"),
            Stop("webhooks", by="person"),
            *(Stop(f"{verb}_webhook", self.webhook, "person") for verb in ("test", "retry", "remove")),
        ]
