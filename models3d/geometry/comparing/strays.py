"""What a scanner adds by mistake: spikes of one vertex, and specks that float off the part.

Both are told by the scan's own triangles and not by size, so that a small pit that a dense scan resolves is kept.
"""

import numpy as np

from models3d.geometry.box_tree import Rows, norms
from models3d.geometry.comparing.gauging import Gauge
from models3d.geometry.comparing.sampling import Samples
from models3d.geometry.comparing.skins import Mask
from models3d.geometry.enclosure import shell_labels
from models3d.geometry.placements import Floats

# A speck has less than this share of the scan's area, and lies further off than this share of the reference's size.
_SPECK = 0.01
# In standard deviations of the samples. Between vertices noise evens out, so this is about 6 of a vertex.
_LEAST_SPIKE = 9


def scan_noise(values: Floats) -> float:
    """The standard deviation, from the median so that faults do not count."""
    return 1.4826 * float(np.nanmedian(np.abs(values)))


def strays(gauge: Gauge, samples: Samples, values: Floats) -> Mask:
    """Which samples of a scan, with those deviations, lie on either."""
    least = max(_LEAST_SPIKE * scan_noise(values), gauge.resolution)
    on_speck = _on_specks(gauge, samples, np.nan_to_num(np.abs(values)), least)
    suspects = samples.triangles[~on_speck & (np.abs(values) > least / 2)]
    return np.asarray(on_speck | _spikes(gauge, suspects, least)[gauge.source.triangles[samples.triangles]].any(axis=1))


def _on_specks(gauge: Gauge, samples: Samples, gaps: Floats, least: float) -> Mask:
    scan = gauge.source
    labels = shell_labels(scan.triangles, len(scan.vertices))
    areas, own = np.bincount(labels, scan.areas), labels[samples.triangles]
    mean_gaps = np.bincount(own, gaps)[own] / np.bincount(own)[own]
    return np.asarray((areas[own] < _SPECK * areas.sum()) & (mean_gaps > max(_SPECK * gauge.target.size, least)))


def _spikes(gauge: Gauge, suspects: Rows, least: float) -> Mask:
    """By vertex. A spike deviates over twice as far as all but one of its neighbours; a scratch goes on both ways."""
    scan = gauge.source
    found = np.zeros(len(scan.vertices), bool)
    found[scan.triangles[suspects]] = True
    ring = scan.around(np.flatnonzero(found))
    users = np.zeros(len(found), np.intp)
    users[scan.triangles[ring]] = ring[:, None]
    tips, neighbours = scan.triangles[ring].ravel(), scan.triangles[ring][:, [1, 2, 0]].ravel()
    tips, neighbours = tips[found[tips]], neighbours[found[tips]]
    # Only those that stand out of the scan itself are measured against the reference.
    runs = scan.vertices[neighbours] - scan.vertices[tips]
    sums = np.stack([np.bincount(tips, column, len(found)) for column in runs.T], axis=1, dtype=np.float64)
    found &= norms(sums) > least / 2 * np.bincount(tips, minlength=len(found))
    tips, neighbours = tips[found[tips]], neighbours[found[tips]]
    asked, values = np.union1d(tips, neighbours), np.zeros(len(found))
    values[asked] = gauge.measure(users[asked], scan.vertices[asked]).values
    follows = values[neighbours] * values[tips] > values[tips] ** 2 / 2
    found &= (np.abs(values) > least) & (np.bincount(tips, follows, len(found)) < 2)
    # At the corner of a dent, the one neighbour that follows is no spike.
    found[tips[follows & ~found[neighbours]]] = False
    return found
