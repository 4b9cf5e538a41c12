from api.call import Call
from meshcue.contract.operations.gate import BedFace, GateAnswer, GateInput
from reviews.checks import gates
from reviews.projects import versions


def handle(call: Call, request: GateInput) -> GateAnswer:
    gate = gates.gate_of(call.project)
    gates.change(call.caller, gate, request)
    files = versions.files_of(versions.find(call.project, request.version)) if gate.bed_faces else []
    faces = [BedFace(part_id=part_id, normal=normal) for part_id, normal in gates.bed_faces(gate, files).items()]
    return GateAnswer(profile=gate.profile or None, limits=gate.overrides or None, bed_faces=faces or None)
