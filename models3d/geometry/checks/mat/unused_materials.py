from models3d.findings import Finding, check, counted
from models3d.geometry.checks.coats import coats_of
from models3d.geometry.checks.subject import Subject


@check("MAT-004", "Unused materials", "Delete them before exporting.")
def unused_materials(subject: Subject) -> Finding:
    """Counts the imported materials that no triangle wears. They have no place on the model."""
    worn = {coat.index for coat in subject.shared(coats_of)}
    names = [
        material.name or f"#{index}" for index, material in enumerate(subject.scene.materials) if index not in worn
    ]
    listed = ", ".join(name[:40] for name in names[:5])
    message = f"{counted(len(names), 'unused material')}: {listed}." if names else "No unused material."
    return Finding(bool(names), message, len(names), 0)
