"""Telling the names that people gave from those that exporters fill in."""

import re

_FILLER = re.compile(
    r"none|null|unknown|undefined|unnamed|solid|shell|compound|assembly|face|\$|#\d+|\d{0,2}|nauo\d*|\*\w+"
    r"|next assembly relationship|=>.*|open cascade (step translator|iges processor).*"
    r"|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}",
    re.IGNORECASE,
)


def useful_name(*candidates: str) -> str:
    """The first that says something, or an empty string."""
    return next((name for name in map(str.strip, candidates) if not _FILLER.fullmatch(name)), "")
