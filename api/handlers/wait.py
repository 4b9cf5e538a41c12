import asyncio
import secrets

from api.call import Call
from api.threads import in_thread
from api.waiting import wait_for
from meshcue.contract import limits
from meshcue.contract.feedback.marks import SubmissionBrief
from meshcue.contract.operations.wait import WaitAnswer, WaitInput
from reviews.activity import hints, presence
from reviews.feedback import submissions


async def handle(call: Call, request: WaitInput) -> WaitAnswer:
    presence_id = secrets.token_hex(16)
    entering: list[asyncio.Task[None]] = []

    async def listen() -> None:
        if not call.caller.person:
            entering.append(
                asyncio.create_task(in_thread(presence.enter, presence_id, call.project, call.caller, None))
            )

    async def leave() -> None:
        await entering[0]
        await in_thread(presence.leave, presence_id, call.project)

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
    return WaitAnswer(submission=found, next="Call `read`." if found else "Nothing was sent yet. Call `wait` again.")
