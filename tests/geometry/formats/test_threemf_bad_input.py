import re
import struct
import zipfile

import numpy as np
import pytest

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from models3d.geometry.summary import summarise
from tests.geometry.display.reading import displayed
from tests.geometry.formats.threemf_files import bambu_members, imported, material_members, prusa_members
from tests.geometry.meshes import sphere
from tests.threemf_builder import CUBE, MICROSOFT, ROOT, assembly_object, component, item, mesh_object, model, package

GOOD = model(mesh_object(1))


def changed(old, new):
    assert old in GOOD
    return package(GOOD.replace(old, new))


def tower(floors, width, base):
    above = (assembly_object(floor + 1, *[component(floor)] * width) for floor in range(1, floors + 1))
    return base + "".join(above), item(floors + 1)


def with_declared_size(data, size):
    """Of the last member."""
    place = data.rfind(b"PK\x01\x02") + 24
    return data[:place] + struct.pack("<I", size) + data[place + 4 :]


def prusa_with(old, new):
    return package("", {name: text.replace(old, new) for name, text in prusa_members().items()})


MALFORMED = {
    "cut off, or is not the ZIP": lambda: package(GOOD)[:-30],
    "cut off or is not XML": lambda: package(GOOD[:-200]),
    "damaged or cut off": lambda: with_declared_size(package(GOOD), 100),
    "no 3D model in it": lambda: package(GOOD, {"_rels/.rels": "<Relationships/>"}, "other.txt"),
    "not a 3MF model": lambda: package("<svg/>"),
    "DTD": lambda: package('<!DOCTYPE model [<!ENTITY a "1">]>' + GOOD.replace('"1.0"', '"&a;"')),
    "document type": lambda: package(GOOD, {"Metadata/model_settings.config": '<!DOCTYPE a SYSTEM "x.dtd"><a/>'}),
    "text encoding": lambda: package('<?xml version="1.0" encoding="nothing"?>' + GOOD),
    "Deflate": lambda: package(GOOD, compression=zipfile.ZIP_BZIP2),
    "uses vertex 8, and there are 8": lambda: changed('v2="7"', 'v2="8"'),
    "index is out of range": lambda: changed('v2="7"', 'v2="-1"'),
    "vertex index is out": lambda: changed('v2="7"', 'v2="4294967297"'),
    "v2 is '7.5'": lambda: changed('v2="7"', 'v2="7.5"'),
    "v2 is missing": lambda: changed('v2="7"', ""),
    "y is 'wide'": lambda: changed('y="1.0"', 'y="wide"'),
    "NaN": lambda: changed('y="1.0"', 'y="nan"'),
    "infinite": lambda: changed('y="1.0"', 'y="1e999"'),
    "placement": lambda: changed("<item ", '<item transform="1 0 0 0 1 0 0 0 inf 0 0 0" '),
    "3 numbers instead of 12": lambda: changed("<item ", '<item transform="1 2 3" '),
    "unit is 'cubit'": lambda: changed("<model ", '<model unit="cubit" '),
    "extension .*displacement": lambda: changed(
        "<model ", f'<model requiredextensions="d" xmlns:d="{MICROSOFT}displacement/2022/07" '
    ),
    "object 7, which it does not define": lambda: package(model(mesh_object(1), item(7))),
    "not in the package": lambda: package(model("", item(1, path="../../other.model"))),
    "two objects with the id 1": lambda: package(model(mesh_object(1) * 2)),
    "cycle": lambda: package(model(assembly_object(1, component(2)) + assembly_object(2, component(1)))),
    "XML elements more than": lambda: changed("<build>", "<build>" + "<a>" * 300),
    "overlap": lambda: prusa_with('firstid="12"', 'firstid="3"'),
    "name triangles that are out of range": lambda: prusa_with('lastid="35"', 'lastid="36"'),
}
PAST_LIMITS = {
    "parts": lambda: package(model(*tower(40, 2, mesh_object(1)))),
    "nested": lambda: package(model(*tower(3_000, 1, mesh_object(1)))),
    "draws": lambda: package(model(*tower(15, 2, mesh_object(1, sphere(4).vertices, sphere(4).triangles)))),
    "4 GiB": lambda: with_declared_size(package(GOOD), 2**32 - 2),
    "It unpacks from": lambda: package(GOOD, dict.fromkeys("abc", " " * (11 * limits.MIB))),
    "model' unpacks from": lambda: package(
        GOOD + " " * (33 * limits.MIB), {"a": np.random.default_rng(0).bytes(10**5)}
    ),
}
EMPTY = {
    "places none": lambda: package(model(mesh_object(1), "")),
    "no triangles": lambda: package(model(*tower(60, 3, mesh_object(1, triangles=CUBE.faces[:0])))),
    "lattice of 1 beams": lambda: package(
        model('<object id="1"><mesh><b:beamlattice><b:beams><b:beam/></b:beams></b:beamlattice></mesh></object>')
    ),
}
CASES = {Code.MODEL_FORMAT: MALFORMED, Code.MODEL_LIMIT: PAST_LIMITS, Code.MODEL_EMPTY: EMPTY}


@pytest.mark.parametrize(("code", "cause"), [(code, cause) for code, cases in CASES.items() for cause in cases])
def test_bad_package_is_refused_by_its_cause(code, cause):
    with pytest.raises(MeshCueError, match=cause) as refusal:
        imported(CASES[code][cause]())
    assert refusal.value.code == code


def test_too_many_triangles_are_counted_in_full_for_the_ratio(monkeypatch):
    monkeypatch.setattr(limits, "STORED_TRIANGLES", 5_120)
    with pytest.raises(MeshCueError, match="20,480 triangles") as refusal:
        imported(package(model(mesh_object(1, sphere(5).vertices, sphere(5).triangles))))
    assert refusal.value.problem.ratio == 0.25


ODD_VALUES = ["", "-1", "0", "1", "2", "5", "7", "2147483647", "9" * 30, "1e308", "nan", "x", "1 1", "/" + ROOT, "²"]


def mutated(data, random):
    place, length = int(random.integers(len(data))), int(random.integers(1, 60))
    values = list(re.finditer(rb'="([^"]*)"', data))
    kind = random.integers(6)
    if kind < 4 and values:
        start, end = values[random.integers(len(values))].span(1)
        return data[:start] + str(random.choice(ODD_VALUES)).encode() + data[end:]
    if kind == 4:
        return data[:place] + data[place + length :]
    return data[:place] + random.bytes(1) + data[place + 1 :]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(3))
def test_mutated_package_gives_a_drawable_scene_or_a_named_error(seed):
    random = np.random.default_rng(seed)
    every_group = [f'pid="{group}" p1="0" p2="{int(group in (3, 5, 7))}"' for group in (2, 3, 5, 6, 7, 8)]
    members = [bambu_members(), prusa_members(), material_members(every_group)][seed % 3]
    members = {name: content.encode() if isinstance(content, str) else content for name, content in members.items()}
    outcomes = set()
    for attempt in range(300):
        name = str(random.choice(list(members)))
        data = package("", members | {name: mutated(members[name], random)})
        try:
            scene = imported(data if attempt % 4 else mutated(data, random))
        except MeshCueError as error:
            outcomes.add(error.code.partition("_")[0])
            continue
        assert np.isfinite(summarise(scene).area)
        assert len(displayed(scene, finished=attempt % 8 == 1).manifest.parts) == len(scene.parts)
        outcomes.add("scene")
    assert {"scene", "MODEL"} <= outcomes <= {"scene", "MODEL", "TEXTURE"}
