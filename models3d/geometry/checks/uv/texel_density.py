from models3d.findings import Finding, check, skipped
from models3d.geometry.checks.coats import NO_TEXTURES, texels_of
from models3d.geometry.checks.subject import Subject


@check("UV-005", "Uneven texel density", "Give the blurry islands more of the texture: average the islands' scale.")
def texel_density(subject: Subject) -> Finding:
    """For each texture, divides the texel density of the sharpest tenth of the surface by that of the blurriest tenth,
    on the samples of UV-004. The place is on the blurry side."""
    spots, limit = [], subject.limits.texel_ratio
    for texels in subject.shared(texels_of):
        blurry, sharp = (texels.quantile(texels.densities, share) for share in (0.1, 0.9))
        spots.append(texels.spot(subject, blurry, round(float(texels.densities[sharp] / texels.densities[blurry]), 2)))
    if not spots:
        return skipped(NO_TEXTURES)
    worst = max(spot.weight for spot in spots)
    places = subject.places(spot for spot in spots if spot.weight > limit)
    return Finding(worst > limit, f"Texel density varies {worst:.3g} to 1.", worst, limit, places=places)
