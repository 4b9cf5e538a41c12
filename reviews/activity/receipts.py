"""Writes that are applied once, however often they are sent."""

import json
from dataclasses import dataclass
from typing import Any

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.operation import Input
from models3d.compiled import Compiled
from reviews.models import Receipt
from reviews.people.callers import Caller
from reviews.people.tokens import digest

_receipt = Compiled(lambda caller, key: Receipt.objects.filter(caller=caller, key=key))


@dataclass(frozen=True)
class Once:
    caller: str
    key: str
    request: str

    @classmethod
    def of(cls, caller: Caller, key: str, operation: str, request: Input) -> "Once":
        return cls(caller.key, digest(key), digest(json.dumps([operation, request.wire()])))

    def earlier_answer(self) -> dict[str, Any] | None:
        receipt = _receipt.first(self.caller, self.key)
        if receipt and receipt.request != self.request:
            cause = "This Idempotency-Key was already used for a different request."
            raise MeshCueError(Code.CONFLICT, cause, "Use a new key for each new request.")
        return receipt.answer if receipt else None

    def remember(self, answer: dict[str, Any]) -> None:
        Receipt.objects.create(caller=self.caller, key=self.key, request=self.request, answer=answer)
