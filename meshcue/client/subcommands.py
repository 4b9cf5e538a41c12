"""Every operation as a subcommand."""

import io
import math
import signal
import sys
from argparse import Namespace
from pathlib import Path

from meshcue.client import config, flags, gate, saving
from meshcue.client.client import answers_in, pictures_in
from meshcue.client.desktop_client import DesktopClient, takes_files
from meshcue.client.following import call_to_the_end
from meshcue.client.printing import Printer
from meshcue.client.session import Session
from meshcue.client.transport import Json
from meshcue.contract import catalogue

_FILE_FIELDS = {"picture", "pictures", "download", "drawing", "results"}


def parser_of(name: str) -> flags.Parser:
    operation = catalogue.operation(name)
    parser = flags.Parser(name, operation.description)
    parser.epilog = f"Example: {flags.example_command(operation)}"
    flags.add_flags(parser, DesktopClient.schema(name))
    if takes_files(operation):
        parser.add_argument("paths", nargs="*", metavar="FILE", help="the same as --file")
    if _FILE_FIELDS & set(operation.answer.model_fields):
        parser.add_argument("--output", "-o", type=Path, help="the file or folder to write; default: a free name here")
    if name == "validate":
        gate.add_options(parser)
    if name == "approval":
        parser.epilog += ". The exit status is 0 only if the version is approved."
    config.add_options(parser)
    return parser


def run(name: str, options: Namespace, printer: Printer) -> None:
    arguments = options.fields
    if paths := getattr(options, "paths", None):
        arguments["file"] = [*paths, *arguments.get("file", [])]
    if name == "validate":
        gate.refuse_unwatched(options, arguments)
    if sys.platform == "win32" and name in ("wait", "approval"):
        # There, Python's own handler would run only once the server has answered.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    session = Session(config.Config.resolve(options))
    client = DesktopClient(session, printer.progress if printer.for_people else None, math.inf)
    answer = call_to_the_end(client, catalogue.operation(name), arguments)
    _save_files(session, [own for _, own in answers_in(name, answer)], getattr(options, "output", None))
    if name == "validate":
        gate.write_junit(options, answer)
    printer.answer(answer, gate.summary(answer) if name == "validate" and "checks" in answer else None)
    if name == "validate":
        gate.exit_if_failed(options, answer)
    if name == "approval":
        gate.exit_unless_approved(answer)


def _save_files(session: Session, answers: list[Json], output: Path | None) -> None:
    downloads = [file for answer in answers for file in (*pictures_in(answer), answer.get("download")) if file]
    if output and len(downloads) > 1:
        output.mkdir(parents=True, exist_ok=True)
    for download in downloads:
        saving.save(session, download, output or Path())
    for answer in answers:
        if output and "drawing" in answer:
            name = f"section.{answer['drawing_format']}"
            answer["path"] = str(saving.write(io.BytesIO(answer.pop("drawing").encode()), name, output))
