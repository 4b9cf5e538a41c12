"""Make the link that sets up the first administrator, or one that resets a lost password."""

from argparse import Namespace
from typing import TYPE_CHECKING

from meshcue import data_folder
from meshcue.client import config
from meshcue.client.flags import Parser
from meshcue.client.printing import Printer
from meshcue.contract.errors import Code, MeshCueError
from meshcue.home import Home

if TYPE_CHECKING:
    from reviews.models import Person


def parser() -> Parser:
    made = Parser("admin", __doc__)
    made.add_argument("--user", metavar="NAME", help="whose password to reset; default: the only administrator's")
    config.add_options(made, server=False)
    return made


def run(options: Namespace, printer: Printer) -> None:

    home = Home.find(options.home)
    with data_folder.opened(home):
        from django.conf import settings

        from reviews.people import access, accounts

        person = _holder(options.user) if options.user or access.is_team_server() else None
        link = accounts.account_link(None, person) if person else accounts.setup_link()
    announced = home.address.read_text(encoding="utf-8") if home.address.exists() else "http://127.0.0.1:8765"
    url = (settings.PUBLIC_URL or announced) + link.path
    purpose = f"choose a new password for {person.username}" if person else "set up the administrator"
    printer.answer(
        {"url": url, "expires": link.expires.isoformat()} | ({"user": person.username} if person else {}),
        f"With the server running, open this link to {purpose}. It works once, for a day.\n{url}\n"
        "If you reach the server by another address, put that before /join.",
    )


def _holder(typed: str | None) -> "Person":
    from reviews.models import Person
    from reviews.models.access import username_as_stored
    from reviews.people import accounts

    holders = Person.objects.filter(has_account=True, is_active=True)
    found = holders.filter(username=username_as_stored(typed)) if typed else accounts.administrators()
    if len(found) == 1:
        return found[0]
    cause = f"No active account has the user name {typed}." if typed else "There are several administrators."
    names = ", ".join(f"{person.username} ({person})" for person in accounts.administrators())
    remedy = f"Give --user one of: {names}." if names else "Leave out --user to set up the administrator."
    raise MeshCueError(Code.INVALID_INPUT, cause, remedy)
