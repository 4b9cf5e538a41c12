from meshcue.contract.operation import Operation, VersionInput
from meshcue.contract.operations.gate import GateAnswer

OPERATION = Operation(
    name="gate_status",
    description="Show a project's profile, limits and bed faces.",
    method="GET",
    path="/projects/{project}/gate",
    input=VersionInput,
    answer=GateAnswer,
    read_only=True,
    records_only=True,
)
