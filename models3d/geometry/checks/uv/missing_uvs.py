from models3d.findings import Finding, check, counted
from models3d.geometry.checks.coats import coats_of
from models3d.geometry.checks.subject import Subject


@check("UV-001", "UVs missing where textured", "Unwrap these parts, or take the texture off their material.")
def missing_uvs(subject: Subject) -> Finding:
    """Counts triangles whose material has a texture while their mesh lacks the UV set that it names."""
    bare = [
        coat
        for coat in subject.shared(coats_of)
        if any(coat.uvs_of(texture) is None for texture in coat.textures.values())
    ]
    count = sum(len(coat.triangles) for coat in bare)
    message = f"{counted(count, 'textured triangle')} without UVs." if count else "No UVs are missing."
    return Finding(
        count > 0, message, count, 0, places=subject.places(coat.spot(subject, len(coat.triangles)) for coat in bare)
    )
