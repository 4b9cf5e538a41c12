"""Settings that are numbers. django-environ's own reading drops letters, so it would take `10m` for 10 seconds."""

from meshcue.contract.errors import Code, MeshCueError
from meshcue.settings.base import env


def whole_number(name: str, default: int, *, least: int = 1) -> int:
    """An empty variable is as one that is not set."""
    given: str = env.str(name, default="").strip() or str(default)
    if not given.isdecimal() or int(given) < least:
        remedy = f"Give a whole number with no unit, {least} or more."
        raise MeshCueError(Code.INVALID_INPUT, f"{name} cannot be {given!r}.", remedy)
    return int(given)
