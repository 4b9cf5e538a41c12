from api.call import Call
from api.threads import in_thread
from api.waiting import wait_for
from meshcue.contract.operations.await_proposal import AwaitProposalAnswer, AwaitProposalInput
from reviews.activity import hints
from reviews.sources import proposals, watchers


async def handle(call: Call, request: AwaitProposalInput) -> AwaitProposalAnswer:
    def look() -> AwaitProposalAnswer | None:
        if not (watcher := watchers.present(call.project)):
            return AwaitProposalAnswer(unwatched=True)
        waiting = proposals.next_to_preview(call.caller, watcher)
        return AwaitProposalAnswer(proposal=proposals.describe(waiting, watcher)) if waiting else None

    await in_thread(watchers.renew, call.caller, call.project)
    found = await wait_for(
        call,
        hints.project_group(call.project.pk),
        look,
        request.timeout,
        matters=lambda hint: hint.get("event", {}).get("kind") in ("proposed", "built"),
    )
    return found or AwaitProposalAnswer()
