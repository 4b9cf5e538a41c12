"""What is logged, and where."""

import os
import sys
from typing import Any

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from meshcue.settings.base import env


def _one_of(name: str, default: str, *choices: str) -> str:
    chosen: str = env.str(name, default="").strip().lower() or default
    if chosen not in choices:
        raise MeshCueError(Code.INVALID_INPUT, f"{name} cannot be {chosen}.", f"Use one of: {', '.join(choices)}.")
    return chosen


_LEVEL = _one_of("MESHCUE_LOG_LEVEL", "warning", "info", "warning", "error").upper()
_FORMAT = _one_of("MESHCUE_LOG_FORMAT", "text" if sys.stderr and sys.stderr.isatty() else "json", "text", "json")
_handler: dict[str, Any] = {"class": "logging.StreamHandler"}
# Set by whoever starts the background server. Workers do not inherit it, so that one process rotates the file.
if _FILE := os.environ.pop("MESHCUE_LOG_FILE", ""):
    _handler = {
        "class": "meshcue.logs.RotatedFile",
        "filename": _FILE,
        "encoding": "utf-8",
        "maxBytes": limits.LOG_BYTES,
        "backupCount": 3,
    }

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"text": {"class": "meshcue.logs.TextFormatter"}, "json": {"class": "meshcue.logs.JsonFormatter"}},
    "handlers": {"log": _handler | {"formatter": _FORMAT}},
    "root": {"handlers": ["log"], "level": "ERROR" if _LEVEL == "ERROR" else "WARNING"},
    # At WARNING, Django logs the path of every refused request.
    "loggers": {"django": {"handlers": [], "level": "ERROR"}, "meshcue": {"level": _LEVEL}},
}
