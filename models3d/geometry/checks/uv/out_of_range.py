import numpy as np

from models3d.findings import Finding, check, counted, skipped
from models3d.geometry.checks.coats import NO_TEXTURES, mapped_coats
from models3d.geometry.checks.subject import Subject

_MARGIN = 0.01


@check("UV-003", "UVs out of range", "Move these UVs between 0 and 1, or let the texture repeat.")
def out_of_range(subject: Subject) -> Finding:
    """Counts triangles with UVs over 1% outside a texture that is clamped, where its border smears. A texture that
    repeats or mirrors has no range."""
    if not subject.shared(mapped_coats):
        return skipped(NO_TEXTURES)
    count, spots = 0, []
    for mapped in subject.shared(mapped_coats):
        if clamped := [axis for axis, wrap in enumerate(mapped.texture.wrap) if wrap == "clamp"]:
            beyond = np.abs(mapped.corners(mapped.coat.triangles)[..., clamped] - 0.5).max(axis=(1, 2)) - 0.5
            if outside := int((beyond > _MARGIN).sum()):
                count += outside
                triangle = int(mapped.coat.triangles[beyond.argmax()])
                spots.append(subject.spot_on(mapped.coat.parts[0], triangle, outside))
    message = f"{counted(count, 'triangle')} outside a clamped texture." if count else "UVs are in range."
    return Finding(count > 0, message, count, 0, places=subject.places(spots))
