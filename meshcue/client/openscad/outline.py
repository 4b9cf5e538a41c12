"""What a file includes and assigns at its top level.

OpenSCAD's own `.ast` export would cost a second run, round each default to six digits and give nothing for a file
with a syntax error, which is when `watch` most needs to know its includes.
"""

import re
from dataclasses import dataclass, field

from meshcue.client.openscad import literals
from meshcue.contract.sources import Value

_TOKEN = re.compile(
    rf"//[^\n]*|/\*.*?(?:\*/|\Z)|{literals.STRING}|(?:include|use)\s*<[^<>\n]*>|\$?\w+|[=!<>]=|\S", re.DOTALL
)
_NAME = re.compile(r"\$?\w+", re.ASCII)


@dataclass(frozen=True)
class Assignment:
    name: str
    value: Value | None
    """None for an expression."""
    line: int
    comment: str
    """The `//` comment after it, if it has its line to itself."""
    group: str | None
    is_early: bool
    """It comes before the first brace, where the Customizer stops."""


@dataclass(frozen=True)
class Inclusion:
    name: str
    shares_names: bool
    """It is an `include` at the top level, so its assignments count as if they stood in its place."""


@dataclass
class Outline:
    entries: list[Assignment | Inclusion] = field(default_factory=list)
    """In the file's order: the last assignment to a name is the one that counts."""

    @property
    def assignments(self) -> list[Assignment]:
        return [entry for entry in self.entries if isinstance(entry, Assignment)]


def outline_of(text: str) -> Outline:
    outline = Outline()
    statement: list[re.Match[str]] = []
    depth, group, is_early = 0, None, True
    line, counted = 1, 0
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token.startswith(("//", "/*")):
            if token[1] == "*" and "\n" not in token and (titles := re.findall(r"\[([^\]]*)\]", token)):
                group = "-".join(titles)
        elif token.startswith(("include", "use")) and token.endswith(">"):
            outline.entries.append(Inclusion(token[token.index("<") + 1 : -1], token[0] == "i" and not depth))
        elif token in ("{", "}"):
            # Braces that belong to no module or call only group lines, and make no scope.
            if depth or (token == "{" and statement):
                depth += 1 if token == "{" else -1
            is_early, statement = False, []
        elif token != ";" or _is_open(statement):
            statement.append(match)
        else:
            if not depth and len(statement) > 2 and statement[1][0] == "=" and _NAME.fullmatch(statement[0][0]):
                start = statement[0].start()
                line, counted = line + text.count("\n", counted, start), start
                value = literals.read(_joined(statement[2:]))
                comment = _comment(text, start, match.end())
                outline.entries.append(Assignment(statement[0][0], value, line, comment, group, is_early))
            statement = []
    return outline


def _is_open(statement: list[re.Match[str]]) -> bool:
    """As at the semicolons of `[for (i = 0; i < 9; i = i + 1) i]`."""
    return sum((match[0] == "(") - (match[0] == ")") for match in statement) > 0


def _joined(tokens: list[re.Match[str]]) -> str:
    """The code without its comments."""
    ends = [tokens[0].start(), *(match.end() for match in tokens)]
    return "".join(" " * (match.start() > end) + match[0] for match, end in zip(tokens, ends, strict=False))


def _comment(text: str, start: int, end: int) -> str:
    before = text[text.rfind("\n", 0, start) + 1 : start]
    after = re.compile(r"[ \t]*//([^\n]*)").match(text, end)
    return after[1].strip() if after and ";" not in before else ""
