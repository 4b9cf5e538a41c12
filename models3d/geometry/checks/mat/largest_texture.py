from meshcue.contract.quality.checks import MOST_PLACES
from models3d.findings import Finding, check, counted
from models3d.geometry.checks.coats import image_name, images_in_use
from models3d.geometry.checks.subject import Subject


@check("MAT-001", "Largest texture", "Scale these textures down to the limit.")
def largest_texture(subject: Subject) -> Finding:
    """Takes the longest side of any image that a part shows, and names the five largest that are over the limit."""
    images, limit, coats = subject.scene.images, subject.limits.texture_px, images_in_use(subject)
    sides = {image: max(images[image].width, images[image].height) for image in sorted(coats)}
    longest = max(sides.values(), default=0)
    over = sorted((image for image in sides if sides[image] > limit), key=lambda image: -sides[image])
    if not over:
        message = f"The largest texture is {longest:,} px." if sides else "No textures."
        return Finding(False, message, longest, limit, "px")
    named = "; ".join(image_name(subject, image, coats[image]) for image in over[:MOST_PLACES])
    places = subject.places(coats[image].spot(subject, sides[image], sides[image]) for image in over)
    return Finding(True, f"{counted(len(over), 'texture')} too large: {named}.", longest, limit, "px", places)
