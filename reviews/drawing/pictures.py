"""Pictures of versions. Each is stored under a hash of what it shows, and drawn only when it is not there."""

import hashlib
import threading
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from functools import partial

from meshcue.contract.drawing.shots import Hit, Panel, Record, Sheet, Shot
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.message import Message
from meshcue.contract.shapes.differences import Show
from models3d import database, pools, store
from models3d.building import one_at_a_time
from models3d.tasks import rendering
from models3d.tasks.comparing import Order
from models3d.tasks.rendering import picture_key as key_of
from reviews.drawing import shots
from reviews.models import Mark, Project, Version

__all__ = ["compared", "drawn", "key_of", "marks_picture", "pick", "recalled", "thumbnail"]

# A list asks for many thumbnails at once, and they must leave workers free for marking.
_thumbnail_turn = threading.Lock()


def drawn(version: Version, sheet: Sheet) -> tuple[str, tuple[Panel, ...]]:
    """The picture's id, and its panels."""
    picture_id = _id_of("sheet", version, sheet)
    _ensure(picture_id, sheet.shots[0], partial(rendering.draw, picture_id, version.pk, sheet))
    return picture_id, _record(picture_id).panels


def compared(
    version: Version, against: Version, sheet: Sheet, order: Order, show: Show
) -> tuple[str, tuple[Panel, ...]]:
    """Likewise, for `sheet` with the other version drawn in."""
    names = against.name, version.name
    picture_id = _id_of(repr((order.key(show), names)), version, sheet)
    _ensure(
        picture_id, sheet.shots[0], partial(rendering.draw_compared, picture_id, version.pk, sheet, order, show, names)
    )
    return picture_id, _record(picture_id).panels


def marks_picture(version: Version, marks: Iterable[Mark]) -> str:
    """The storage key of one picture that shows all of those marks which have a place on this version."""
    base, sights = shots.base_of(version), shots.sights_of(version, marks)
    picture_id = _id_of("marks", version, base, *sights)
    _ensure(picture_id, base, partial(rendering.draw_marks, picture_id, version.pk, base, sights))
    return key_of(picture_id)


def thumbnail(version: Version) -> str:
    """Its storage key."""
    shot = shots.base_of(version)
    picture_id = _id_of("thumbnail", version, shot)
    _ensure(picture_id, shot, partial(rendering.draw_thumbnail, picture_id, shot), _thumbnail_turn)
    return key_of(picture_id)


def recalled(project: Project, picture_id: str) -> tuple[Version, Sheet]:
    """What a picture of this project showed when it was drawn."""
    if store.touch(rendering.record_key(picture_id)):
        record = _record(picture_id)
        if version := project.versions.filter(pk=record.version).first():
            return version, record.sheet
    raise MeshCueError(Code.NOT_FOUND, f"{project.slug} has no picture {picture_id} now.", "`render` it again.")


def pick(sheet: Sheet, pixel: tuple[float, float]) -> Hit | None:
    if not (-0.5 <= pixel[0] < sheet.width and -0.5 <= pixel[1] < sheet.height):
        cause = f"The pixel is outside the picture, which is {sheet.width} × {sheet.height}."
        raise MeshCueError(Code.INVALID_INPUT, cause, "Count from its top left, or give the picture's id.")
    return pools.interactive.run(partial(rendering.pick, sheet, pixel), about=sheet.shots[0].files[0].artifact)


def _id_of(kind: str, version: Version, *shown: Message) -> str:
    words = [kind, str(rendering.RENDERER_VERSION), str(version.pk), *(each.model_dump_json() for each in shown)]
    return hashlib.sha256("\n".join(words).encode()).hexdigest()[:16]


def _ensure(
    picture_id: str, shot: Shot, draw: Callable[[], None], turn: AbstractContextManager[object] | None = None
) -> None:
    """A thumbnail, which waits for its `turn`, has no record."""
    keys = [key_of(picture_id)] if turn else [key_of(picture_id), rendering.record_key(picture_id)]
    with one_at_a_time(picture_id):
        if not all(map(store.touch, keys)):
            database.release()
            with turn or nullcontext():
                pools.interactive.run(draw, about=shot.files[0].artifact)


def _record(picture_id: str) -> Record:
    return Record.model_validate_json(store.path(rendering.record_key(picture_id)).read_bytes())
