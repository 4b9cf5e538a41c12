"""Files as the workers see them, in the data folder that MESHCUE_HOME names."""

import hashlib
from functools import partial

from meshcue.contract.feedback.anchors import SurfaceAnchor
from meshcue.contract.files.formats import MILLIMETRES, format_named_by
from models3d import store
from models3d.geometry.artifact import write_artifact
from models3d.tasks import locating, scenes
from models3d.tasks.sides import SideFile
from tests.designs.building import read


def side(*paths, units=None):
    """`units` are declared for the files that have none."""
    files, first_part_id = [], 0
    for path in paths:
        key, file_format = hashlib.sha256(path.read_bytes()).hexdigest(), format_named_by(path.name)
        if not store.path(store.artifact_key(key)).exists():
            with store.writing(store.artifact_key(key)) as file:
                write_artifact(read(path), file)
        millimetres = MILLIMETRES.get(file_format.units) or MILLIMETRES.get(units)
        files.append(SideFile(key, path.name, path.stem, first_part_id, millimetres, file_format.up))
        first_part_id += len(scenes.warm(key).parts)
    return tuple(files)


def place(version, point, file=0):
    """As it is stored for a pin at the nearest surface."""
    own = version[file]
    locate = partial(locating.near_point, own.artifact, tuple(point), None)
    located = locating.examined(own.artifact, locate, own.first_part_id)
    name = scenes.warm(own.artifact).parts[located.part].name or own.unnamed_part
    return SurfaceAnchor.model_validate(
        vars(located) | {"part_id": own.first_part_id + located.part, "part": name}
    ).wire()
