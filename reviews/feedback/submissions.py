"""The agent's inbox: sending, reading and echoing."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Q, QuerySet
from django.utils import timezone

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.feedback import marks as contract
from meshcue.contract.names import label_of
from meshcue.contract.notices import Notice
from meshcue.contract.operations.submit import SubmitInput
from models3d.compiled import Compiled
from reviews.activity import events
from reviews.drawing import stage
from reviews.feedback import abridging, marks, threads
from reviews.models import Draft, Mark, Person, Project, Proposal, Reply, Submission, Version
from reviews.people.access import may, require_person
from reviews.people.callers import Caller
from reviews.projects import versions
from reviews.sources import proposals, storing

_RELATED = ("version", "answers", "approval", "proposal")
_oldest_unread = Compiled(
    lambda project: Submission.objects.filter(project=project, status=Submission.Status.WAITING).select_related(
        *_RELATED
    )[:1]
)


def of(project: Project) -> QuerySet[Submission]:
    return project.submissions.select_related(*_RELATED)


def find(project: Project, number: int) -> Submission:
    if found := of(project).filter(number=number).first():
        return found
    raise MeshCueError(Code.NOT_FOUND, f"There is no submission {number}.", "`status` lists them.")


def oldest_unread(project: Project) -> Submission | None:
    if found := _oldest_unread.first(project):
        found.project = project
    return found


def labels_in(listed: Sequence[Submission]) -> dict[int, list[str]]:
    """By the submission's key. Its frozen marks hold them too, but are far larger."""
    labels: dict[int, list[str]] = {submission.pk: [] for submission in listed}
    for key, number in Mark.objects.filter(submission__in=labels).values_list("submission", "number"):
        labels[key].append(label_of(number))
    return labels


def submit(caller: Caller, project: Project, request: SubmitInput) -> Submission:
    person = require_person(caller)
    answered = find(project, request.answers) if request.answers else None
    if answered and not answered.echo:
        cause = f"The agent has not echoed submission {answered.number} yet."
        raise MeshCueError(Code.CONFLICT, cause, "Wait for its echo, or send without `answers`.")
    version = answered.version if answered and not request.version else versions.find(project, request.version)
    confirms = bool(answered and request.go_ahead)
    unsent = [] if confirms else list(_unsent(project).filter(version=version, author=person))
    note = request.note if request.note.strip() else ""
    replies = [] if confirms else list(threads.unsent(project).filter(author=person))
    proposal = None if confirms else _proposal(caller, project, version)
    if not (unsent or replies or note or proposal or confirms):
        cause = f"You have no unsent marks on {version.name}, no reply and no note."
        raise MeshCueError(Code.NOTHING_TO_SEND, cause, "Mark the model or write a note first.")
    if answered:
        answered.echo_answered = True
        answered.save(update_fields=("echo_answered",))
    submission = Submission(version=version, author=person, note=note, go_ahead=request.go_ahead, answers=answered)
    return _seal(caller, project, submission, unsent, replies, proposal)


def send_decision(caller: Caller, project: Project, version: Version, note: str, *, with_unsent: bool) -> Submission:
    """The submission that tells the agent of an approval or a request for changes."""
    person = require_person(caller)
    submission = Submission(version=version, author=person, note=note)
    if not with_unsent:
        return _seal(caller, project, submission, [], [])
    unsent = list(_unsent(project).filter(version=version, author=person))
    replies = list(threads.unsent(project).filter(author=person))
    return _seal(caller, project, submission, unsent, replies, _proposal(caller, project, version))


def _proposal(caller: Caller, project: Project, version: Version) -> Proposal | None:
    """The caller's values for `version`, or those that it is a preview of."""
    own = proposals.unsent(project).filter(Q(version=version) | Q(preview=version), author=caller.person)
    return own.first() if storing.visible_to(caller, project) else None


def finish(caller: Caller, project: Project, version_name: str | None) -> list[Submission]:
    """One submission for each person and version."""
    only: dict[str, Version | Person] = {"version": versions.find(project, version_name)} if version_name else {}
    # Sealing shows unsent marks to everyone, so no person but an administrator seals another's.
    if caller.person and not (caller.reaches_every_project or may(caller, project, "admin")):
        only["author"] = caller.person
    held: dict[tuple[Version | None, Person | None], tuple[list[Mark], list[Reply]]] = defaultdict(lambda: ([], []))
    for mark in _unsent(project).filter(**only).select_related("author"):
        held[mark.version, mark.author][0].append(mark)
    for reply in threads.unsent(project).filter(**only):
        held[reply.version, reply.author][1].append(reply)
    values = {(row.version, row.author): row for row in proposals.unsent(project).filter(**only)}
    sealed = [
        _seal(
            caller,
            project,
            Submission(version=version, author=author, unfinished=True),
            *held[version, author],
            values.get((version, author)),
        )
        for version, author in dict.fromkeys([*held, *values])
        if version and author
    ]
    events.record(project, "finished", caller)
    return sealed


def _unsent(project: Project) -> QuerySet[Mark]:
    return project.marks.filter(state=Mark.State.UNSENT).select_related("version")


