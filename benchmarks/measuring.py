"""Closest points and sections against trimesh, then the measuring operations over REST.

python -m benchmarks.measuring [CORPUS]

The largest STEP and STL files in CORPUS are measured too. trimesh needs rtree, shapely and networkx.

Times are by the clock: our closest points use every core, and trimesh's one. The calls on the tube ask about the same
few features, which the server keeps once it has recognised them, so only their first call shows what that costs.
"""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import trimesh

from benchmarks.harness import median_seconds, p95, print_table, running_server, seconds, verdict
from benchmarks.meshes import lumpy_torus
from models3d.geometry.importing import read_model
from models3d.geometry.nearest import closest_points
from models3d.geometry.scene import Mesh, Part, Scene
from models3d.geometry.sections.cutting import frame_of, section
from models3d.geometry.source import Source
from tests.stl_builder import stl

_POINTS = 2_000
# trimesh holds every candidate pair at once, which on slivers is gigabytes.
_PEER_BATCH = 250
_CALLS = 40


def models(corpus: Path | None) -> Iterator[tuple[str, Mesh]]:
    vertices, triangles = lumpy_torus(600_000)
    yield "lumpy torus", Mesh(vertices, triangles.astype(np.int32))
    for suffixes in ((".step", ".stp"), (".stl",)) if corpus else ():
        files = [path for path in corpus.rglob("*") if path.suffix.lower() in suffixes]
        for path in sorted(files, key=lambda path: -path.stat().st_size)[:3]:
            scene = read_model(Source(path.name, path, {}))[1]
            yield path.name, max(scene.meshes, key=lambda mesh: len(mesh.triangles))


def against_trimesh(name: str, mesh: Mesh) -> list[object]:
    """Both are warm. The points lie around the surface, 1% of its size away."""
    scene, peer = Scene([mesh], [Part("", 0)]), trimesh.Trimesh(mesh.vertices, mesh.triangles)
    random = np.random.default_rng(0)
    points = trimesh.sample.sample_surface(peer, _POINTS, seed=0)[0] + random.normal(0, peer.scale / 100, (_POINTS, 3))
    batches = np.split(points, _POINTS // _PEER_BATCH)
    expected = trimesh.proximity.closest_point(peer, batches[0])[1]
    assert (closest_points(scene, points).distances[:_PEER_BATCH] <= expected + 1e-9 * peer.scale).all()
    ours = median_seconds(lambda: closest_points(scene, points))
    theirs = seconds(lambda: [trimesh.proximity.closest_point(peer, batch) for batch in batches])
    planes = [(peer.bounds.mean(axis=0) + random.normal(0, peer.extents / 20), random.normal(size=3)) for _ in range(8)]
    our_cuts = median_seconds(lambda: [section(scene, frame_of(*plane)) for plane in planes]) / len(planes)
    their_cuts = median_seconds(lambda: [_peer_outlines(peer, *plane) for plane in planes]) / len(planes)
    return [name, f"{len(mesh.triangles):,}", _compared(ours, theirs, 20), _compared(our_cuts, their_cuts, 2)]


def _peer_outlines(peer: trimesh.Trimesh, point: np.ndarray, normal: np.ndarray) -> object:
    """As far as ours go: closed outlines in the plane, with their holes."""
    path = peer.section(plane_origin=point, plane_normal=normal)
    return path and path.to_2D()[0].polygons_full


def _compared(ours: float, theirs: float, target: float) -> str:
    return f"{ours * 1000:.1f} ms against {theirs * 1000:.0f}: {theirs / ours:.1f}x, {verdict(theirs / ours >= target)}"


def over_rest() -> Iterator[list[object]]:
    """A scan-like ring of 500,000 triangles, with a noisy ball of 82,000 and a finely drawn tube of 18,000."""
    random = np.random.default_rng(0)
    vertices, triangles = lumpy_torus(500_000)
    ball, tube = trimesh.creation.icosphere(6, 12), trimesh.creation.annulus(6, 10, 20, sections=2_250)
    ball.vertices += random.normal(0, 0.005, ball.vertices.shape)
    corners = np.concatenate([vertices[triangles], ball.triangles, tube.triangles + np.array([0, 0, 40])])

    def on_ring() -> list[float]:
        return (vertices[random.integers(len(vertices))] + random.normal(0, 0.1, 3)).tolist()

    def on_ball() -> list[float]:
        return ball.vertices[random.integers(len(ball.vertices))].tolist()

    def at(prefix: str, point: list[float]) -> str:
        return f"{prefix}:{','.join(map(str, point))}"

    def on_tube(radius: float, height: float) -> list[float]:
        angle = random.uniform(0, 2 * np.pi)
        return [radius * np.cos(angle), radius * np.sin(angle), height]

    with running_server() as server:
        agent = server.rest("benchmark")
        agent.open(project="p", file=[agent.upload(stl(corners), "model.stl")])
        mark, measure, fit, cut = (
            partial(getattr(agent, name), project="p") for name in ("mark", "measure", "fit", "section")
        )
        calls = {
            "mark": lambda: mark(point=on_ring()),
            "measure, two places": lambda: measure(a=at("surface", on_ring()), b=at("surface", on_ring())),
            "measure, a hole": lambda: measure(a=at("feature", on_tube(6, 40))),
            "measure, an edge": lambda: measure(a=at("edge", on_tube(6, 50))),
            "measure, two faces": lambda: measure(a=at("feature", on_tube(8, 50)), b=at("feature", on_tube(8, 30))),
            "measure, a point and a part": lambda: measure(a=at("point", on_ring()), b="model"),
            "fit, a cylinder from a place": lambda: fit(kind="cylinder", point=on_tube(6, 40)),
            "fit, a plane in a ball": lambda: fit(kind="plane", point=on_ring(), radius=2),
            "fit, a noisy sphere from a place": lambda: fit(kind="sphere", point=on_ball()),
            "section": lambda: cut(point=on_ring(), normal=random.normal(size=3).tolist(), geometry=True),
        }
        for name, call in calls.items():
            first, limit = seconds(call), 0.15 if name == "section" else 0.05
            slow = p95([seconds(call) for _ in range(_CALLS)])
            yield [name, f"{first * 1000:.0f} ms", f"{slow * 1000:.0f} ms", verdict(slow < limit)]


def main() -> None:
    corpus = Path(sys.argv[1]) if len(sys.argv) > 1 else None
    header = ["Model", "Triangles", f"{_POINTS:,} closest points", "A section"]
    print_table(header, (against_trimesh(*model) for model in models(corpus)))
    print_table(["Over REST, 600,000 triangles", "First", "p95", "Target"], over_rest())


if __name__ == "__main__":
    main()
