"""Finding, listing and saving profiles."""

from collections.abc import Mapping
from typing import Any

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.names import slug
from meshcue.contract.quality.profiles import BUILT_IN, Profile
from reviews.models import Gate, SavedProfile
from reviews.people import access
from reviews.people.callers import Caller

NONE = "none"


def saved_for(caller: Caller) -> list[SavedProfile]:
    """A caller who is kept to some projects sees only the profiles of those."""
    saved = SavedProfile.objects.order_by("name")
    if not caller.reaches_every_project:
        saved = saved.filter(
            name__in=Gate.objects.filter(project__in=access.visible_projects(caller)).values("profile")
        )
    return list(saved)


def find(caller: Caller, name: str) -> Profile:
    if slug(name) in BUILT_IN:
        return BUILT_IN[slug(name)]
    saved = saved_for(caller)
    for own in saved:
        if own.name == slug(name):
            return resolved(own)
    valid = ", ".join([*BUILT_IN, *(own.name for own in saved[:30])])
    raise MeshCueError(Code.INVALID_INPUT, f"There is no profile {name}.", f"Use one of: {valid}.")


def resolved(saved: SavedProfile) -> Profile:
    return BUILT_IN[saved.base].overridden(saved.overrides).model_copy(update={"name": saved.name})


def save(caller: Caller, name: str, base: str, overrides: Mapping[str, Any]) -> SavedProfile:
    if not caller.reaches_every_project:
        cause = "A saved profile serves every project, and you reach only some."
        raise MeshCueError(Code.FORBIDDEN, cause, "Give `limits` to `gate` or `validate` instead.")
    if slug(name) in (*BUILT_IN, NONE):
        raise MeshCueError(Code.CONFLICT, f"The name {name} is built in.", "Choose another, with this one as `base`.")
    find(caller, base).overridden(overrides)
    if earlier := SavedProfile.objects.filter(name=slug(base)).first():
        base, overrides = earlier.base, earlier.overrides | dict(overrides)
    fields = {"base": slug(base), "overrides": dict(overrides)}
    return SavedProfile.objects.update_or_create(name=slug(name), defaults=fields)[0]
