"""Replies, and the states that they put a mark in."""

from django.db.models import QuerySet

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.feedback import threads as contract
from meshcue.contract.feedback.requirements import RequirementInput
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
    replaced = None
    if request.requirement or request.accept is not None:
        replaced = mark.requirement or {}
        said.append(_change_requirement(caller, mark, request))
    mark.save(update_fields=("state", "verified_on", "requirement"))
    # Verifying without a word asks nothing of the agent, so it does not wait for a Send.
    unsent = bool(caller.person and (said or request.state != "verified"))
    added = Reply.objects.create(
        mark=mark,
        author=caller.person,
        author_key=caller.key,
        author_name=caller.name_in(project),
        text="\n".join(said),
        state=request.state or "",
        version=version,
        replaced=replaced,
        unsent=unsent,
    )
    _record(caller, project, added)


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
    # Two people may change it at once, and the thread is then the only place that holds the first one's numbers.
    was = f" It was: {_in_words(mark.requirement)}." if binding and mark.requirement else ""
    if request.requirement and request.accept is None:
        if binding and not caller.person:
            cause = f"Mark {mark.label} has a person's requirement, which an agent cannot replace."
            raise MeshCueError(Code.FORBIDDEN, cause, "Say in `text` what you would change.")
        stated = _stated(mark, request.requirement, proposed=not caller.person)
        _require(mark, stated)
        return f"{'Set the' if caller.person else 'Proposed a'} requirement: {_in_words(stated)}.{was}"
    require_person(caller)
    if not mark.requirement:
        raise MeshCueError(Code.CONFLICT, f"Mark {mark.label} has no requirement.", "Give one as `requirement`.")
    _check_seen(mark, mark.requirement, request)
    accepted = f"Accepted the requirement: {_in_words(mark.requirement)}."
    mark.requirement = mark.requirement | {"proposed": None} if request.accept else None
    return accepted if request.accept else f"Removed the requirement.{was}"


def _stated(mark: Mark, given: RequirementInput, *, proposed: bool) -> requirements.Stated:
    units = marks.units_at(mark.anchors, versions.files_of(mark.version))
    return requirements.state(given, mark.anchors, units, proposed=proposed)


def _require(mark: Mark, stated: requirements.Stated | None) -> None:
    was_keep, is_keep = (bool(each and each["quantity"] == "keep") for each in (mark.requirement, stated))
    if is_keep and not was_keep:
        mark.placements.filter(by_hand=False).delete()  # it is carried from the original from now on
    mark.requirement = stated


def _check_seen(mark: Mark, current: requirements.Stated, request: ReplyInput) -> None:
    """An agent can propose other numbers between a person's reading and their accepting."""
    if request.requirement:
        seen = _stated(mark, request.requirement, proposed=False)
        is_seen = all(seen.get(name) == current.get(name) for name in ("quantity", "min", "max"))
        # One that was stated before the file's units were declared has none.
        is_seen = is_seen and current.get("unit") in (None, seen.get("unit"))
    else:
        changes = list(mark.replies.filter(replaced__isnull=False).values_list("replaced", flat=True))
        is_seen = not (request.accept and current.get("proposed")) or changes in ([], [{}])
    if not is_seen:
        cause = f"The requirement of mark {mark.label} has been changed, and is now: {_in_words(current)}."
        raise MeshCueError(Code.CONFLICT, cause, "If you mean that one, give it as `requirement` with `accept`.")


def _in_words(stated: requirements.Stated) -> str:
    limits = [
        f"{word} {stated[end]:.9g}" for word, end in (("from", "min"), ("up to", "max")) if stated.get(end) is not None
    ]
    return " ".join(filter(None, [stated["quantity"], *limits, stated.get("unit")]))


def supersede_on_sending(caller: Caller, project: Project, newer: Mark) -> None:
    older = newer.supersedes
    if older and older.state in _ENTERED_FROM[State.SUPERSEDED]:
        text = f"Superseded by {newer.label}."
        _note(
            caller,
            project,
            older,
            Reply(author_name=newer.author_name, text=text, state=State.SUPERSEDED, version=newer.version),
        )


def reopen_for_regression(project: Project, mark: Mark, version: Version, text: str) -> None:
    _note(None, project, mark, Reply(author_name=events.SYSTEM, text=text, state=State.OPEN, version=version))


def _note(caller: Caller | None, project: Project, mark: Mark, note: Reply) -> None:
    project.marks.filter(pk=mark.pk).update(state=note.state, verified_on=None)
    note.mark = mark
    note.save()
    _record(caller, project, note)


def _record(caller: Caller | None, project: Project, said: Reply) -> None:
    events.record(
        project, "replied", caller, version=str(said.version), mark=said.mark.label, reply=said.pk, state=said.state
    )


def retract(caller: Caller, project: Project, mark: Mark, reply_id: int | None) -> None:
    """An agent's own mark or reply, or a person's reply that has not been sent. The history keeps an agent's."""
    if reply_id is None:
        if caller.person or mark.author_key != caller.key:
            remedy = "A person withdraws a mark with `reply` and the state `withdrawn`."
            raise MeshCueError(Code.FORBIDDEN, f"Only the agent that made {mark.label} can retract it.", remedy)
        # A retracted mark is no longer listed, and neither would their words or their requirement be.
        if mark.replies.filter(author__isnull=False, retracted=False).exists():
            cause = f"A person has replied to {mark.label}, so it stays."
            raise MeshCueError(Code.CONFLICT, cause, "`reply` to say that it no longer applies.")
        mark.state, mark.verified_on = State.WITHDRAWN, None
    else:
        own = mark.replies.filter(pk=reply_id, retracted=False, author_key=caller.key, submission=None)
        if not (taken := own.first()):
            cause = f"Mark {mark.label} has no reply {reply_id} that you can retract."
            raise MeshCueError(Code.NOT_FOUND, cause, "`marks` gives each thread, with its ids.")
        _undo(project, mark, taken)
    mark.save(update_fields=("state", "verified_on", "requirement"))
    events.record(project, "replied", caller, mark=mark.label)


def _undo(project: Project, mark: Mark, taken: Reply) -> None:
    standing = mark.replies.filter(retracted=False).exclude(pk=taken.pk)
    if taken.replaced is not None:
        if standing.filter(pk__gt=taken.pk, replaced__isnull=False).exists():
            cause = f"The requirement of mark {mark.label} has been changed since that reply, so it stays."
            raise MeshCueError(Code.CONFLICT, cause, "`reply` to say what you mean now.")
        _require(mark, taken.replaced or None)
    if taken.state == State.SUPERSEDED:
        project.marks.filter(supersedes=mark).exclude(state=State.UNSENT).update(supersedes=None)
    taken.retracted, taken.unsent = True, False
    taken.save(update_fields=("retracted", "unsent"))
    last = standing.exclude(state="").last()
    mark.state = last.state if last else State.OPEN
    mark.verified_on = last.version if last and last.state == State.VERIFIED else None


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
