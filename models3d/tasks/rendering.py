"""Drawing pictures into the store, and picking in them."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from meshcue.contract import limits
from meshcue.contract.drawing.shots import Hit, Panel, Record, Sheet, Shot, Sight
from meshcue.contract.shapes.differences import Show
from models3d import store
from models3d.tasks import scenes
from models3d.tasks.comparing import Order, study_of

if TYPE_CHECKING:
    from PIL.Image import Image

# Raised whenever pictures change, so that they are drawn again.
RENDERER_VERSION = 1
_MOST_BYTES, _MOST_FILES = 256 * limits.MIB, 4_000
_THUMBNAIL = 320, 240
# By the number of columns: the more panels, the smaller each.
_MARKS_PANEL = {1: (896, 672), 2: (576, 432), 3: (448, 336)}


def picture_key(picture_id: str) -> str:
    return f"pictures/{picture_id}.png"


def record_key(picture_id: str) -> str:
    return f"pictures/{picture_id}.json"


def draw(picture_id: str, version: int, sheet: Sheet) -> None:
    from models3d.geometry.rendering.sheet import draw_sheet

    _keep_sheet(picture_id, version, sheet, *draw_sheet(sheet, cache(scenes.warm)))


def draw_compared(
    picture_id: str, version: int, sheet: Sheet, order: Order, show: Show, names: tuple[str, str]
) -> None:
    """`names` are those of the old version and the new."""
    from models3d.geometry.comparing.pictures import Comparison

    comparison = Comparison(study_of(order), order, names, cache(scenes.warm))
    _keep_sheet(picture_id, version, sheet, *comparison.draw(sheet, show))


def _keep_sheet(picture_id: str, version: int, sheet: Sheet, image: "Image", panels: list[Panel]) -> None:
    from models3d.geometry.rendering.png import encode

    record = Record(version=version, width=sheet.width, height=sheet.height, panels=tuple(panels))
    _keep({record_key(picture_id): record.model_dump_json().encode(), picture_key(picture_id): encode(image)})


def draw_marks(picture_id: str, version: int, base: Shot, sights: Sequence[Sight]) -> None:
    from models3d.geometry.rendering.sheet import shape_of
    from models3d.geometry.rendering.viewpoints import showing_all

    shots = showing_all(base, sights, cache(scenes.warm))
    columns, rows = shape_of(len(shots))
    width, height = _MARKS_PANEL[columns]
    draw(picture_id, version, Sheet(shots=tuple(shots), width=columns * width, height=rows * height))


def draw_thumbnail(picture_id: str, shot: Shot) -> None:
    from models3d.geometry.rendering import png, sheet

    _keep({picture_key(picture_id): png.encode(sheet.draw_thumbnail(shot, cache(scenes.warm), *_THUMBNAIL))})


def pick(sheet: Sheet, pixel: tuple[float, float]) -> Hit | None:
    from models3d.geometry.rendering import picking

    return picking.pick(sheet, cache(scenes.warm), *pixel)


def prune(beside: str) -> None:
    store.prune(beside, _MOST_BYTES, _MOST_FILES)


def _keep(files: dict[str, bytes]) -> None:
    for key, data in files.items():
        with store.writing(key) as file:
            file.write(data)
    prune(key)
