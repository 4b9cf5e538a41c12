from api.call import Call
from meshcue.contract.operations.feature import FeatureAnswer, FeatureInput
from reviews.feedback import places
from reviews.projects import versions
from reviews.shapes import drills


def handle(call: Call, request: FeatureInput) -> FeatureAnswer:
    version, version_named = versions.find(call.project, request.version), bool(request.version)
    place = places.on_feature(version, request.feature, version_named=version_named) if request.feature else request
    anchor, file, runs = places.examine(version, place, version_named=version_named, triangles=request.triangles)
    feature = anchor.feature and drills.with_hint(anchor.feature, file.units)
    return FeatureAnswer.model_validate(vars(anchor) | {"version": version.name, "feature": feature, "triangles": runs})
