from models3d.findings import Finding, check, counted
from models3d.geometry.checks.coats import coats_of
from models3d.geometry.checks.subject import Subject


@check("MAT-003", "Material count", "Merge materials, starting with these least used ones, or bake them into an atlas.")
def material_count(subject: Subject) -> Finding:
    """Counts the materials that some triangle wears."""
    worn = {coat.index: coat for coat in subject.shared(coats_of) if coat.material}
    limit = subject.limits.materials
    spots = (coat.spot(subject, -len(coat.triangles)) for coat in worn.values() if len(worn) > limit)
    return Finding(
        len(worn) > limit, f"{counted(len(worn), 'material')}.", len(worn), limit, places=subject.places(spots)
    )
