from meshcue.contract.limits import MIB
from models3d.findings import Finding, check
from models3d.geometry.checks.coats import image_name, images_in_use
from models3d.geometry.checks.subject import Subject

_MIB_A_PIXEL = 4 * 4 / 3 / MIB


@check("MAT-002", "Texture memory", "Scale the largest textures down, or pack channels into fewer images.")
def texture_memory(subject: Subject) -> Finding:
    """Adds up the images that parts show, each once, at four bytes a pixel and a third more for mipmaps. GPU
    compression is not taken off."""
    images, limit = subject.scene.images, subject.limits.texture_mib
    coats = images_in_use(subject)
    sizes = {image: images[image].width * images[image].height * _MIB_A_PIXEL for image in sorted(coats)}
    total = round(sum(sizes.values()), 3)
    message = f"Textures take {total:,.1f} MiB."
    if total <= limit:
        return Finding(False, message, total, limit, "MiB")
    largest = max(sizes, key=sizes.__getitem__)
    message += f" The largest is {image_name(subject, largest, coats[largest])}."
    places = subject.places(coats[image].spot(subject, size, size) for image, size in sizes.items())
    return Finding(True, message, total, limit, "MiB", places)
