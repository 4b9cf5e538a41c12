from models3d.findings import Finding, check, counted
from models3d.geometry.checks.coats import coats_of, material_names
from models3d.geometry.checks.subject import Subject


@check("MAT-004", "Unused materials", "Delete them before exporting.")
def unused_materials(subject: Subject) -> Finding:
    """Counts the imported materials that no triangle wears. They have no place on the model."""
    worn = {coat.index for coat in subject.shared(coats_of)}
    if not (unused := [index for index in range(len(subject.scene.materials)) if index not in worn]):
        return Finding(False, "No unused material.", 0, 0)
    message = f"{counted(len(unused), 'unused material')}: {material_names(subject, unused)}."
    return Finding(True, message, len(unused), 0)
