"""Installs programs from conda-forge, on a machine that has no conda client.

Usage: python scripts/conda_forge.py FOLDER PACKAGE...
"""

import asyncio
import sys
from importlib import import_module


async def main(folder: str, *packages: str) -> None:
    # It is installed only where it is needed, so a type checker cannot count on it.
    rattler = import_module("rattler")
    records = await rattler.solve(["conda-forge"], packages, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, target_prefix=folder, show_progress=False)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
