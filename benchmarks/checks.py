"""The quality gate: `python -m benchmarks.checks`."""

import itertools
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import trimesh

from benchmarks.harness import p95, print_table, running_server, seconds, verdict
from benchmarks.meshes import lumpy_torus, write_mesh
from meshcue.contract.quality.profiles import BUILT_IN
from models3d.geometry.checks.prn.pieces import pieces_of
from models3d.geometry.checks.prn.sampling import cell_batches, divisions_of
from models3d.geometry.checks.prn.soundings import walls
from models3d.geometry.checks.registry import CHECKS
from models3d.geometry.checks.shells import shells_of
from models3d.geometry.checks.subject import File, Subject
from models3d.geometry.scene import Mesh, Part, Scene
from models3d.tasks.checks import due_ids
from models3d.workers.process import reuse_freed_memory
from tests.geometry.meshes import box, placement

Row = tuple[str, str, str, str]
RUNS = 20


def torus(count: int) -> Callable[[], Scene]:
    """Each scene is new, so nothing is known about it."""
    vertices, triangles = lumpy_torus(count)
    return lambda: Scene([Mesh(vertices, triangles.astype(np.int32))], [Part("", 0)])


def run(profile: str, scene: Scene) -> None:
    levels, subject = BUILT_IN[profile].levels, Subject([File(scene)], BUILT_IN[profile].limits)
    for check in due_ids(levels, "quick"):
        assert not CHECKS[check].judge(subject, levels[check]).unfinished


def under(name: str, taken: float, target: float) -> Row:
    return name, f"{taken * 1000:,.1f} ms", f"{target * 1000:,.0f} ms", verdict(taken < target)


def in_process(timed: Callable[[Callable[[], object]], float]) -> Iterator[Row]:
    for count, target in ((50_000, 0.02), (200_000, 0.25)):
        make = torus(count)
        run("web", make())
        times = [timed(lambda: run("web", make())) for _ in range(RUNS)]  # noqa: B023
        yield under(f"`web`, {count:,} triangles, p95", p95(times), target)
    make = torus(200_000)

    def ours() -> object:
        shells = shells_of(make().meshes[0])
        return shells.open_sides, shells.flipped_sides, shells.pinched_vertices, shells.body_count, shells.volumes

    def theirs() -> object:
        mesh = make().meshes[0]
        peer = trimesh.Trimesh(mesh.vertices, mesh.triangles)
        return peer.is_watertight, peer.is_winding_consistent, peer.body_count, peer.volume

    ratio = min(timed(theirs) for _ in range(3)) / min(timed(ours) for _ in range(3))
    yield "Topology against trimesh, 200,000 triangles", f"{ratio:.1f}x", "2x", verdict(ratio >= 2)
    make = torus(600_000)
    yield under("`print`, 600,000 triangles", timed(lambda: run("print", make())), 5)
    (piece,) = pieces_of(Subject([File(make())], BUILT_IN["print"].limits))
    samples = list(cell_batches(piece, divisions_of(piece, 1)))
    for name in ("with building its tree", "with its tree built"):
        rate = sum(len(some.areas) for some in samples) / timed(lambda: [walls(piece, some) for some in samples])
        yield f"Thickness, 600,000 triangles, {name}", f"{rate:,.0f} a second", "300,000", verdict(rate >= 300_000)
    moves = [placement(move=2 * np.array(steps)) for steps in itertools.product(range(10), repeat=3)]
    stack = Scene([box()], [Part("", 0, move) for move in moves])
    yield "`assembly`, 1,000 stacked placings of one box", f"{timed(lambda: run('assembly', stack)):.2f} s", "", ""
    scatter = np.random.default_rng(0).uniform(0, 60, (1000, 3))
    heap = Scene([box() for _ in scatter], [Part("", index, placement(move=at)) for index, at in enumerate(scatter)])
    yield "`assembly`, 1,000 scattered meshes", f"{timed(lambda: run('assembly', heap)):.2f} s", "", ""


def over_http() -> Iterator[Row]:
    with running_server() as server, tempfile.TemporaryDirectory() as folder:
        agent = server.local
        for count, target in ((50_000, 0.02), (200_000, 0.25)):
            imported, cold = [], []
            for seed in range(RUNS + 4):
                data = write_mesh(Path(folder, "model.stl"), *lumpy_torus(count, seed)).read_bytes()
                start = time.perf_counter()
                file = [agent.upload(data, "model.stl")]
                if seed % 6:
                    agent.precheck(file=file)
                    start = time.perf_counter()
                agent.validate(file=file, profile="web")
                (imported if seed % 6 else cold).append(time.perf_counter() - start)
            yield under(f"`web` over HTTP, {count:,} triangles, imported, p95", p95(imported), target)
            yield (
                f"`web` over HTTP, {count:,} triangles, from a cold file",
                f"{np.median(cold[1:]) * 1000:,.0f} ms",
                "",
                "",
            )


if __name__ == "__main__":
    reuse_freed_memory()  # as in a worker, and for the peer too
    print_table(("What", "Measured", "Target", ""), itertools.chain(in_process(seconds), over_http()))
