"""Kills a server at random moments while people write and agents publish, then audits its record."""

import argparse
import math
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks.harness import print_table
from tests.faults.killing import run_kills
from tests.services import Postgres


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--postgres", action="store_true", help="on a throwaway Postgres in place of SQLite")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=math.inf, help="make no more kills after this long")
    options = parser.parse_args()
    with ExitStack() as held:
        folder = Path(held.enter_context(tempfile.TemporaryDirectory()))
        # Empty selects SQLite, whatever the shell has set.
        address = held.enter_context(Postgres()).new_database() if options.postgres else ""
        outcome = run_kills(folder, options.kills, options.seed, options.seconds, DATABASE_URL=address, REDIS_URL="")
    rows = [*outcome.counts.items(), ("broken promises", len(outcome.faults))]
    print_table(["What", "Postgres" if options.postgres else "SQLite"], rows)
    sys.exit("\n".join(outcome.faults) or None)


if __name__ == "__main__":
    main()
