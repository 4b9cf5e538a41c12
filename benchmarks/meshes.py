"""Large model files, made on the spot."""

import zipfile
from pathlib import Path

import numpy as np

from tests.stl_builder import stl


def lumpy_torus(triangle_count: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """A closed, scan-like surface about 100 across, with about that many triangles."""
    side = int((triangle_count / 2) ** 0.5)
    around, through = np.meshgrid(*[np.linspace(0, 2 * np.pi, side, endpoint=False)] * 2, indexing="ij")
    phase = np.random.default_rng(seed).uniform(0, 6)
    tube = 14 + 1.5 * np.sin(7 * around + phase) * np.cos(5 * through)
    ring = 35 + tube * np.cos(through)
    vertices = np.stack([ring * np.cos(around), ring * np.sin(around), tube * np.sin(through)], -1).reshape(-1, 3)
    here = np.arange(side * side).reshape(side, side)
    right, up = np.roll(here, -1, 0), np.roll(here, -1, 1)
    triangles = np.stack([here, right, np.roll(right, -1, 1), here, np.roll(right, -1, 1), up], -1).reshape(-1, 3)
    return vertices.astype(np.float32), triangles


def _lines(template: str, rows: np.ndarray) -> bytes:
    blocks = np.array_split(rows, len(rows) // 100_000 + 1)
    return b"".join((template * len(block) % tuple(block.ravel().tolist())).encode() for block in blocks)


def write_mesh(path: Path, vertices: np.ndarray, triangles: np.ndarray) -> Path:
    """In the format of the suffix: STL, OBJ or 3MF."""
    if path.suffix == ".stl":
        path.write_bytes(stl(vertices[triangles]))
    elif path.suffix == ".obj":
        path.write_bytes(_lines("v %.6f %.6f %.6f\n", vertices) + _lines("f %d %d %d\n", triangles + 1))
    else:
        _write_3mf(path, vertices, triangles)
    return path


def _write_3mf(path: Path, vertices: np.ndarray, triangles: np.ndarray) -> None:
    schemas = "http://schemas.microsoft.com/3dmanufacturing"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(
            "_rels/.rels",
            '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
            f'<Relationship Id="r" Target="/3D/3dmodel.model" Type="{schemas}/2013/01/3dmodel"/></Relationships>',
        )
        with archive.open("3D/3dmodel.model", "w", force_zip64=True) as model:
            model.write(f'<model unit="millimeter" xmlns="{schemas}/core/2015/02">\n'.encode())
            model.write(b'<resources><object id="1" type="model"><mesh>\n<vertices>\n')
            model.write(_lines('<vertex x="%.7g" y="%.7g" z="%.7g"/>\n', vertices))
            model.write(b"</vertices>\n<triangles>\n")
            model.write(_lines('<triangle v1="%d" v2="%d" v3="%d"/>\n', triangles))
            model.write(b'</triangles>\n</mesh></object></resources><build><item objectid="1"/></build></model>')


def revised_pair(folder: Path, triangle_count: int, seed: int) -> tuple[Path, Path]:
    """The second has a bump."""
    vertices, triangles = lumpy_torus(triangle_count, seed)
    first = write_mesh(folder / "first.stl", vertices, triangles)
    vertices[:, 2] *= 1 + 0.05 * (vertices[:, 0] > 45)
    return first, write_mesh(folder / "second.stl", vertices, triangles)
