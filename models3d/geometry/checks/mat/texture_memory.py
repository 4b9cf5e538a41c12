from meshcue.contract.limits import MIB
from models3d.findings import Finding, check
from models3d.geometry.checks.coats import images_in_use
from models3d.geometry.checks.subject import Subject

_MIB_A_PIXEL = 4 * 4 / 3 / MIB


@check("MAT-002", "Texture memory", "Scale the largest textures down, or pack channels into fewer images.")
def texture_memory(subject: Subject) -> Finding:
    """Adds up the images that parts show, each once, at four bytes a pixel and a third more for mipmaps. GPU
    compression is not taken off."""
    images, limit = subject.scene.images, subject.limits.texture_mib
    used = images_in_use(subject).items()
    sizes = [(images[index].width * images[index].height * _MIB_A_PIXEL, coat) for index, coat in used]
    total = round(sum(size for size, _ in sizes), 3)
    places = subject.places(coat.spot(subject, size, size) for size, coat in sizes if total > limit)
    return Finding(total > limit, f"Textures take {total:,.1f} MiB.", total, limit, "MiB", places)
