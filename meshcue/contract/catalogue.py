"""The list of operations. Each is declared in `operations/<name>.py` and handled in `api/handlers/<name>.py`."""

from importlib import import_module
from pathlib import Path
from typing import Any

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.operation import Operation

NAMES = tuple(sorted(file.stem for file in Path(__file__).with_name("operations").glob("[a-z]*.py")))


def operation(name: str) -> Operation[Any, Any]:
    """Imported on demand, so that a command pays only for the operation that it runs."""
    if name not in NAMES:
        raise MeshCueError(Code.INVALID_INPUT, f"There is no operation {name}.", f"Use one of: {', '.join(NAMES)}.")
    found: Operation[Any, Any] = import_module(f"meshcue.contract.operations.{name}").OPERATION
    return found


def operations() -> list[Operation[Any, Any]]:
    return [operation(name) for name in NAMES]
