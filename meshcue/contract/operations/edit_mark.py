from meshcue.contract.feedback.marks import Kind, MarkAnswer
from meshcue.contract.feedback.pointing import PointingInput
from meshcue.contract.feedback.requirements import RequirementInput
from meshcue.contract.names import Label, Name, Note
from meshcue.contract.operation import Operation, ProjectInput


class EditMarkInput(PointingInput, ProjectInput):
    """A place alone moves the mark, which keeps its kind's fields. Any of those that is given replaces them all.

    Of a sketch, a measurement or a brushed region, a place alone moves only the label.
    """

    mark: Label
    """The mark's label."""
    version: Name | None = None
    """The version that the mark is on."""
    kind: Kind | None = None
    note: Note | None = None
    earlier_note: Note | None = None
    """The note that you began from. If it has been changed elsewhere since, both texts are kept."""
    requirement: RequirementInput | None = None
    remove_requirement: bool = False
    remove_attachment: bool = False
    supersedes: Label | None = None
    remove_supersedes: bool = False


OPERATION = Operation(
    name="edit_mark",
    description="Change anything about a mark of yours that has not been sent.",
    method="PATCH",
    path="/projects/{project}/marks/{mark}",
    input=EditMarkInput,
    answer=MarkAnswer,
    example={"mark": "A", "note": "M6 clearance here"},
)
