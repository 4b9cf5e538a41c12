from api.call import Call
from meshcue.contract.operation import VersionInput
from meshcue.contract.operations.gate import BedFace, GateAnswer
from reviews.checks import gates
from reviews.projects import versions


def handle(call: Call, request: VersionInput) -> GateAnswer:
    gate = gates.gate_of(call.project)
    files = versions.files_of(versions.find(call.project, request.version)) if gate.bed_faces else []
    faces = [BedFace(part_id=part_id, normal=normal) for part_id, normal in gates.bed_faces(gate, files).items()]
    return GateAnswer(profile=gate.profile or None, limits=gate.overrides or None, bed_faces=faces or None)
