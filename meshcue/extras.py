"""The libraries that only a scaled-out server needs."""

from importlib.util import find_spec

from meshcue.contract.errors import Code, MeshCueError


def require_server_extra(setting: str, *modules: str) -> None:
    """Looks for `modules` without importing them."""
    if missing := [module for module in modules if not find_spec(module)]:
        cause = f"{setting} is set, and that needs {', '.join(missing)}, which this installation lacks."
        raise MeshCueError(Code.INVALID_INPUT, cause, f"Install `meshcue[server]`, or unset {setting}.")
