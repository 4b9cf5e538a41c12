"""Takes Postgres and Redis away from a web process and a worker at random moments, then audits their record."""

import argparse
import random
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

from benchmarks.harness import print_table
from tests.faults.audit import audit
from tests.faults.workload import Workload
from tests.scaled.teams import Team, at_once
from tests.services import Postgres, Redis

# The longest is past a call's patience with either service, and past the life of a key in Redis.
_AWAY_SECONDS = (0, 0.3, 1, 3, 6, 12)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--outages", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chance, recoveries = random.Random(options.seed), defaultdict(list)
    with ExitStack() as held:
        folder = Path(held.enter_context(tempfile.TemporaryDirectory()))
        postgres, redis = held.enter_context(Postgres()), held.enter_context(Redis())
        kinds = {
            "Postgres crashes": [postgres.crashed],
            "Redis crashes": [redis.stopped],
            "Both crash": [postgres.crashed, redis.stopped],
            "Postgres freezes": [postgres.frozen],
            "Redis freezes": [redis.frozen],
        }
        services = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
        team = held.enter_context(Team(folder, MESHCUE_FILES=str(folder / "files"), **services))
        server, _ = at_once(team.web, team.worker)
        workload = held.enter_context(Workload(server, folder, seed=options.seed))
        workload.await_progress()
        for kind in chance.choices(list(kinds), k=options.outages):
            time.sleep(chance.random())
            with ExitStack() as outage:
                for away in kinds[kind]:
                    outage.enter_context(away())
                time.sleep(chance.choice(_AWAY_SECONDS))
            back = time.monotonic()
            workload.await_progress()
            recoveries[kind].append(time.monotonic() - back)
        faults = audit(workload)
    rows = [(kind, len(seconds), f"{max(seconds):.1f} s") for kind in kinds if (seconds := recoveries[kind])]
    print_table(["Outage", "Times", "Longest until every kind of write was acknowledged again"], rows)
    print_table(["What", "Count"], [*workload.acknowledged().items(), ("broken promises", len(faults))])
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
