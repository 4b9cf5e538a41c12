"""The server's log. People paste it into bug reports, so it holds no token, and no address that lets anyone in."""

import logging
import re

_SECRETS = re.compile(r"((?:/|%2F)(?:join|downloads)(?:/|%2F)|\bticket=|\bBearer |\bmc_)[\w%:.-]+", re.IGNORECASE)


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _SECRETS.sub(r"\1...", super().format(record))
