from meshcue.contract.marks import MarkAnswer, PlaceInput
from meshcue.contract.names import Label, Name, Note
from meshcue.contract.operation import Operation, ProjectInput
from meshcue.contract.requirements import RequirementInput


class EditMarkInput(PlaceInput, ProjectInput):
    mark: Label
    """The mark's label."""
    version: Name | None = None
    """The version that the mark is on."""
    note: Note | None = None
    requirement: RequirementInput | None = None
    remove_requirement: bool = False


OPERATION = Operation(
    name="edit_mark",
    description="Change the note or the place of a mark of yours that has not been sent.",
    method="PATCH",
    path="/projects/{project}/marks/{mark}",
    input=EditMarkInput,
    answer=MarkAnswer,
    example={"mark": "A", "note": "M6 clearance here"},
)
