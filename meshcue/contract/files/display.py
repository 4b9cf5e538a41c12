"""The file that the page draws an artifact from.

Layout: the bytes `MCD1`, the manifest's length as a uint32, the manifest as JSON padded with spaces so that the body
starts at a multiple of 8, then the body. Every offset counts bytes from the start of the body and is a multiple of 8.
All numbers are little-endian. Fields at their default are left out of the JSON.
"""

from meshcue.contract.files.materials import Material, Role
from meshcue.contract.message import Bounds, Message, Point

MAGIC = b"MCD1"


class DisplayPiece(Message):
    """The triangles of a mesh that share a material. Each keeps the corner order that it has in the artifact."""

    material: int | None = None
    """None: the part's material, else the page's matte one."""
    vertex_count: int
    triangle_count: int
    positions: int
    """float32 × 3 a vertex, relative to the mesh's origin."""
    indices: int
    """uint32 × 3 a triangle."""
    normals: int | None = None
    """Normalised int16 × 3 a vertex. None: shade flat."""
    uvs: int | None = None
    """float32 × 2 a vertex."""
    second_uvs: int | None = None
    colors: int | None = None
    """uint8 × 4 a vertex: sRGB and alpha."""
    first_triangle: int = 0
    """Triangle i of this piece is triangle `first_triangle + i` of the mesh, unless `triangle_ids` is given."""
    triangle_ids: int | None = None
    """uint32 a triangle: its index in the mesh."""


class DisplayMesh(Message):
    origin: Point
    """Subtracted from the vertices before they became float32, so that far coordinates keep their precision."""
    bounds: Bounds
    """Relative to the origin."""
    pieces: list[DisplayPiece]
    edge_count: int = 0
    edges: int | None = None
    """float32 × 6 a feature edge: both ends, relative to the origin."""


class DisplayPart(Message):
    name: str = ""
    """Empty: named after its file."""
    mesh: int
    group: int | None = None
    material: int | None = None
    role: Role = "model"
    plate: int | None = None


class DisplayGroup(Message):
    name: str
    parent: int | None = None


class DisplayImage(Message):
    offset: int
    length: int
    media_type: str


class DisplayManifest(Message):
    finished: bool
    """False for a large model's first copy, which has no edges or smooth normals yet."""
    meshes: list[DisplayMesh]
    parts: list[DisplayPart]
    placements: int
    """float64 × 16 a part, column-major: from the mesh's frame (before `origin` was subtracted) to the file's."""
    groups: list[DisplayGroup]
    materials: list[Material]
    images: list[DisplayImage]
