"""What Postgres and Celery add to a pick. It needs what `scripts/environment.py services` installs."""

import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests import services
from tests.scaled.teams import Team, publish

ROUNDS = int(sys.argv[1]) if sys.argv[1:] else 200


def pick(agent):
    start = time.perf_counter()
    agent.pick(project="box", pixel=(400, 300))
    return (time.perf_counter() - start) * 1000


def main():
    with (
        tempfile.TemporaryDirectory() as root,
        services.Postgres() as postgres,
        services.Redis() as redis,
        Team(Path(root), DATABASE_URL="", REDIS_URL="") as team,
    ):
        scaled = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url, "MESHCUE_FILES": f"{root}/files"}
        team.worker(**scaled)
        agents = {
            "embedded": team.web().local,
            "Postgres": team.web(DATABASE_URL=postgres.new_database()).local,
            "Postgres and Celery": team.web(**scaled).local,
        }
        for agent in agents.values():
            publish(agent, "box")
        for callers in (1, 4):
            times = {name: [] for name in agents}
            with ThreadPoolExecutor(callers) as threads:
                # In turns, so that other load falls on all alike. The first turn warms up.
                for turn in range(ROUNDS // 20 + 1):
                    for name, agent in agents.items():
                        measured = list(threads.map(pick, [agent] * 20))
                        times[name] += measured if turn else []
            for name, taken in times.items():
                p95 = statistics.quantiles(taken, n=20)[-1]
                print(f"{callers} at once, {name}: median {statistics.median(taken):.1f} ms, p95 {p95:.1f} ms")


if __name__ == "__main__":
    main()
