"""The manual as data: its pages, their headings and their fenced blocks."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
_FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
_HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)
SHELLS = ("sh", "bash", "shell", "console")


def anchor_of(heading):
    """As GitHub makes it."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


@dataclass(frozen=True)
class Block:
    name: str
    """`page.md#anchor`. A second block of one language under a heading ends in ` 2`."""
    language: str
    text: str


@dataclass(frozen=True)
class Page:
    path: Path

    @property
    def prose(self):
        return _FENCED.sub("", self.path.read_text("utf-8"))

    @property
    def anchors(self):
        plain = [anchor_of(heading) for heading in _HEADING.findall(self.prose)]
        return {f"{anchor}-{n}" if (n := plain[:place].count(anchor)) else anchor for place, anchor in enumerate(plain)}

    @property
    def blocks(self):
        text, found, seen = self.path.read_text("utf-8"), [], []
        for match in _FENCED.finditer(text):
            heading = _HEADING.findall(_FENCED.sub("", text[: match.start()]))[-1]
            name, language = f"{self.path.name}#{anchor_of(heading)}", "sh" if match[1] in SHELLS else match[1]
            seen.append((name, language))
            number = seen.count((name, language))
            found.append(Block(name if number == 1 else f"{name} {number}", language, match[2]))
        return found


PAGES = [Page(path) for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])]
# The reference's examples come from the contract, and the CLI's tests parse them.
BLOCKS = [block for page in PAGES if page.path.name != "operations.md" for block in page.blocks]
EXAMPLES = {block.name: block.text for block in BLOCKS if block.language == "sh"}
