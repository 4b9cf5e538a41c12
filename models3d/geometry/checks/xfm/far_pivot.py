import math

import numpy as np

from models3d.findings import Finding, check
from models3d.geometry.checks.subject import Subject
from models3d.geometry.checks.xfm.extents import extents_of

_FARTHEST = 1


@check("XFM-001", "Pivot far from the model", "Move the model to the origin, and apply the transform.")
def far_pivot(subject: Subject) -> Finding:
    """Measures from each file's origin to its bounding box, in diagonals of that box."""
    shares = {
        extent: math.hypot(*np.clip(0, *extent.box)) / (math.dist(*extent.box) or 1)
        for extent in subject.shared(extents_of)
    }
    worst = round(max(shares.values()), 3)
    places = subject.places(extent.lowest(subject, share) for extent, share in shares.items() if share > _FARTHEST)
    message = f"The origin is {worst:.3g} times the model's size away." if worst > _FARTHEST else "The pivot is near."
    return Finding(worst > _FARTHEST, message, worst, _FARTHEST, "sizes", places)
