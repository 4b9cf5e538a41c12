"""What belongs to the history. A person's drafts do not, and nor does anything that tells of them."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from reviews.models import Draft, Event, Mark, Placement, Proposal, Reply, Submission, Version


def marks() -> QuerySet[Mark]:
    return Mark.objects.exclude(state=Mark.State.UNSENT)


def replies() -> QuerySet[Reply]:
    """A reply is no draft: it shows and takes effect at once, and Send only tells the agent."""
    return Reply.objects.exclude(retracted=True, author__isnull=False)


def placements() -> QuerySet[Placement]:
    return Placement.objects.exclude(mark__state=Mark.State.UNSENT)


def proposals() -> QuerySet[Proposal]:
    return Proposal.objects.exclude(submission=None)


def versions() -> QuerySet[Version]:
    """A preview shows what someone is trying out, until something is sent on it."""
    previews = Draft.objects.filter(kind=Draft.Kind.PREVIEW).values("version")
    return Version.objects.filter(~Q(pk__in=previews) | Exists(Submission.objects.filter(version=OuterRef("pk"))))


def events() -> QuerySet[Event]:
    return Event.objects.filter(private_to="").exclude(kind__in=("proposed", "built"))
