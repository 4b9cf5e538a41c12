from api.call import Call
from api.threads import in_thread
from api.waiting import wait_for
from meshcue.contract.operations.await_proposal import AwaitProposalAnswer, AwaitProposalInput
from meshcue.contract.sources import Proposal
from reviews.activity import hints
from reviews.sources import proposals, watchers


async def handle(call: Call, request: AwaitProposalInput) -> AwaitProposalAnswer:
    def look() -> Proposal | None:
        waiting = proposals.next_to_preview(call.caller, call.project)
        return proposals.describe(waiting, watchers.present(call.project)) if waiting else None

    await in_thread(watchers.renew, call.caller, call.project)
    found = await wait_for(
        call,
        hints.project_group(call.project.pk),
        look,
        request.timeout,
        matters=lambda hint: hint.get("event", {}).get("kind") in ("proposed", "built"),
    )
    return AwaitProposalAnswer(proposal=found)
