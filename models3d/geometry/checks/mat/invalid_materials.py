from meshcue.contract.files.materials import Material
from models3d.findings import Finding, check, counted
from models3d.geometry.checks.coats import coats_of, material_names
from models3d.geometry.checks.subject import Subject


@check("MAT-005", "Invalid materials", "Keep factors between 0 and 1, and give the material some opacity.")
def invalid_materials(subject: Subject) -> Finding:
    """Counts materials in use with a factor outside 0 to 1, or whose alpha hides every pixel."""
    wrong = {coat.index: coat for coat in subject.shared(coats_of) if coat.material and _is_invalid(coat.material)}
    if not wrong:
        return Finding(False, "No invalid material.", 0, 0)
    message = f"{counted(len(wrong), 'material')} invisible or out of range: {material_names(subject, list(wrong))}."
    places = subject.places(coat.spot(subject, len(coat.triangles)) for coat in wrong.values())
    return Finding(True, message, len(wrong), 0, places=places)


def _is_invalid(material: Material) -> bool:
    alpha, mode = material.color[3], material.alpha_mode
    invisible = (mode == "blend" and alpha == 0) or (mode == "mask" and alpha < material.alpha_cutoff)
    return invisible or not all(0 <= factor <= 1 for factor in (*material.color, material.metallic, material.roughness))
