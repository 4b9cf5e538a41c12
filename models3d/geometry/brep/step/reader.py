"""A STEP file, with the files that it refers to, as an assembly."""

import posixpath
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from meshcue.contract.errors import MeshCueError
from meshcue.contract.files.references import STEP_SUFFIXES
from meshcue.contract.notices import Notice
from models3d.geometry.brep.assembly import Instance, Product, count_placed
from models3d.geometry.brep.step.bodies import Bodies
from models3d.geometry.brep.step.colors import read_colors
from models3d.geometry.brep.step.documents import read_documents
from models3d.geometry.brep.step.file import StepFile
from models3d.geometry.brep.step.placements import Placements
from models3d.geometry.brep.step.structure import Component, Structure, Use
from models3d.geometry.brep.step.topology import has_faces
from models3d.geometry.refusals import check_nesting, check_parts, malformed
from models3d.geometry.source import Source

# A document of any other kind, such as a drawing or a data sheet, holds no geometry that would go missing.
_MODEL_SUFFIXES = (*STEP_SUFFIXES, ".p21", ".stpz", ".jt", ".catpart", ".catproduct", ".prt", ".sldprt", ".x_t")
_NAMED_IN_ERROR = 10


def read_step(source: Source) -> Product:
    files = _Files(source)
    root = files.read(source.path, "")
    if files.missing:
        names = ", ".join(list(files.missing)[:_NAMED_IN_ERROR])
        if len(files.missing) > _NAMED_IN_ERROR:
            names += f" and {len(files.missing) - _NAMED_IN_ERROR:,} more"
        remedy = "Put those STEP files beside it and publish it again, or export the assembly as one file."
        raise malformed(f"Its parts are in external files that did not come with it: {names}.", remedy)
    root.notices = files.notices
    return root


class _Files:
    def __init__(self, source: Source) -> None:
        self.missing: dict[str, None] = {}
        self.notices: list[Notice] = []
        self._source = source
        self._read: dict[tuple[Path, str], Product] = {}
        self._open: list[Path] = []

    def read(self, path: Path, folder: str) -> Product:
        if path in self._open:
            raise malformed("Its external references have a cycle: a file contains itself.")
        if (path, folder) not in self._read:
            check_nesting(len(self._open))
            self._open.append(path)
            self._read[path, folder] = self._assemble(StepFile(path.read_bytes()), folder)
            self._open.pop()
        return self._read[path, folder]

    def _assemble(self, file: StepFile, folder: str) -> Product:
        placements = Placements()
        components = Structure(file, placements).components()
        used = {child for component in components for child in _children(component)}
        root = Component(uses=[Use(component) for component in components if component not in used])
        # No root leads to a cycle that includes the top assembly, so this starts from every component.
        count_placed(Component(uses=[Use(component) for component in components]), _children, _has_faces)
        check_parts(count_placed(root, _children, _has_faces))

        documents = read_documents(file)
        external = {
            component: self._external(documents[component.definition], folder)
            for component in components
            if component.definition in documents and not component.uses and not _has_faces(component)
        }
        if self.missing:
            return Product()
        colors = read_colors(file)
        bodies = Bodies(file, components, placements, colors)
        products = {component: bodies.product_of(component) for component in [root, *components]}
        for component, product in products.items():
            for use in component.uses:
                color = next(filter(None, map(colors.get, use.entities)), None)
                product.instances.append(Instance(products[use.component], use.placement(), use.name, color))
            if other := external.get(component):
                _stand_in(product, other)
        self.notices += [notice for notice in file.notices if notice not in self.notices]
        return products[root]

    def _external(self, names: list[str], folder: str) -> Product | None:
        names = [name.replace("\\", "/") for name in names if name.lower().endswith(_MODEL_SUFFIXES)]
        for name in names:
            if key := self._source.sidecar_key(name, folder):
                try:
                    return self.read(self._source.sidecars[key], posixpath.dirname(key))
                except MeshCueError as error:
                    message = f"In {key}, which it refers to: {error}"
                    raise MeshCueError.of(error.problem.model_copy(update={"message": message})) from error
        self.missing.update(dict.fromkeys(names[:1]))
        return None


def _stand_in(product: Product, file_root: Product) -> None:
    """The other file's one top product is the same product, and not a child of it."""
    if len(file_root.instances) == 1:
        top = file_root.instances[0].product
        product.name = product.name or top.name
        product.bodies, product.instances = top.bodies, top.instances
        product.gaps, product.has_wires = top.gaps, top.has_wires
    else:
        product.instances.append(Instance(file_root, np.eye(4)))


def _children(component: Component) -> Iterator[Component]:
    return (use.component for use in component.uses)


def _has_faces(component: Component) -> bool:
    return any(map(has_faces, component.items))
