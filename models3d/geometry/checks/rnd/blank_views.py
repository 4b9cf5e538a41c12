import numpy as np

from models3d.findings import Finding, check, counted
from models3d.geometry.box_tree import norms
from models3d.geometry.checks.rnd.views import SIDE, views_of
from models3d.geometry.checks.subject import Spot, Subject
from models3d.geometry.placements import place_points

_FEWEST_PIXELS = 2e-4 * SIDE**2


@check(
    "RND-001",
    "Blank views",
    "Remove geometry that lies far from the rest: it shrinks the model to a speck.",
    slow=True,
    waits_for_full=True,
)
def blank_views(subject: Subject) -> Finding:
    """Draws each file from the eight corners of its box, and counts the views in which it covers under 0.02% of the
    picture. The place is the vertex that lies farthest from the others."""
    blank = [view for view in subject.shared(views_of) if view.from_corner and len(view.parts) < _FEWEST_PIXELS]
    files, spots = {view.file for view in blank}, []
    for file in (file for file in subject.files if file in files):
        parts = [part for part in subject.parts if subject.file_of[part] is file]
        points = [place_points(subject.scene.parts[part].placement, subject.mesh(part).vertices) for part in parts]
        middle = np.median(np.concatenate(points), axis=0)
        for part, own in zip(parts, points, strict=True):
            distances = norms(own - middle)
            spots.append(Spot(part, own[distances.argmax()], float(distances.max())))
    message = f"{counted(len(blank), 'blank view')}." if blank else "No blank view."
    return Finding(bool(blank), message, len(blank), 0, places=subject.places(spots)[: len(files)])
