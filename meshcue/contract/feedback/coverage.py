"""Which of a surface a region covers: whole triangles, and cells of those that it covers in part.

Runs are a flat ascending list: a first index, how many, the next first index, and so on.

A triangle with `divisions` n is cut into n² equal cells. For the barycentric weights (w0, w1, w2) of a spot, let
i = floor(n·w1) and j = floor(n·w2). Its cell is 2·(i·n + j), plus 1 where n·w1 - i + n·w2 - j > 1. In (n·w1, n·w2) an
even cell has the corners (i, j), (i+1, j), (i, j+1), and an odd one (i+1, j), (i+1, j+1), (i, j+1). Numbers whose cell
lies outside the triangle are ignored, so a run may pass over them.
"""

from typing import Annotated

from pydantic import AfterValidator, Field

from meshcue.contract.operation import Index, Input

MOST_DIVISIONS = 1024


def _ascending(runs: list[int]) -> list[int]:
    firsts, counts = runs[::2], runs[1::2]
    if len(runs) % 2 or any(a + count > b for a, count, b in zip(firsts, counts, firsts[1:], strict=False)):
        raise ValueError("runs are pairs of a first index and a count, ascending and without overlap")
    return runs


Runs = Annotated[list[Index], AfterValidator(_ascending)]


class Cells(Input):
    face: Index
    divisions: Annotated[int, Field(ge=1, le=MOST_DIVISIONS)]
    runs: Runs


def _each_once(partial: list[Cells]) -> list[Cells]:
    if len({cells.face for cells in partial}) < len(partial):
        raise ValueError("each triangle has one entry")
    return partial


class Patch(Input):
    part_id: Index
    runs: Runs = Field(default_factory=list)
    """Whole triangles of the part's mesh."""
    partial: Annotated[list[Cells], AfterValidator(_each_once)] | None = None
