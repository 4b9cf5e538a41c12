"""What the 3MF tests share: importing a package, and packages that hold some of everything."""

import io
import json
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image as Pillow

from models3d.geometry.importing import read_model
from models3d.geometry.source import Source
from tests.geometry.meshes import placement
from tests.threemf_builder import CUBE, ROOT, assembly_object, component, item, mesh_object, model


def imported(data):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "upload")
        path.write_bytes(data)
        return read_model(Source("model.3mf", path))[1]


def png(color):
    output = io.BytesIO()
    Pillow.new("RGBA", (2, 2), color).save(output, "PNG")
    return output.getvalue()


def metadata(**entries):
    return "".join(f'<metadata key="{key}" value="{value}"/>' for key, value in entries.items())


def bambu_members():
    """An object of five parts that share one mesh, on two plates, and a painted one."""
    kinds = ["normal_part", "modifier_part", "negative_part", "support_blocker", "support_enforcer"]
    parts = "".join(f'<part id="1" subtype="{kind}">{metadata(name=kind, extruder=0)}</part>' for kind in kinds)
    plates = [(1, [(2, 1)]), (2, [(2, 0), (3, 0)])]
    settings = (
        f'<object id="2">{metadata(name="盒子", extruder=2)}{parts}</object>'
        f'<object id="3">{metadata(name="flag", extruder=2)}'
        f'<part id="1" subtype="normal_part">{metadata(name="flag", extruder=1)}</part></object>'
    )
    for plate, instances in plates:
        listed = (metadata(object_id=number, instance_id=instance) for number, instance in instances)
        settings += f"<plate>{metadata(plater_id=plate)}"
        settings += "".join(f"<model_instance>{entry}</model_instance>" for entry in listed) + "</plate>"
    five = [component(1, placement(1 + index), "/3D/Objects/a.model") for index in range(5)]
    paint = [f'paint_color="{code}"' for code in ("8", "0C", "4", "88843", "00083", "")]
    return {
        ROOT: model(
            assembly_object(2, *five) + assembly_object(3, component(1, path="/3D/Objects/b.model")),
            item(2, placement(move=(300, 0, 0))) + item(2) + item(3, placement(move=(310, 0, 0))),
            'requiredextensions="p"',
        ),
        "3D/Objects/a.model": model(mesh_object(1), ""),
        "3D/Objects/b.model": model(mesh_object(1, extras=paint), ""),
        "Metadata/model_settings.config": f"<config>{settings}</config>",
        "Metadata/project_settings.config": json.dumps({"filament_colour": ["#FF0000", "#00FF00FF", "#0000FF"]}),
    }


def prusa_members():
    """One mesh of three cubes, cut into volumes, and a second instance of it."""
    vertices = np.concatenate([CUBE.vertices + np.array([10 * index, 0, 0]) for index in range(3)])
    triangles = np.concatenate([CUBE.faces + 8 * index for index in range(3)])
    volumes = [
        metadata(name="base", volume_type="ModelPart", extruder=2),
        metadata(name="far", volume_type="ModelPart", extruder=9),
        metadata(name="cutter", volume_type="NegativeVolume"),
    ]
    listed = "".join(
        f'<volume firstid="{12 * index}" lastid="{12 * index + 11}">{volume}</volume>'
        for index, volume in enumerate(volumes)
    )
    painted = mesh_object(1, vertices, triangles, extras=[""] * 13 + ['slic3rpe:mmu_segmentation="8"'])
    return {
        ROOT: model(painted + assembly_object(2, component(1)), item(1) + item(2, placement(move=(0, 50, 0)))),
        "Metadata/Slic3r_PE_model.config": f'<config><object id="1">{metadata(name="rack")}{listed}</object></config>',
        "Metadata/Slic3r_PE.config": '; extruder_colour = "";#00FF00\r\n; filament_colour = #FF0000;#111111\r\n',
    }


def material_members(extras, attributes=""):
    resources = """
        <basematerials id="2"><base name="PLA" displaycolor="#FF0000"/><base name="Ice" displaycolor="#0000ff33"/>
        </basematerials>
        <m:colorgroup id="3"><m:color color="#102030"/><m:color color="#FFFFFF80"/></m:colorgroup>
        <m:texture2d id="4" path="/3D/My%20Wood.png" contenttype="image/png" tilestyleu="mirror" filter="nearest"/>
        <m:texture2dgroup id="5" texid="4">
        <m:tex2coord u="0" v="0"/><m:tex2coord u="1" v="0.25"/><m:tex2coord u="0.5" v="1"/></m:texture2dgroup>
        <m:compositematerials id="6" matid="2" matindices="0 1"><m:composite values="0.8 0.2"/></m:compositematerials>
        <m:multiproperties id="7" pids="2 5"><m:multi pindices="0"/><m:multi pindices="0 1"/></m:multiproperties>
        <m:multiproperties id="8" pids="2 3" blendmethods="multiply"><m:multi pindices="0 0"/></m:multiproperties>
    """
    return {
        ROOT: model(resources + mesh_object(1, attributes=attributes, extras=extras)),
        "3D/my wood.png": png((0, 255, 0, 51)),
    }
