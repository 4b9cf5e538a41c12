from models3d.findings import Finding, check
from models3d.geometry.checks.coats import images_in_use
from models3d.geometry.checks.subject import Subject


@check("MAT-001", "Largest texture", "Scale the textures on these parts down to the limit.")
def largest_texture(subject: Subject) -> Finding:
    """Takes the longest side of any image that a part shows."""
    images, limit = subject.scene.images, subject.limits.texture_px
    sides = [(max(images[index].width, images[index].height), coat) for index, coat in images_in_use(subject).items()]
    longest = max((side for side, _ in sides), default=0)
    places = subject.places(coat.spot(subject, side, side) for side, coat in sides if side > limit)
    message = f"The largest texture is {longest:,} px." if sides else "No textures."
    return Finding(longest > limit, message, longest, limit, "px", places)
