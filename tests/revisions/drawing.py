"""A block with details, often a pattern of holes and three equal screws beside it; and its revision."""

from dataclasses import dataclass, replace

import numpy as np

from tests.designs.design import Design, Detail
from tests.designs.details import DETAILS
from tests.designs.drawing import PITCH, draw, draw_detail

CELLS = 4
EDITS = ("resize", "move", "delete", "add", "pattern", "fillet", "remesh", "rename", "rigid", "lengthen", "parts")
SIDES = (12, 16, 24, 36, 64)


@dataclass(frozen=True)
class Version:
    block: Design
    """Without its details."""
    details: dict[str, Detail]
    screws: dict[str, tuple[float, float, float]]
    """Where each stands, in the block's frame and in the file's order."""
    prefix: str = "first"
    """Of its parts' names."""
    sides: int = 24


def draw_pair(seed, number):
    """The two versions and the names of the edits. Every third pair has several."""
    random = np.random.default_rng((seed, number))
    edits = [EDITS[(number - number // 3) % len(EDITS)]]
    if number % 3 == 2:
        edits = random.choice(EDITS, 3, replace=False).tolist()
    cells, kinds = random.permutation(CELLS).tolist(), random.choice(list(DETAILS), 4, replace=False).tolist()
    details = {f"detail {index}": draw_detail(random, kinds[index], cells[index]) for index in range(3)}
    if "pattern" in edits or random.random() < 0.2:
        x, y = details.pop("detail 2").at
        size = {"diameter": random.uniform(2, 4)}
        corners = [(x + across, y + along) for across in (-5, 5) for along in (-5, 5)]
        details |= {f"hole {index}": Detail("through_hole", at, size) for index, at in enumerate(corners)}
    has_screws = "parts" in edits or "rename" in edits or random.random() < 0.1
    screws = {f"screw {index}": (15 + 35 * index, -20, 0) for index in range(3 * has_screws)}
    old = Version(replace(draw(random.integers(1 << 30), CELLS), details=()), details, screws, sides=SIDES[number % 5])
    new, untouched = old, ["detail 0", "detail 1"]
    for edit in edits:
        if edit in ("resize", "move", "delete") and untouched:
            spare = None if "add" in edits else cells[3]
            new = _with_detail(new, untouched.pop(), edit, random, spare)
        elif edit == "add":
            new = replace(new, details=new.details | {"added": draw_detail(random, kinds[3], cells[3])})
        elif edit in _OTHERS:
            new = _OTHERS[edit](new, random)
    return old, new, edits


def _with_detail(version, name, edit, random, spare_cell=None):
    details, detail = dict(version.details), version.details[name]
    if edit == "delete":
        del details[name]
    elif edit == "move":
        at = np.add(detail.at, random.uniform(0.3, 2.5, 2) * random.choice([-1, 1], 2))
        if spare_cell is not None and random.random() < 0.3:
            at[0] = PITCH * (spare_cell + 0.5)
        details[name] = replace(detail, at=tuple(at.tolist()))
    else:
        sizes = list(detail.sizes)
        size = (
            random.choice(sizes)
            if detail.kind in ("blind_hole", "boss", "blind_slot", "counterbored_hole")
            else sizes[0]
        )
        low, high = DETAILS[detail.kind].ranges[size]
        step = random.uniform(0.03, 0.4) * (high - low) * (1 if detail.sizes[size] < (low + high) / 2 else -1)
        details[name] = replace(detail, sizes=detail.sizes | {size: detail.sizes[size] + step})
    return replace(version, details=details)


def _pattern(version, random):
    """One hole is edited, all shift or spread, or a fifth is added."""
    how = random.choice(["resize", "move", "delete", "shift", "spread", "fifth"])
    holes = {name: detail for name, detail in version.details.items() if name.startswith("hole")}
    middle, name = np.mean([hole.at for hole in holes.values()], axis=0), f"hole {random.integers(4)}"
    if how in ("move", "delete"):
        return _with_detail(version, name, how, random)
    if how == "resize":
        holes[name] = replace(holes[name], sizes={"diameter": holes[name].sizes["diameter"] + random.uniform(0.2, 2)})
    elif how == "fifth":
        holes["fifth"] = replace(holes[name], at=tuple(middle.tolist()))
    else:
        spread, shift = (random.uniform(1.1, 1.6), 0) if how == "spread" else (1, random.uniform(1, 5.5, 2) * (1, 0.5))
        places = {name: middle + shift + spread * (hole.at - middle) for name, hole in holes.items()}
        holes = {name: replace(hole, at=tuple(places[name].tolist())) for name, hole in holes.items()}
    return replace(version, details=version.details | holes)


def _block(version, **fields):
    return replace(version, block=replace(version.block, **fields))


def _fillet(version, random):
    block = version.block
    if block.edges == "sharp":
        return _block(version, edges=str(random.choice(["fillet", "rounded"])))
    if random.random() < 0.25:
        return _block(version, edges="sharp")
    return _block(version, edge_size=block.edge_size + random.uniform(0.2, 0.8) * (1 if block.edge_size < 1.65 else -1))


def _remesh(version, random):
    sides = random.choice([count for count in SIDES if count != version.sides])
    return replace(_block(version, halves=not version.block.halves), sides=int(sides))


def _rigid(version, random):
    other = draw(random.integers(1 << 30))
    turn = {"degrees": other.degrees, "about": other.about} if random.random() < 0.7 else {}
    return _block(version, shift=other.shift, **turn)


def _parts(version, random):
    screws, name = dict(version.screws), f"screw {random.integers(3)}"
    if random.random() < 0.4:
        del screws[name]
    else:
        screws[name] = tuple((screws[name] + random.uniform(1, 8, 3) * (1, -1, 1)).tolist())
    return replace(version, screws=screws)


_OTHERS = {
    "pattern": _pattern,
    "fillet": _fillet,
    "remesh": _remesh,
    "rigid": _rigid,
    "parts": _parts,
    "rename": lambda version, _: replace(version, prefix="second", screws=dict(reversed(version.screws.items()))),
    "lengthen": lambda version, random: _block(
        version, size=(version.block.size[0] + random.uniform(0.2, 15), *version.block.size[1:])
    ),
}
