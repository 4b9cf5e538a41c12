"""3MF packages, built from pieces of XML."""

import io
import zipfile

import trimesh

MICROSOFT = "http://schemas.microsoft.com/3dmanufacturing/"
ROOT = "3D/3dmodel.model"
NAMESPACES = (
    f'xmlns="{MICROSOFT}core/2015/02" xmlns:p="{MICROSOFT}production/2015/06" xmlns:m="{MICROSOFT}material/2015/02" '
    f'xmlns:b="{MICROSOFT}beamlattice/2017/02" xmlns:slic3rpe="http://schemas.slic3r.org/3mf/2017/06"'
)
CUBE = trimesh.creation.box((2, 2, 2))


def mesh_object(number, vertices=CUBE.vertices, triangles=CUBE.faces, attributes="", extras=()):
    """`extras` are further attributes for the first triangles."""
    extras = dict(enumerate(extras))
    rows = [f'<object id="{number}" {attributes}><mesh><vertices>']
    rows += [f'<vertex x="{x}" y="{y}" z="{z}"/>' for x, y, z in vertices.tolist()]
    rows += ["</vertices><triangles>"]
    rows += [
        f'<triangle v1="{a}" v2="{b}" v3="{c}" {extras.get(index, "")}/>'
        for index, (a, b, c) in enumerate(triangles.tolist())
    ]
    return "\n  ".join([*rows, "</triangles></mesh></object>"])


def reference(element, number, matrix=None, path=None):
    attributes = f'objectid="{number}"'
    if matrix is not None:
        attributes += f' transform="{" ".join(map(str, matrix[:3].T.ravel().tolist()))}"'
    if path:
        attributes += f' p:path="{path}"'
    return f"<{element} {attributes}/>"


def item(number, matrix=None, path=None):
    return reference("item", number, matrix, path)


def component(number, matrix=None, path=None):
    return reference("component", number, matrix, path)


def assembly_object(number, *components, attributes=""):
    return f'<object id="{number}" {attributes}><components>{"".join(components)}</components></object>'


def model(resources, build='<item objectid="1"/>', attributes=""):
    return f"<model {attributes} {NAMESPACES}><resources>{resources}</resources><build>{build}</build></model>"


def package(root, members=None, root_name=ROOT, compression=zipfile.ZIP_DEFLATED):
    link = f'<Relationship Id="r" Target="/{root_name}" Type="{MICROSOFT}2013/01/3dmodel"/>'
    links = (
        f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{link}</Relationships>'
    )
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", compression) as archive:
        for name, content in ({"_rels/.rels": links, root_name: root} | (members or {})).items():
            archive.writestr(name, content)
    return output.getvalue()
