"""What must hold after any fault. Rows are read straight from the database, so that asking mends nothing."""

import hashlib
import json
import time

from meshcue.contract.names import label_of
from tests.geometry.display.reading import read_display

_SETTLE_SECONDS = 120
_OF_PROJECT = "project_id = (SELECT id FROM reviews_project WHERE slug = %s)"


def audit(workload, seconds=_SETTLE_SECONDS):
    """Ends the writing, and gives a line for each broken promise."""
    workload.finish()
    server, deadline = workload.server, time.monotonic() + seconds
    while (found := list(_behind(server, workload.ledgers))) and time.monotonic() < deadline:
        time.sleep(0.3)
    for ledger in workload.ledgers:
        for check in (_writes, _events, _follow_ups, _versions):
            found += [f"{ledger.project}: {line}" for line in check(server, ledger)]
    if not server.env.get("DATABASE_URL"):
        found += _differences("SQLite's own check", [("ok",)], server.sql("PRAGMA integrity_check"))
    return workload.faults + found


def _differences(what, expected, found):
    if expected != found:
        missing, extra = ([each for each in a if each not in b] for a, b in ((expected, found), (found, expected)))
        yield f"{what}: {len(found)} for {len(expected)}; missing {missing[:5]}, unexpected {extra[:5]}"


def _rows(server, ledger, columns, table, rest=""):
    return server.sql(f"SELECT {columns} FROM {table} WHERE {_OF_PROJECT} {rest}", ledger.project)


def _behind(server, ledgers):
    """What has yet to catch up by itself."""
    yield from _differences("running jobs", [], server.sql("SELECT operation FROM models3d_job WHERE ended IS NULL"))
    for ledger in ledgers:
        public = _rows(server, ledger, "number", "reviews_event", "AND private_to = '' ORDER BY number")
        yield from _differences("events on the socket", [number for (number,) in public], ledger.events)
        yield from _differences("submissions that the agent read", sorted(ledger.sent), ledger.read)


def _writes(server, ledger):
    """Exactly those that were acknowledged, once each, under the names that their answers gave."""
    marks = _rows(server, ledger, "note, number", "reviews_mark")
    replies = _rows(server, ledger, "r.text, m.number", "reviews_reply r JOIN reviews_mark m ON m.id = r.mark_id")
    stored = {
        "marks": [(note, label_of(number)) for note, number in marks],
        "replies": [(text, label_of(number)) for text, number in replies],
        "submissions": _rows(server, ledger, "note, number", "reviews_submission"),
        "versions": _rows(server, ledger, "summary, name", "reviews_version"),
    }
    for kind, rows in stored.items():
        yield from _differences(kind, sorted(getattr(ledger, kind).items()), sorted(rows))
    listed = server.local.submissions(project=ledger.project, limit=5000)["submissions"]
    sent = sorted((entry["id"], entry["labels"]) for entry in listed)
    yield from _differences("marks in submissions", sorted(ledger.sent.items()), sent)
    yield from _differences("marks sent once", sorted(set(ledger.labels)), sorted(ledger.labels))


def _events(server, ledger):
    events = _rows(server, ledger, "number, kind", "reviews_event", "ORDER BY number")
    last = server.local.status(project=ledger.project)["event"]
    yield from _differences("event numbers", list(range(1, last + 1)), [number for number, _ in events])
    told = {"published": ledger.versions, "submitted": ledger.submissions, "replied": ledger.replies}
    for kind, writes in told.items():
        yield from _differences(f"{kind} events", [kind] * len(writes), [each for _, each in events if each == kind])


def _follow_ups(server, ledger):
    details = [
        each for (each,) in _rows(server, ledger, "CAST(details AS text)", "reviews_event", "AND kind = 'checked'")
    ]
    # The first version came before the gate.
    gated = sorted(set(ledger.files) - {"v1"})
    yield from _differences("gates run", gated, sorted(json.loads(each)["version"] for each in details))
    tables = "reviews_placement p JOIN reviews_version v ON v.id = p.version_id"
    number = "(SELECT number FROM reviews_mark WHERE id = p.mark_id)"
    rows = _rows(server, ledger, f"v.name, {number}", tables, "AND p.anchors IS NOT NULL")
    carried = {(name, label_of(number)) for name, number in rows}
    owed = {(name, label) for name, labels in ledger.to_carry.items() for label in labels}
    yield from _differences("marks left uncarried", [], sorted(owed - carried))


def _versions(server, ledger):
    for name, content in ledger.files.items():
        fields = {"project": ledger.project, "version": name}
        scene = server.local.scene(**fields)
        display = server.local.raw("GET", scene["files"][0]["url"])
        if display.status != 200 or read_display(display.body).manifest.meshes[0].pieces[0].triangle_count != 12:
            yield f"the display file of {name} does not load"
        if scene["version"]["model"]["sha256"] != hashlib.sha256(content).hexdigest():
            yield f"{name} holds another file"
        address = server.local.original(**fields)["download"]["url"]
        if server.local.raw("GET", address.removeprefix(server.url)).body != content:
            yield f"the original of {name} differs"
        # It reads the stored geometry.
        server.local.query(**fields, point=(5, 5, 10))