def _seal(
    caller: Caller,
    project: Project,
    submission: Submission,
    unsent: Sequence[Mark],
    replies: Sequence[Reply],
    proposal: Proposal | None = None,
) -> Submission:
    for mark in unsent:
        mark.state = Mark.State.OPEN
        threads.supersede_on_sending(caller, project, mark)
    submission.project = project
    submission.number = project.submissions.count() + 1
    submission.author_name = str(submission.author)
    submission.frozen_marks = [marks.describe(mark, geometry=True).wire() for mark in unsent]
    submission.frozen_replies = [
        threads.describe(reply).wire() | {"mark": reply.mark.label, "unsent": None} for reply in replies
    ]
    submission.save()
    if proposal:
        proposal.submission = submission
        proposal.save(update_fields=("submission",))
    Reply.objects.filter(pk__in=[reply.pk for reply in replies]).update(unsent=False, submission=submission)
    Mark.objects.filter(pk__in=[mark.pk for mark in unsent]).update(state=Mark.State.OPEN, submission=submission)
    events.record(project, "submitted", caller, version=submission.version.name, submission=submission.number)
    return submission


def record_receipt(caller: Caller, project: Project, submission: Submission) -> None:
    is_receipt = caller.acts_as_owner(project) and may(caller, project, "reviewer") and not project.archived
    if is_receipt and submission.status == Submission.Status.WAITING:
        submission.status, submission.read_at = Submission.Status.READ, timezone.now()
        submission.save(update_fields=("status", "read_at"))
        events.record(project, "read", caller, version=submission.version.name, submission=submission.number)


def echo(
    caller: Caller, project: Project, submission: Submission, summary: str, regions: Sequence[contract.Highlight]
) -> None:
    """A later echo replaces an earlier one, which stays in the event log, and asks for an answer again."""
    if submission.status == Submission.Status.WAITING:
        cause = f"Submission {submission.number} has not been read."
        raise MeshCueError(Code.CONFLICT, cause, "Call `read` first, then say what you understood.")
    submission.status, submission.echo, submission.echo_answered = Submission.Status.ECHOED, summary, False
    submission.echo_regions = [region.wire() for region in regions]
    submission.save(update_fields=("status", "echo", "echo_answered", "echo_regions"))
    details: dict[str, str | int] = {"version": submission.version.name, "submission": submission.number}
    events.record(project, "echoed", caller, private=False, summary=summary, **details)


def notices(project: Project, submission: Submission) -> list[Notice]:
    found = []
    marked, active = submission.version, versions.find(project, None)
    revisions = project.versions.exclude(draft__kind=Draft.Kind.PREVIEW)
    later = active if active != marked else revisions.filter(number__gt=marked.number).last()
    if not revisions.filter(pk=marked.pk).exists():
        message = f"{marked.name} is {marked.parent} with proposed parameter values. `source` gives them."
        found.append(Notice(code="SENT_FROM_PREVIEW", message=message))
    elif later:
        moved = f"The project now shows {later.name}" if later == active else f"{later.name} has been published since"
        remedy = f"To revise {marked.name} itself, `open` with `parent`."
        message = f"This was marked on {marked.name}, and its places refer to that version. {moved}. {remedy}"
        found.append(Notice(code="VERSION_MOVED_ON", message=message))
    earlier = project.submissions.filter(number__lt=submission.number, status=Submission.Status.READ)
    earlier = earlier.exclude(approval__decision="approved").defer("frozen_marks", "frozen_replies")
    if unechoed := [str(other.number) for other in earlier if not only_confirms(other)]:
        message = f"Read earlier and never echoed: submission {', '.join(unechoed)}. Read and echo that too."
        found.append(Notice(code="EARLIER_NOT_ECHOED", message=message))
    if submission.unfinished:
        message = f"{submission.author_name} had not pressed Send, so these marks may be incomplete."
        found.append(Notice(code="UNFINISHED", message=message))
    return found


def awaiting_go_ahead(version: Version) -> list[int]:
    """Where several people review, each one's echo gets its own answer."""
    echoed = version.submissions.filter(status=Submission.Status.ECHOED, echo_answered=False, go_ahead=False)
    return list(echoed.exclude(approval__decision="approved").values_list("number", flat=True))


def only_confirms(submission: Submission) -> bool:
    return submission.only_confirms and not hasattr(submission, "proposal")


def brief(submission: Submission) -> contract.SubmissionBrief:
    approval = getattr(submission, "approval", None)
    return contract.SubmissionBrief.model_validate(
        {
            "id": submission.number,
            "version": submission.version.name,
            "author": submission.author_name,
            "status": submission.status,
            "go_ahead": submission.go_ahead if submission.go_ahead or submission.answers else None,
            "answers": submission.answers.number if submission.answers else None,
            "unfinished": submission.unfinished or None,
            "decision": approval and approval.decision,
            "counts": approval and approval.counts,
        }
    )


def describe(
    submission: Submission, frozen_marks: Sequence[object], *, geometry: bool = False, reader: Caller | None = None
) -> contract.Submission:
    """Proposed values are source, so they are given only to a `reader` who may see that."""
    sees_source = reader and storing.visible_to(reader, submission.project)
    files = versions.files_of(submission.version)
    described = [marks.with_hint(contract.Mark.model_validate(frozen), files) for frozen in frozen_marks]
    return contract.Submission(
        **vars(brief(submission)),
        sent=submission.sent,
        note=submission.note or None,
        echo=submission.echo or None,
        replies=submission.frozen_replies or None,
        parameters=proposals.sent_with(submission) if sees_source else None,
        units=stage.common_units(files),
        marks=described if geometry else [abridging.abridged(mark) for mark in described],
    )
