"""The files in which a STEP assembly says that its components are."""

from OCP import StepAP214, StepBasic

from models3d.geometry.brep.step.file import Entity, StepFile, choices_of, text_of, values_of


def read_documents(file: StepFile) -> dict[Entity, list[str]]:
    """By product definition: every name that the file gives to a document attached to it, the likeliest first."""
    assigned: dict[Entity, list[str]] = {}
    for assignment in file.all(StepAP214.StepAP214_AppliedExternalIdentificationAssignment):
        name = text_of(assignment.AssignedId())
        source = assignment.Source() and assignment.Source().SourceId().Member()
        place = str(source.String()) if source else ""
        for document in choices_of(assignment.Items()):
            # The source is the file's folder, or with some exporters the file itself.
            assigned.setdefault(document, []).extend([f"{place}/{name}", name, place] if place else [name])

    def names_of(document: Entity) -> list[str]:
        return [*assigned.get(document, []), text_of(document.Id()), text_of(document.Name())] if document else []

    names: dict[Entity, list[str]] = {}
    for definition in file.all(StepBasic.StepBasic_ProductDefinitionWithAssociatedDocuments):
        names[definition] = [name for document in values_of(definition.DocIds()) for name in names_of(document)]
    for reference in file.all(StepAP214.StepAP214_AppliedDocumentReference):
        for definition in choices_of(reference.Items()):
            names.setdefault(definition, []).extend(names_of(reference.AssignedDocument()))
    return names
