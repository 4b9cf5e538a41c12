import io
import json
import zipfile

from tests import stl_builder
from tests.history.conftest import fetch
from tests.servers import refused

TRIANGLE = b"v 0 0 0\nv %d 0 0\nv 0 1 0\nusemtl red\nf 1 2 3\r\n"


def unzipped(review):
    archive = zipfile.ZipFile(io.BytesIO(fetch(review.agent.rest, review.agent.original())))
    return {name: archive.read(name) for name in archive.namelist()}


def publish(review, models, sidecars):
    file, beside = (
        [review.agent.rest.upload(data, name) for name, data in each.items()] for each in (models, sidecars)
    )
    review.agent.open(file=file, sidecars=beside)


def test_one_file_comes_back_as_it_is(story):
    for version, data in zip(("v1", "v2"), story.files, strict=True):
        answer = story.person.original(version=version)
        assert (answer["download"]["name"], fetch(story.person.rest, answer)) == ("plate.step", data)


def test_sidecars_lie_where_the_model_finds_them_and_inside_the_zip(review):
    model, library = b"mtllib ../shared/red.mtl\n" + TRIANGLE % 1, b"newmtl red\nKd 1 0 0\n"
    publish(review, {"parts/支架.obj": model}, {"shared/red.mtl": library})
    assert unzipped(review) == {"model/支架.obj": model, "shared/red.mtl": library}
    assert fetch(review.agent.rest, review.agent.original(name="shared/red.mtl")) == library
    with refused("NOT_FOUND", saying="model/支架.obj"):
        review.agent.original(name="other.obj")


def test_sidecars_of_one_name_are_kept_apart(review):
    models = {f"{name}/{name}.obj": b"mtllib red.mtl\n" + TRIANGLE % size for size, name in enumerate("ab", 1)}
    sidecars = {"a/red.mtl": b"newmtl red\nKd 1 0 0\n", "b/red.mtl": b"newmtl red\nKd 0.5 0 0\n"}
    publish(review, models, sidecars)
    found = unzipped(review)
    assert (found["1/red.mtl"], found["2/red.mtl"], found["2/b.obj"]) == (*sidecars.values(), models["b/b.obj"])


def test_an_outsider_gets_nothing_and_a_guest_no_archive(review, outsider):
    review.publish(stl_builder.box())
    for operation in (outsider.original, outsider.report, outsider.export_project):
        with refused("NOT_FOUND"):
            operation(project=review.project)
    for caller in (review.guest(), review.agent.rest):
        with refused("FORBIDDEN"):
            caller.export_project(project=review.project)
    assert json.loads(fetch(review.agent.rest, review.agent.report(format="json")))["marks"] == []
