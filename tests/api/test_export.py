import io

import numpy as np
import pytest
import trimesh
from pytest import approx

from tests import cad_builder, stl_builder
from tests.servers import refused


def exported(review, **fields):
    answer = review.person.export(**fields)
    data = review.agent.rest.raw("GET", answer["download"]["url"].removeprefix(review.agent.rest.server.url)).body
    assert len(data) == answer["bytes"]
    return answer, trimesh.load_scene(io.BytesIO(data), fields["format"]).to_mesh()


@pytest.mark.parametrize(
    ("format", "bounds"),
    [("3mf", [[0, 0, 0], [40, 20, 6]]), ("stl", [[0, 0, 0], [40, 20, 6]]), ("glb", [[0, 0, -0.02], [0.04, 0.006, 0]])],
)
def test_each_format_has_its_own_units_and_up_axis(review, tmp_path, format, bounds):
    path = cad_builder.write_step(tmp_path / "plate.step", cad_builder.plate_with_hole(), "lid")
    review.publish(path.read_bytes(), path.name, name="draft 2/3")
    answer, mesh = exported(review, format=format)
    assert mesh.bounds == approx(np.array(bounds), abs=1e-7)
    assert (answer["download"]["name"], answer["notices"]) == (f"{review.project}-draft-2-3.{format}", [])
    assert answer["triangles"] == len(mesh.faces)


def test_files_stand_as_they_are_shown_and_follow_their_declared_units(review):
    boxes = {"base.stl": stl_builder.box(), "lid.stl": stl_builder.box(4)}
    review.agent.open(file=[review.agent.rest.upload(data, name) for name, data in boxes.items()])
    answer, mesh = exported(review, format="stl")
    assert (mesh.bounds.tolist(), answer["notices"][0]["code"]) == ([[0, 0, 0], [34, 10, 10]], "EXPORTED_AS_MM")
    review.person.declare(units="in")
    answer, mesh = exported(review, format="3mf", parts=["l*"])
    assert (mesh.extents, answer["download"]["name"]) == (approx([101.6] * 3), f"{review.project}-v1-lid.3mf")
    with refused("NOT_FOUND", saying="lid"):
        review.person.export(parts=["lod"])


def test_the_command_saves_the_file(review, server, tmp_path):
    review.publish()
    answer = server.cli("export", "--project", review.project, "--format", "stl", cwd=tmp_path)
    assert trimesh.load_mesh(answer["download"]["path"]).volume == approx(1000)
