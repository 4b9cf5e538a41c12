"""Who is known to be a person. An agent may invite guests, so on a team server a guest could be that agent."""

from reviews.models import Person
from reviews.people import access


def is_trusted(person: Person, *, is_team: bool | None = None) -> bool:
    """Their decisions count, and they see others' unsent marks. `is_team` spares a query for each of many."""
    return person.has_account or not (access.is_team_server() if is_team is None else is_team)
