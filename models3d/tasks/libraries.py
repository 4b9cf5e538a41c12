"""Finding out whether this machine can do geometry."""

from importlib import import_module


def failure_to_load() -> str | None:
    try:
        for module in ("models3d.geometry.importing", "models3d.geometry.brep.faces"):
            import_module(module)
    except ImportError as error:
        return str(error)
    return None
