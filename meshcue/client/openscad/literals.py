"""Values as OpenSCAD writes them. Only literals are read or written, so a value can never become code."""

import re
from collections.abc import Iterator

from meshcue.contract.sources import Value, is_value

NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
STRING = r'"(?:[^"\\]|\\.)*+"'
_TOKEN = re.compile(rf"{STRING}|[-+]?\s*{NUMBER}|\w+|\S", re.DOTALL | re.ASCII)
_ESCAPE = re.compile(r"\\(x[0-7][0-9a-fA-F]|u[0-9a-fA-F]{4}|U0[0-9a-fA-F]{5}|[ntr\"\\])")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", '"': '"', "\\": "\\"}
_ESCAPING = str.maketrans({character: f"\\{letter}" for letter, character in _ESCAPED.items()})


def written(value: Value) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(written, value))}]"
    if isinstance(value, str):
        return f'"{value.translate(_ESCAPING)}"'
    return str(value).lower()


def read(text: str) -> Value | None:
    """None unless `text` is one number, boolean, string or vector of those."""
    tokens = iter(_TOKEN.findall(text))
    try:
        value = _value(next(tokens), tokens)
    except (ValueError, StopIteration, RecursionError):
        return None
    return value if next(tokens, None) is None and is_value(value) else None


def _value(token: str, rest: Iterator[str]) -> Value:
    if token == "[":
        return _vector(rest)
    if token in ("true", "false"):
        return token == "true"
    if len(token) > 1 and token[0] == '"':
        return _ESCAPE.sub(lambda match: _ESCAPED.get(match[1]) or chr(int(match[1][1:], 16)), token[1:-1])
    if not re.fullmatch(rf"[-+]?\s*{NUMBER}", token, re.ASCII):
        raise ValueError(token)
    number = float("".join(token.split()))
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _vector(tokens: Iterator[str]) -> list[Value]:
    items = []
    while (token := next(tokens)) != "]":
        items.append(_value(token, tokens))
        if (token := next(tokens)) == "]":
            break
        if token != ",":
            raise ValueError(token)
    return items
