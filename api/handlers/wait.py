import asyncio
import secrets

from api import stopping
from api.call import Call
from api.threads import in_turn
from api.waiting import wait_for
from meshcue.contract import limits
from meshcue.contract.feedback.marks import SubmissionBrief
from meshcue.contract.operations.wait import WaitAnswer, WaitInput
from reviews.activity import hints, presence
from reviews.feedback import submissions
from reviews.people import access


async def handle(call: Call, request: WaitInput) -> WaitAnswer:
    presence_id = secrets.token_hex(16)
    entering: list[asyncio.Task[None]] = []

    def enter() -> None:
        """A read-only token, such as a CI job's, cannot act on a submission, so it does not count as listening."""
        if access.may(call.caller, call.project, "reviewer"):
            presence.enter(presence_id, call.project, call.caller, None)

    async def listen() -> None:
        if not call.caller.person:
            entering.append(asyncio.create_task(in_turn(enter)))

    async def leave() -> None:
        await entering[0]
        await in_turn(presence.leave, presence_id, call.project)

    def look() -> SubmissionBrief | None:
        unread = submissions.oldest_unread(call.project)
        return submissions.brief(unread) if unread else None

    try:
        found = await wait_for(
            call,
            hints.project_group(call.project.pk),
            look,
            limits.WAIT_SECONDS if request.timeout is None else request.timeout,
            matters=lambda hint: hint.get("event", {}).get("kind") == "submitted",
            before_waiting=listen,
        )
    finally:
        # Shielded: a caller who hangs up cancels this coroutine, and must stop counting as a listener.
        if entering:
            await asyncio.shield(leave())
    why = "The server is stopping." if stopping.has_begun() else "Nothing was sent yet."
    return WaitAnswer(submission=found, next="Call `read`." if found else f"{why} Call `wait` again.")
