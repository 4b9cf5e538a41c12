import asyncio
import time

from api.call import Call
from api.threads import in_thread
from api.waiting import wait_for
from meshcue.contract import limits
from meshcue.contract.approvals import DECIDED, ApprovalAnswer
from meshcue.contract.operations.approval import ApprovalInput
from reviews.activity import hints
from reviews.feedback import approvals, tracking
from reviews.people import access
from reviews.projects import versions

_MATTERS = ("approved", "changes_requested", "declared", "removed", "role_changed")


async def handle(call: Call, request: ApprovalInput) -> ApprovalAnswer:
    deadline = time.monotonic() + limits.WAIT_SECONDS
    version = await in_thread(versions.find, call.project, request.version)

    def look() -> bool | None:
        return approvals.states(call.project, [version]).get(version.pk) in DECIDED or None

    def answer() -> ApprovalAnswer:
        caller = call.caller.afresh()
        access.admit(caller, call.project.slug)
        return approvals.describe(caller, version)

    if request.timeout:
        await wait_for(
            call,
            hints.project_group(call.project.pk),
            look,
            request.timeout,
            matters=lambda hint: hint.get("event", {}).get("kind") in _MATTERS,
        )
    if not await in_thread(tracking.is_settled, version):
        # Carrying marks can outlast a call. It then goes on, and their requirements count as unmet in this answer.
        settling = asyncio.ensure_future(in_thread(tracking.settle, version))
        await asyncio.wait([settling], timeout=max(deadline - time.monotonic(), 1))
    return await in_thread(answer)
