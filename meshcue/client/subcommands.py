"""Every operation as a subcommand."""

from collections.abc import Sequence

from meshcue.client import config, flags
from meshcue.client.client import Client, client_schema, takes_files
from meshcue.client.following import call_to_the_end
from meshcue.client.printing import Printer
from meshcue.client.session import Session
from meshcue.contract import catalogue


def run(name: str, words: Sequence[str], printer: Printer) -> None:
    operation, schema = catalogue.operation(name), client_schema(name)
    parser = flags.Parser(name, operation.description)
    flags.add_flags(parser, schema)
    if takes_files(operation):
        parser.add_argument("paths", nargs="*", metavar="FILE", help="the same as --file")
    config.add_options(parser)
    options = parser.parse_args(words)
    arguments = flags.fields_from(options, schema)
    if paths := getattr(options, "paths", None):
        arguments["file"] = [*paths, *arguments.get("file", [])]
    session = Session(config.Config.resolve(options))
    client = Client(session, printer.progress if printer.for_people else None, patient=True)
    printer.answer(call_to_the_end(client, operation, arguments))
