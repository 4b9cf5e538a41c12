"""Runs the benchmarks one after another, each in a process of its own, and prints their tables as Markdown."""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent
_ASSEMBLY = "step/Mantis_MGN12_KlickyNG_including_dock v6.step"


def plan(corpus: Path | None) -> list[list[object]]:
    """Each run's module and arguments. Nothing was tuned to these seeds."""

    def real(*flags: str, inside: str = "") -> list[object]:
        return [*flags, corpus.resolve() / inside] if corpus else []

    return [
        ["operations", *real("--step", inside=_ASSEMBLY)],
        ["starting"],
        ["loop"],
        ["importing", *real()],
        ["importing", "--growth"],
        ["importing", "--refusals"],
        ["features", "--seed", 60_211, *real("--corpus")],
        ["measuring", *real()],
        ["page"],
        ["rendering", *real()],
        ["carrying", "--seed", 5_113, *real("--corpus", inside="step")],
        ["comparing", "--seed", 4_177, "--parts", 20],
        ["checks"],
        ["watching"],
        ["load"],
        ["load", "--scaled"],
        ["queueing"],
        ["lists"],
        ["history"],
        ["keeping"],
        ["faults", "--seed", 1],
        ["faults", "--seed", 1, "--postgres"],
        ["outages", "--seed", 1],
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--corpus", type=Path, help="a folder of real files with a manifest.json")
    parser.add_argument("--only", nargs="+", choices=list({name: None for name, *_ in plan(None)}), metavar="NAME")
    options = parser.parse_args()
    # Idle BLAS threads spin, which would take a core from the server.
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    failed = []
    for name, *words in plan(options.corpus):
        if options.only and name not in options.only:
            continue
        command = [f"benchmarks.{name}", *map(str, words)]
        print(f"\n## {' '.join(command)}", flush=True)
        start = time.monotonic()
        if subprocess.call([sys.executable, "-m", *command], cwd=ROOT, env=environment):
            failed.append(command[0])
        print(f"\nThat took {time.monotonic() - start:.0f} s.", flush=True)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else None)


if __name__ == "__main__":
    main()
