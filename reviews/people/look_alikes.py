"""Whether a reader could take one name for another, by Unicode's table of confusable characters (UTS 39)."""

import unicodedata
from functools import cache, lru_cache

from confusable_homoglyphs.utils import load

# Hangul's fillers count as letters, and show nothing.
_BLANK_LETTERS = "\u115f\u1160"
_OVERRIDES = dict.fromkeys(map(ord, "\u202d\u202e"))


def in_reading_order(name: str) -> str:
    """Without the controls that would have its letters shown backwards."""
    return name.translate(_OVERRIDES)


def look_alike(name: str, other: str) -> bool:
    """Case, accents, spaces and punctuation tell no names apart."""
    return not _skeletons(name).isdisjoint(_skeletons(other))


@lru_cache(4096)
def _skeletons(name: str) -> frozenset[str]:
    # Case is folded both first and last: a Cyrillic capital can look like a Latin one whose small letter differs.
    folded = (_unconfused(text.casefold()) for text in (name, _unconfused(name)))
    # A capital I passes for an l, so its small letter must too.
    return frozenset("".join(filter(_is_seen, text.casefold())).replace("i", "l") for text in folded)


def _unconfused(text: str) -> str:
    # By looks before meaning: the compatibility form of a sigma that looks like a C is one that does not.
    for form in ("NFD", "NFKD"):
        text = unicodedata.normalize(form, text).translate(_prototypes())
    return text


def _is_seen(character: str) -> bool:
    return character.isalnum() and character not in _BLANK_LETTERS


@cache
def _prototypes() -> dict[int, str]:
    """The library lists each pair both ways, so a group's prototype is the member with the most partners."""
    partners = {glyph: [each["c"] for each in others] for glyph, others in load("confusables.json").items()}

    def rank(glyph: str) -> tuple[int, bool, str]:
        return len(partners[glyph]), glyph.isascii(), glyph

    # It wraps right-to-left characters in direction marks.
    bare = {glyph.strip("\u200e"): max([glyph, *others], key=rank) for glyph, others in partners.items()}
    return {ord(glyph): prototype for glyph, prototype in bare.items() if len(glyph) == 1}
