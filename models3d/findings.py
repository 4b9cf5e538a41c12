"""What a check is, and how its finding becomes a result. Workers and the web process share it."""

import inspect
import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from meshcue.contract import rounding
from meshcue.contract.quality.checks import CheckPlace, CheckResult, Status
from meshcue.contract.quality.profiles import Level

SubjectT = TypeVar("SubjectT")


@dataclass(frozen=True)
class Finding:
    faulty: bool
    message: str
    value: float | None = None
    limit: float | None = None
    unit: str | None = None
    places: Sequence[CheckPlace] = ()
    unjudged: str = ""
    """Why some or all of the model could not be judged. Without a fault elsewhere, that makes a skip."""
    intended: bool = False
    """It looks deliberate, so it is told and not warned of."""
    next: str = ""
    """In place of the check's usual remedy."""


def skipped(reason: str) -> Finding:
    return Finding(False, reason, unjudged=reason)


def counted(count: int, noun: str) -> str:
    plural = re.sub("exs$", "ices", re.sub("ys$", "ies", f"{noun}s"))
    return f"{count:,} {noun if count == 1 else plural}"


@dataclass(frozen=True)
class Check(Generic[SubjectT]):
    id: str
    title: str
    method: str
    next: str
    find: Callable[[SubjectT], Finding]
    is_slow: Callable[[SubjectT], bool]
    """A slow check gets a task of its own, so that no other's result is lost with it."""
    waits_for_full: Callable[[Level], bool]

    def judge(self, subject: SubjectT, level: Level) -> CheckResult:
        try:
            finding = self.find(subject)
        except MemoryError:
            raise
        except Exception as error:
            logging.getLogger(__name__).exception("The check %s failed", self.id)
            return unfinished(self.id, f"It ended with an error ({type(error).__name__}).")
        if finding.unjudged and not finding.faulty:
            return CheckResult(id=self.id, status="skip", message=finding.unjudged)
        status: Status = "pass"
        if finding.faulty:
            status = "info" if finding.intended and level == "warn" else level
        return CheckResult(
            id=self.id,
            status=status,
            value=None if finding.value is None else _shortened(finding.value),
            limit=None if finding.limit is None else _shortened(finding.limit),
            unit=finding.unit,
            message=f"{finding.message} {finding.unjudged}".strip(),
            next=(finding.next or self.next) if finding.faulty else None,
            places=(list(finding.places) or None) if finding.faulty else None,
        )


def check(
    check_id: str,
    title: str,
    next: str,
    *,
    slow: Callable[[Any], bool] | bool = False,
    waits_for_full: Callable[[Level], bool] | bool = False,
) -> Callable[[Callable[[SubjectT], Finding]], Check[SubjectT]]:
    """Makes a check of a function, whose docstring is the method in the reference."""
    waits = waits_for_full if callable(waits_for_full) else lambda _: bool(waits_for_full)
    is_slow = slow if callable(slow) else lambda _: bool(slow)
    return lambda find: Check(check_id, title, inspect.getdoc(find) or "", next, find, is_slow, waits)


def unfinished(check_id: str, reason: str) -> CheckResult:
    remedy = "Check again, with a higher `seconds` in `limits` or fewer parts or triangles."
    return CheckResult(id=check_id, status="skip", message=reason, next=remedy, unfinished=True)


def _shortened(value: float) -> float:
    return float(value) if float(value).is_integer() else rounding.significant(value)
