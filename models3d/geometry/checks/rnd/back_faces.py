import numpy as np

from models3d.findings import Finding, check
from models3d.geometry.box_tree import groups
from models3d.geometry.checks.coats import coats_of
from models3d.geometry.checks.rnd.views import views_of
from models3d.geometry.checks.shells import Mask, shells_of
from models3d.geometry.checks.subject import Spot, Subject


@check(
    "RND-002",
    "Visible back faces",
    "Close the surface, flip these faces, or make the material double-sided.",
    slow=True,
    waits_for_full=True,
)
def back_faces(subject: Subject) -> Finding:
    """In the views from the corners, measures the largest share of the model's pixels that show the back of a
    one-sided triangle, which an engine would leave out. A closed body that faces outwards shows none."""
    exposed: dict[int, Mask] = {}
    for coat in subject.shared(coats_of):
        shells = shells_of(coat.mesh)
        if not (coat.material and coat.material.double_sided):
            unsound = np.isnan(shells.volumes)
            unsound[shells.inside_out] = True
            mask = exposed.get(coat.parts[0], np.zeros(len(coat.mesh.triangles), bool))
            mask[coat.triangles] = unsound[shells.bodies[coat.triangles]]
            exposed |= dict.fromkeys(coat.parts, mask)
    worst, limit = 0.0, subject.limits.back_face_percent
    spots: dict[int, Spot] = {}
    for view in (view for view in subject.shared(views_of) if view.from_corner):
        parts, faces, total = view.parts[view.backs], view.faces[view.backs], 0.0
        for rows in groups(parts):
            part = int(parts[rows[0]])
            if part in exposed and len(seen := faces[rows][exposed[part][faces[rows]]]):
                total += (percent := 100 * len(seen) / len(view.parts))
                if part not in spots or percent > spots[part].weight:
                    spots[part] = subject.spot_on(part, int(np.bincount(seen).argmax()), percent, round(percent, 1))
        worst = max(worst, round(total, 1))
    return Finding(
        worst > limit, f"Back faces fill up to {worst:g}% of a view.", worst, limit, "%", subject.places(spots.values())
    )
