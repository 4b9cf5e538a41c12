"""The surface colours that a STEP file's styles give to bodies, faces and instances."""

from OCP import StepVisual

from models3d.geometry.brep.assembly import Color
from models3d.geometry.brep.step.file import Entity, StepFile, choices_of, text_of, values_of

_NAMED = {
    "red": (1, 0, 0),
    "green": (0, 1, 0),
    "blue": (0, 0, 1),
    "yellow": (1, 1, 0),
    "magenta": (1, 0, 1),
    "cyan": (0, 1, 1),
    "black": (0, 0, 0),
    "white": (1, 1, 1),
}


def read_colors(file: StepFile) -> dict[Entity, Color]:
    """By what is coloured: a face, shell, solid or representation, or whatever stands for one instance."""
    colors: dict[Entity, Color] = {}
    assigned: dict[Entity, Color | None] = {}
    styled_items = file.all(StepVisual.StepVisual_StyledItem)
    styled_items.sort(key=lambda styled: isinstance(styled, StepVisual.StepVisual_OverRidingStyledItem))
    for styled in styled_items:
        for assignment in values_of(styled.Styles()):
            if assignment not in assigned:
                assigned[assignment] = _surface_color(assignment)
            if color := assigned[assignment]:
                colors[_target(styled, assignment)] = color
    colors.pop(None, None)
    return colors


def _target(styled: Entity, assignment: Entity) -> Entity:
    if isinstance(styled, StepVisual.StepVisual_ContextDependentOverRidingStyledItem) and styled.NbStyleContext():
        return styled.StyleContextValue(styled.NbStyleContext()).Value()
    if isinstance(assignment, StepVisual.StepVisual_PresentationStyleByContext):
        return assignment.StyleContext().Value()
    return styled.ItemAP242().Value()


def _surface_color(assignment: Entity) -> Color | None:
    rgb = None
    alpha = 1.0
    for style in _leaves(assignment):
        if isinstance(style, StepVisual.StepVisual_SurfaceStyleTransparent):
            alpha = 1 - style.Transparency()
        elif isinstance(style, StepVisual.StepVisual_ColourRgb):
            rgb = rgb or (style.Red(), style.Green(), style.Blue())
        elif isinstance(style, StepVisual.StepVisual_DraughtingPreDefinedColour):
            rgb = rgb or _NAMED.get(text_of(style.GetPreDefinedItem().Name()).lower())
    if rgb is None:
        return None
    red, green, blue, alpha = (min(max(round(float(value), 6), 0.0), 1.0) for value in (*rgb, alpha))
    return red, green, blue, alpha


def _leaves(style: Entity) -> list[Entity]:
    """The colours and transparencies under a style, leaving out those of curves and points."""
    if isinstance(style, StepVisual.StepVisual_PresentationStyleAssignment | StepVisual.StepVisual_SurfaceSideStyle):
        below = choices_of(style.Styles())
    elif isinstance(style, StepVisual.StepVisual_SurfaceStyleUsage):
        below = [style.Style()]
    elif isinstance(style, StepVisual.StepVisual_SurfaceStyleFillArea):
        below = [style.FillArea()]
    elif isinstance(style, StepVisual.StepVisual_FillAreaStyle):
        below = choices_of(style.FillStyles())
    elif isinstance(style, StepVisual.StepVisual_FillAreaStyleColour):
        below = [style.FillColour()]
    elif isinstance(style, StepVisual.StepVisual_SurfaceStyleRenderingWithProperties):
        below = [style.SurfaceColour(), *choices_of(style.Properties())]
    elif isinstance(style, StepVisual.StepVisual_SurfaceStyleRendering):
        below = [style.SurfaceColour()]
    else:
        return [style]
    return [leaf for one in below for leaf in _leaves(one)]
