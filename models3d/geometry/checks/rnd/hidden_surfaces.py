import numpy as np

from models3d.findings import Finding, check, skipped
from models3d.geometry.box_tree import groups
from models3d.geometry.checks.coats import coats_of
from models3d.geometry.checks.rnd.views import views_of
from models3d.geometry.checks.shells import shells_of
from models3d.geometry.checks.subject import Subject
from models3d.geometry.placements import squared_scale

_FEWEST_PIXELS = 20


@check(
    "RND-003",
    "Surfaces never seen from outside",
    "Delete them, unless the model opens or is entered.",
    slow=True,
    waits_for_full=True,
)
def hidden_surfaces(subject: Subject) -> Finding:
    """Measures the share of triangles in bodies that none of 14 views shows. A body too small to be sure of a pixel
    counts as seen."""
    views = subject.shared(views_of)
    parts, faces = np.concatenate([view.parts for view in views]), np.concatenate([view.faces for view in views])
    seen = {int(parts[rows[0]]): faces[rows] for rows in groups(parts)}
    pixel_areas, spots = {view.file: view.pixel_area for view in views}, []
    for part in subject.parts:
        shells = shells_of(subject.mesh(part))
        areas = np.bincount(shells.bodies, shells.surface.areas) * squared_scale(
            subject.scene.parts[part].placement[:3, :3]
        )
        hidden = areas > _FEWEST_PIXELS * pixel_areas[subject.file_of[part]]
        hidden[shells.bodies[seen.get(part, faces[:0])]] = False
        if (counts := np.bincount(shells.bodies) * hidden).any():
            spots.append(subject.spot_on(part, int(shells.largest_triangles[counts.argmax()]), int(counts.sum())))
    total, limit = sum(len(subject.mesh(part).triangles) for part in subject.parts), subject.limits.hidden_percent
    percent = round(100 * sum(spot.weight for spot in spots) / total, 1)
    if percent > limit and any(
        coat.material and coat.material.alpha_mode != "opaque" for coat in subject.shared(coats_of)
    ):
        return skipped("What is hidden may be seen through a transparent material.")
    return Finding(
        percent > limit, f"{percent:g}% of the triangles are never seen.", percent, limit, "%", subject.places(spots)
    )
