"""A feature in words, as on a drawing. The units are the file's, so the words name none."""

import numpy as np

from models3d.geometry.features.feature import PlacedFeature

# A fit or a float32 vertex is not good for more, and "Ø4.99999" would not be found in a script.
_FITTED_DIGITS = 4
_EXACT_DIGITS = 6


def text_of(feature: PlacedFeature) -> str:
    size = {name: _number(value, feature) for name, value in feature.dimensions.items()}
    side = "inside" if feature.concave else "outside"
    match feature.kind:
        case "hole":
            return _hole(size, through=bool(feature.through))
        case "slot":
            slot = f"slot {size['width']} × {size['length']}"
            end = ", round at one end" if feature.one_round_end else ", square ends" * feature.square_ends
            return f"through {slot}{end}" if feature.through else f"{slot}, {size['depth']} deep{end}"
        case "boss":
            return f"Ø{size['diameter']} boss, {size['height']} high"
        case "fillet":
            return f"R{size['radius']} {side} fillet"
        case "chamfer":
            # Its edges are often trimmed by approximate curves, even in CAD.
            short, long, angle = (
                _decimal(feature.dimensions[name], _FITTED_DIGITS) for name in ("size", "length", "angle")
            )
            return f"chamfer {short} × {'45°' if angle == '45' else long}"
        case "cylinder" if "radius" in size:
            return f"R{size['radius']} {side} arc"
        case "cylinder":
            return f"Ø{size['diameter']} {side} cylinder, {size['length']} long"
        case "cone":
            return f"Ø{size['diameter']} × {size['angle']}° {side} cone"
        case "sphere":
            return f"Ø{size['diameter']} {side} sphere"
        case "torus":
            return f"Ø{size['diameter']} × R{size['radius']} {side} torus"
        case "plane" if "across_flats" in size:
            return (
                f"flat of a {'hexagonal pocket' if feature.concave else 'hexagon'}, {size['across_flats']} across flats"
            )
        case "plane":
            return f"flat face{_level(feature)}"
    return "freeform surface"


def _hole(size: dict[str, str], *, through: bool) -> str:
    words = [f"Ø{size['diameter']} " + ("through hole" if through else f"blind hole, {size['depth']} deep")]
    front, back = _mouth(size, ""), _mouth(size, "back_")
    if front and front == back:
        return ", ".join([*words, *front]) + " at both ends"
    return ", ".join([*words, *front, *(f"{step} at the back" for step in back)])


def _mouth(size: dict[str, str], end: str) -> list[str]:
    steps = []
    if diameter := size.get(f"{end}counterbore.diameter"):
        steps.append(f"counterbore Ø{diameter} × {size[f'{end}counterbore.depth']}")
    if diameter := size.get(f"{end}countersink.diameter"):
        steps.append(f"countersink Ø{diameter} × {size[f'{end}countersink.angle']}°")
    if chamfer := size.get(f"{end}chamfer"):
        steps.append(f"{chamfer} chamfer")
    return steps


def _level(plane: PlacedFeature) -> str:
    assert plane.axis is not None and plane.center is not None  # noqa: PT018
    index = int(np.abs(plane.axis).argmax())
    if abs(plane.axis[index]) < 1 - 1e-9:
        return ""
    level = plane.center[index] if abs(plane.center[index]) > 1e-6 * plane.part_size else 0
    return f" at {'xyz'[index]} = {_decimal(level, _EXACT_DIGITS)}"


def _number(value: float, feature: PlacedFeature) -> str:
    return _decimal(value, _EXACT_DIGITS if feature.exact else _FITTED_DIGITS)


def _decimal(value: float, digits: int) -> str:
    return np.format_float_positional(value, precision=digits, unique=False, fractional=False, trim="-")
