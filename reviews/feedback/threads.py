"""Replies, and the states that they put a mark in."""

from django.db.models import QuerySet

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.feedback import threads as contract
from meshcue.contract.operations.reply import ReplyInput
from reviews.activity import events
from reviews.feedback import marks, requirements
from reviews.models import Mark, Project, Reply, Version
from reviews.people.access import require_person
from reviews.people.callers import Caller
from reviews.projects import versions

State = Mark.State
# The states that each can be entered from.
_ENTERED_FROM: dict[str, tuple[str, ...]] = {
    State.ADDRESSED: (State.OPEN, State.ADDRESSED, State.DECLINED),
    State.DECLINED: (State.OPEN, State.ADDRESSED),
    State.VERIFIED: (State.OPEN, State.ADDRESSED, State.DECLINED, State.VERIFIED),
    State.OPEN: (State.OPEN, State.ADDRESSED, State.VERIFIED, State.DECLINED, State.WITHDRAWN, State.SUPERSEDED),
    State.WITHDRAWN: (State.OPEN, State.ADDRESSED, State.VERIFIED, State.DECLINED),
    State.SUPERSEDED: (State.OPEN, State.ADDRESSED, State.VERIFIED, State.DECLINED),
}
_AGENTS_MAY = (State.ADDRESSED, State.DECLINED)


def reply(caller: Caller, project: Project, mark: Mark, request: ReplyInput) -> None:
    version = versions.find(project, request.version)
    said = [request.text] if request.text.strip() else []
    if request.state:
        _enter(caller, mark, request.state, version)
    if request.superseded_by:
        newer = marks.sent(project, request.superseded_by)
        if newer.number <= mark.number:
            raise MeshCueError(Code.INVALID_INPUT, f"{newer.label} is not newer than {mark.label}.", "Swap the two.")
        newer.supersedes = mark
        newer.save(update_fields=("supersedes",))
        said.append(f"Superseded by {newer.label}.")
    if request.requirement or request.accept is not None:
        said.append(_change_requirement(caller, mark, request))
    mark.save(update_fields=("state", "verified_on", "requirement"))
    # Verifying without a word asks nothing of the agent, so it does not wait for a Send.
    unsent = bool(caller.person and (said or request.state != "verified"))
    Reply.objects.create(
        mark=mark,
        author=caller.person,
        author_key=caller.key,
        author_name=caller.name_in(project),
        text="\n".join(said),
        state=request.state or "",
        version=version,
        unsent=unsent,
    )
    events.record(project, "replied", caller, version=version.name, mark=mark.label)


def _enter(caller: Caller, mark: Mark, state: str, version: Version) -> None:
    if state not in _AGENTS_MAY:
        require_person(caller)
    if mark.state not in _ENTERED_FROM[state]:
        cause = f"Mark {mark.label} is {mark.state}, so it cannot become {state}."
        raise MeshCueError(Code.CONFLICT, cause, "Reply without `state`. Only a person can reopen it.")
    mark.state = state
    mark.verified_on = version if state == State.VERIFIED else None


def _change_requirement(caller: Caller, mark: Mark, request: ReplyInput) -> str:
    binding = bool(mark.requirement and not mark.requirement.get("proposed"))
    was_keep = bool(mark.requirement and mark.requirement["quantity"] == "keep")
    if request.requirement:
        if binding and not caller.person:
            cause = f"Mark {mark.label} has a person's requirement, which an agent cannot replace."
            raise MeshCueError(Code.FORBIDDEN, cause, "Say in `text` what you would change.")
        units = marks.units_at(mark.anchors, versions.files_of(mark.version))
        mark.requirement = requirements.state(request.requirement, mark.anchors, units, proposed=not caller.person)
        if request.requirement.quantity == "keep" and not was_keep:
            mark.placements.filter(by_hand=False).delete()  # it is carried from the original from now on
        return "Set the requirement." if caller.person else "Proposed a requirement."
    require_person(caller)
    if not mark.requirement:
        raise MeshCueError(Code.CONFLICT, f"Mark {mark.label} has no requirement.", "Give one as `requirement`.")
    mark.requirement = mark.requirement | {"proposed": None} if request.accept else None
    return "Accepted the requirement." if request.accept else "Removed the requirement."


def supersede_on_sending(caller: Caller, project: Project, newer: Mark) -> None:
    older = newer.supersedes
    if older and older.state in _ENTERED_FROM[State.SUPERSEDED]:
        _note(project, older, newer.version, State.SUPERSEDED, f"Superseded by {newer.label}.", newer.author_name)
        events.record(project, "replied", caller, version=newer.version.name, mark=older.label)


def reopen_for_regression(project: Project, mark: Mark, version: Version, text: str) -> None:
    _note(project, mark, version, State.OPEN, text, events.SYSTEM)
    events.record(project, "replied", None, version=version.name, mark=mark.label)


def _note(project: Project, mark: Mark, version: Version, state: str, text: str, author: str) -> None:
    project.marks.filter(pk=mark.pk).update(state=state, verified_on=None)
    Reply.objects.create(mark=mark, author_name=author, text=text, state=state, version=version)


def retract(caller: Caller, project: Project, mark: Mark, reply_id: int | None) -> None:
    """An agent's own mark or reply, or a person's reply that has not been sent. The history keeps it."""
    if reply_id is None:
        if caller.person or mark.author_key != caller.key:
            remedy = "A person withdraws a mark with `reply` and the state `withdrawn`."
            raise MeshCueError(Code.FORBIDDEN, f"Only the agent that made {mark.label} can retract it.", remedy)
        mark.state, mark.verified_on = State.WITHDRAWN, None
    else:
        own = mark.replies.filter(pk=reply_id, retracted=False, author_key=caller.key, submission=None)
        if not own.update(retracted=True, unsent=False):
            cause = f"Mark {mark.label} has no reply {reply_id} that you can retract."
            raise MeshCueError(Code.NOT_FOUND, cause, "`marks` gives each thread, with its ids.")
        last = mark.replies.filter(retracted=False).exclude(state="").last()
        mark.state = last.state if last else State.OPEN
        mark.verified_on = last.version if last and last.state == State.VERIFIED else None
    mark.save(update_fields=("state", "verified_on"))
    events.record(project, "replied", caller, mark=mark.label)


def unsent(project: Project) -> QuerySet[Reply]:
    return Reply.objects.filter(mark__project=project, unsent=True).select_related("mark", "version", "author")


def describe(reply: Reply) -> contract.Reply:
    return contract.Reply.model_validate(
        {
            "id": reply.pk,
            "author": reply.author_name,
            "by_agent": bool(reply.author_key and reply.author_id is None) or None,
            "text": reply.text or None,
            "state": reply.state or None,
            "version": reply.version.name if reply.version else None,
            "unsent": reply.unsent or None,
        }
    )
