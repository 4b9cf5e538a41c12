import numpy as np

from meshcue.contract.quality.checks import MOST_PLACES
from models3d.findings import Finding, check, counted
from models3d.geometry.checks.subject import Subject
from models3d.geometry.placements import stack_placements


@check("XFM-003", "Negative or uneven scale", "Apply the scale to the mesh before exporting.")
def odd_scale(subject: Subject) -> Finding:
    """Counts parts whose placement mirrors them, or stretches one direction over 1% more than another."""
    linear = stack_placements([subject.scene.parts[part] for part in subject.parts])[:, :3, :3]
    factors = np.linalg.svd(linear, compute_uv=False)
    odd = np.array(subject.parts)[(np.linalg.det(linear) < 0) | (factors[:, 0] > 1.01 * factors[:, 2])].tolist()
    message = f"{counted(len(odd), 'part')} mirrored or scaled unevenly." if odd else "Scales are even."
    return Finding(bool(odd), message, len(odd), 0, places=subject.places(map(subject.spot_on, odd[:MOST_PLACES])))
