"""SIGKILL at random moments, under the workload."""

import math
import random
import time
from dataclasses import dataclass

import psutil

from tests.faults.audit import audit
from tests.faults.workload import Workload
from tests.servers import Server, has_ended

_ORPHAN_SECONDS = 10


@dataclass(frozen=True)
class Outcome:
    counts: dict
    faults: list


def kill_and_find_orphans(server):
    process = psutil.Process(server.process.pid)
    # Frozen for an instant, so that it starts no child between the listing and its end.
    process.suspend()
    descendants = process.children(recursive=True)
    process.kill()
    deadline = time.monotonic() + _ORPHAN_SECONDS
    while (orphans := [each for each in descendants if not has_ended(each)]) and time.monotonic() < deadline:
        time.sleep(0.02)
    for orphan in orphans:
        orphan.kill()
    server.kill()
    return [f"process {orphan.pid} outlived the server" for orphan in orphans]


def run_kills(folder, kills, seed, seconds=math.inf, **settings):
    """After `seconds` it makes no more kills, and audits those that it has made."""
    chance, orphans, done, early = random.Random(seed), [], 0, 0
    deadline = time.monotonic() + seconds
    server = Server(folder / "home", **settings).start()
    try:
        with Workload(server, folder, seed=seed) as workload:
            workload.await_progress()
            while done < kills and time.monotonic() < deadline:
                # Every fifth falls while the server starts, or takes up what the last one left.
                if done % 5 == 1:
                    early += 1
                    server.process = server.spawn("serve", "--port", server.port)
                    time.sleep(chance.uniform(0, 3))
                else:
                    if done:
                        server.start(server.port)
                        workload.await_progress(chance.choice(["marks", "versions"]))
                    time.sleep(chance.uniform(0, 1.5))
                orphans += kill_and_find_orphans(server)
                done += 1
            if done:
                server.start(server.port)
            faults = orphans + audit(workload)
            counts = {"kills": done, "kills during start-up": early} | workload.acknowledged() | _counted(server)
        return Outcome(counts, faults)
    finally:
        if not server.process.stdout.closed:
            server.kill()


def _counted(server):
    """The last two show that kills fell in the middle of work."""
    rows = {
        "events": "reviews_event",
        "marks carried": "reviews_placement",
        "jobs cut off and sent again": "models3d_job WHERE status = 'failed'",
        "gates resumed": "reviews_event WHERE kind = 'checked' AND actor = 'MeshCue'",
    }
    return {name: server.sql(f"SELECT count(*) FROM {table}")[0][0] for name, table in rows.items()}
