"""Make a token for an agent or a reviewer."""

from argparse import Namespace

from meshcue import data_folder
from meshcue.client import config, flags
from meshcue.client.printing import Printer
from meshcue.contract.names import Name, ProjectName
from meshcue.contract.operation import Input, parse
from meshcue.contract.roles import Role
from meshcue.contract.schemas import input_schema
from meshcue.home import Home


class TokenInput(Input):
    name: Name
    """The agent's or the person's name."""
    reviewer: bool = False
    """The token acts as the person of that name."""
    admin: bool = False
    """The token acts as the person of that name, and as an administrator."""
    read_only: bool = False
    project: ProjectName | None = None
    """The one project that it reaches. Default: all, present and future."""


def parser() -> flags.Parser:
    made = flags.Parser("token", __doc__)
    flags.add_flags(made, input_schema(TokenInput))
    config.add_options(made, server=False)
    return made


def run(options: Namespace, printer: Printer) -> None:

    request = parse(TokenInput, options.fields)
    home = Home.find(options.home)
    with data_folder.opened(home):
        from reviews.people import tokens

        role: Role = "viewer" if request.read_only else "admin" if request.admin else "reviewer"
        as_person = request.reviewer or request.admin
        token = tokens.create_on_machine(request.name, as_person=as_person, role=role, project=request.project)
    printer.answer({"token": token}, f"{token}\nIt is shown only now. Give it to the client as MESHCUE_TOKEN.")
