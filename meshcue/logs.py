"""The server's log. People paste it into bug reports, so it holds no token, and no address that lets anyone in."""

import json
import logging
import os
import re
import shutil
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import UTC, datetime
from logging.handlers import RotatingFileHandler

_SECRETS = re.compile(r"((?:/|%2F)(?:join|downloads)(?:/|%2F)|\bticket=|\bBearer |\bmc_)[\w%:.-]+", re.IGNORECASE)
_PASSWORDS = re.compile(r"(://[^\s:/@]*:)[^\s/]+(?=@)")


@dataclass
class Trace:
    """The request that is being served. The rest is filled in as it becomes known."""

    id: str
    route: str = ""
    """From a closed set, and never the path, which can be a secret."""
    caller: str = ""


trace: ContextVar[Trace | None] = ContextVar("trace", default=None)


def note(*, route: str = "", caller: str = "") -> None:
    if current := trace.get():
        current.route, current.caller = route or current.route, caller or current.caller


def _without_secrets(text: str) -> str:
    return _PASSWORDS.sub(r"\1...", _SECRETS.sub(r"\1...", text))


class TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        request = f" [{current.id}]" if (current := trace.get()) else ""
        told = _without_secrets(super().format(record))
        return f"{self.formatTime(record)} {record.levelname} {record.name}{request}: {told}"


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": _without_secrets(record.getMessage()),
        }
        if current := trace.get():
            entry |= {"request": current.id, "route": current.route, "caller": current.caller}
        entry |= getattr(record, "fields", {})
        if record.exc_info:
            entry["exception"] = _without_secrets(self.formatException(record.exc_info))
        return json.dumps({name: value for name, value in entry.items() if value != ""})


class RotatedFile(RotatingFileHandler):
    def rotate(self, source: str, dest: str) -> None:
        """Copied and emptied rather than renamed, because it is also the workers' standard error."""
        shutil.copy(source, dest)
        os.truncate(source, 0)
