"""A version's files, and its marks with what is true of each."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from OCP.BRep import BRep_Builder
from OCP.TopLoc import TopLoc_Location
from OCP.TopoDS import TopoDS_Compound

from models3d.geometry.brep.authoring import Document
from models3d.geometry.placements import place_points
from tests.cad_builder import box, moved
from tests.designs.building import build, pose, write_stl
from tests.designs.design import Expected
from tests.designs.details import DETAILS
from tests.designs.drawing import PITCH, draw_detail
from tests.designs.solids import turned


@dataclass(frozen=True)
class Truth:
    """A mark that lies at `point` in the file's frame."""

    point: np.ndarray
    expected: Expected
    owner: object
    """Where its detail or screw stands in the block's frame."""
    thickness: float | None = None


def write(version, folder, name):
    """Its STEP and STL files, and its marks by a name that holds in both versions."""
    design = replace(version.block, details=tuple(version.details.values()))
    shape, expected = build(design)
    document, merged, builder = Document(), TopoDS_Compound(), BRep_Builder()
    builder.MakeCompound(merged)
    builder.Add(merged, shape)
    components = [(document.part(f"{version.prefix} block", shape), moved())]
    if version.screws:
        screw = turned([(4, 3), (4, 0), (2, 0), (2, -12)])
        label = document.part(f"{version.prefix} screw", screw)
        for at in version.screws.values():
            placement = moved(*design.shift, design.degrees, design.about).Multiplied(moved(*at))
            components.append((label, placement))
            builder.Add(merged, screw.Moved(TopLoc_Location(placement)))
    document.assembly("all", components[:: 1 if version.prefix == "first" else -1])
    document.write_step(folder / f"{name}.step")
    write_stl(folder / f"{name}.stl", merged, version.sides)
    return _marks(version, expected)


@cache
def _count(kind):
    detail = draw_detail(np.random.default_rng(0), kind)
    return len(DETAILS[kind].make(box(PITCH, PITCH, 12, (0, 0, -12)), *detail.at, 12, **detail.sizes)[1])


def _marks(version, expected):
    (length, width, thick), waiting = version.block.size, list(expected)
    marks = {
        "top": (Expected((2 * PITCH, width - 3.2, 0), "plane"), None, thick),
        "bottom": (Expected((PITCH, 3.2, -thick), "plane"), None, thick),
        "side": (Expected((3 * PITCH, 0, -thick / 2), "plane"), None, width),
        "end": (Expected((length, width - 3.2, -thick / 2), "plane"), None, length),
    }
    for name, detail in reversed(version.details.items()):
        for index in range(_count(detail.kind)):
            marks[f"{name} {detail.kind} {index}"] = waiting.pop(), detail.at, None
    marks |= {f"edge {one.kind} {index}": (one, None, None) for index, one in enumerate(waiting[:-1])}
    for name, at in version.screws.items():
        shank = Expected(tuple(np.add(at, (2, 0, -6))), "cylinder", {"diameter": 4})
        marks[name] = shank, at, 4
    matrix = pose(version.block)
    return {name: Truth(place_points(matrix, np.array(one.point)), one, *more) for name, (one, *more) in marks.items()}


def fates(before, after, *, is_posed_anew):
    """The statuses that are right. Only a blend that had to follow a resized boss may be called either of two."""
    if after is None:
        return {"lost"}
    old, new = before.expected, after.expected
    if any(abs(new.dimensions[name] - size) > 1e-9 for name, size in old.dimensions.items()):
        return {"changed"}
    if before.owner != after.owner:
        return {"moved"}
    if old.point != new.point:
        return {"changed", "moved"} if old.dimensions else {"changed"}
    return {"moved" if is_posed_anew else "unchanged"}
