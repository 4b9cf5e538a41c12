"""What a webhook says. It may become an agent's prompt, so it holds ids and no note, title or person's name."""

import json
import re
from dataclasses import asdict, dataclass, fields
from datetime import datetime

from pydantic_core import from_json

from meshcue.contract.errors import Code, MeshCueError

_PLACEHOLDER = re.compile(r"\{\{ *(\w+) *\}\}")
_PLAIN_NAME = re.compile(r"\w[\w.+-]{0,39}")
_SENTENCES = {
    "submission.sent": "Submission {submission} was sent on {version} of {project}.",
    "reply.posted": "Mark {mark} of {project} has a new reply.",
    "version.approved": "{project} {version} was approved{by_guest}.",
    "version.changes_requested": "Changes to {project} {version} were requested{by_guest}.",
    "test": "This is a test.",
}


@dataclass(frozen=True)
class Facts:
    project: str | None = None
    event: int | None = None
    version: str | None = None
    version_number: int | None = None
    submission: int | None = None
    mark: str | None = None
    reply: int | None = None
    approval: int | None = None
    counts: bool | None = None
    by: str | None = None
    url: str | None = None


PLACEHOLDERS = ("type", "timestamp", "text", *(field.name for field in fields(Facts)))


def as_id(version_name: str) -> str | None:
    """A publisher can name a version with a whole sentence, and that is no id."""
    return version_name if _PLAIN_NAME.fullmatch(version_name) else None


def check(template: str) -> None:
    """In valid JSON a placeholder can only stand inside a string, so an escaped value cannot alter the structure."""
    try:
        from_json(template, allow_inf_nan=False)
    except ValueError as error:
        remedy = 'Put each placeholder inside a string: {"text": "{{text}}"}.'
        raise MeshCueError(Code.INVALID_INPUT, f"The template is not JSON: {error}.", remedy) from None
    if unknown := [name for name in _PLACEHOLDER.findall(template) if name not in PLACEHOLDERS]:
        cause = f"The template has the unknown placeholder `{unknown[0]}`."
        raise MeshCueError(Code.INVALID_INPUT, cause, f"Use any of: {', '.join(PLACEHOLDERS)}.")


def render(template: str, kind: str, moment: datetime, facts: Facts) -> str:
    data = {name: value for name, value in asdict(facts).items() if value is not None}
    wording = {
        "version": facts.version or f"version {facts.version_number}",
        "by_guest": "" if facts.counts else " by a guest, which does not count",
    }
    data["text"] = _SENTENCES[kind].format_map(data | wording)
    heading = {"type": kind, "timestamp": moment.isoformat()}
    if not template:
        return json.dumps(heading | {"data": data})
    values = heading | data

    def escaped(placeholder: re.Match[str]) -> str:
        return json.dumps(values.get(placeholder[1], "")).removeprefix('"').removesuffix('"')

    return _PLACEHOLDER.sub(escaped, template)
