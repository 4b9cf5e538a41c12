"""Random designs."""

import numpy as np

from tests.designs.design import Design, Detail
from tests.designs.details import DETAILS

PITCH = 30


def draw(seed, count=3):
    random = np.random.default_rng(seed)
    kinds = random.choice(list(DETAILS), count).tolist()
    return Design(
        size=(PITCH * count + random.uniform(0, 10), PITCH + random.uniform(0, 10), random.uniform(10, 16)),
        details=tuple(draw_detail(random, kind, cell) for cell, kind in enumerate(kinds)),
        edges=str(random.choice(["sharp", "fillet", "chamfer", "rounded"])),
        edge_size=random.uniform(0.8, 2.5),
        halves=bool(random.integers(2)),
        shift=tuple(random.uniform(-200, 200, 3).tolist()),
        degrees=random.uniform(0, 360),
        about=tuple(random.normal(size=3).tolist()),
    )


def draw_detail(random, kind, cell=0):
    at = (PITCH * (cell + 0.5) + random.uniform(-1, 1), PITCH / 2 + random.uniform(-1, 1))
    return Detail(kind, at, {name: random.uniform(*ends) for name, ends in DETAILS[kind].ranges.items()})
