"""Every kind of stored file, by the first folder of its key. The store refuses to write any other.

A new lasting kind also needs its uses in `meshcue.keeping.references`, or `gc` would take its files for garbage.
"""

import re

LASTING = ("sources", "artifacts", "attachments")
"""Rows name these, and only a backup can bring them back."""
LAYERS = "layers"
"""Built from an artifact, and worth keeping as long as it is."""
CACHES = ("pictures", "comparisons", "checks", "exports", "outgoing")
"""No row names these. Whoever needs one and does not find it makes it again."""

_LASTING_KEY = re.compile(rf"(?:{'|'.join(LASTING)})/[0-9a-f]{{64}}(?:\.[a-z]+)?")


def kind_of(key: str) -> str:
    return key.partition("/")[0]


def is_known(key: str) -> bool:
    return kind_of(key) in (*LASTING, LAYERS, *CACHES)


def is_lasting(key: str) -> bool:
    return bool(_LASTING_KEY.fullmatch(key))
