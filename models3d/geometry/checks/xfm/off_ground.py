import math

from models3d.findings import Finding, check
from models3d.geometry.checks.subject import Subject
from models3d.geometry.checks.xfm.extents import extents_of

_PERCENT = 1


@check("XFM-002", "Not on the ground", "If it should stand on a floor, move its lowest point to height 0.")
def off_ground(subject: Subject) -> Finding:
    """Measures the height of each file's lowest point along its up axis, as a share of the box's diagonal."""
    heights = {extent: 100 * extent.box[0, 2] / (math.dist(*extent.box) or 1) for extent in subject.shared(extents_of)}
    worst = round(float(max(heights.values(), key=abs)), 2)
    if abs(worst) <= _PERCENT:
        return Finding(False, "On the ground.", abs(worst), _PERCENT, "%")
    spots = [extent.lowest(subject, abs(height)) for extent, height in heights.items() if abs(height) > _PERCENT]
    message = f"The lowest point is {abs(worst):.3g}% of the model's size {'above' if worst > 0 else 'below'} ground."
    return Finding(True, message, abs(worst), _PERCENT, "%", subject.places(spots))
