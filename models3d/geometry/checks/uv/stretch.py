from models3d.findings import Finding, check, skipped
from models3d.geometry.checks.coats import NO_TEXTURES, texels_of
from models3d.geometry.checks.subject import Subject


@check("UV-004", "UV stretch", "Add a seam there, and unwrap again.")
def stretch(subject: Subject) -> Finding:
    """For each texture, takes the ratio of a texel's length to its width that a tenth of the surface exceeds, on up to
    2,048 triangles a surface. Triangles that take one colour from a palette are left out."""
    spots, limit = [], subject.limits.uv_stretch
    for texels in subject.shared(texels_of):
        row = texels.quantile(texels.stretches, 0.9)
        spots.append(texels.spot(subject, row, round(float(texels.stretches[row]), 2)))
    if not spots:
        return skipped(NO_TEXTURES)
    worst = max(spot.weight for spot in spots)
    places = subject.places(spot for spot in spots if spot.weight > limit)
    return Finding(worst > limit, f"Texels are stretched {worst:.3g} to 1.", worst, limit, places=places)
