"""Publish a model again whenever it, or a file that it needs, is saved."""

import signal
from argparse import Namespace

from meshcue.client import config, flags
from meshcue.client.desktop_client import DesktopClient
from meshcue.client.printing import Printer
from meshcue.client.session import Session
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.operation import parse

_FROM_OPEN = (
    *("project", "file", "source", "parameter", "parameters", "parameter_set", "units", "up", "layout"),
    *("agent_name", "resume", "browser", "host"),
)


def parser() -> flags.Parser:
    made = flags.Parser("watch", __doc__)
    made.epilog = "Example: meshcue watch box.step --run 'python box.py' --source box.py"
    fields = DesktopClient.schema("open")["properties"]
    fields["project"] = fields["project"] | {"description": "Default: the first file's name."}
    flags.add_flags(made, {"properties": {name: fields[name] for name in _FROM_OPEN}})
    made.add_argument("paths", nargs="*", metavar="FILE", help="the same as --file")
    made.add_argument(
        "--run",
        metavar="COMMAND",
        help="a shell command that makes FILE. It runs at the start, and at each save of a --source or --on file "
        "or, without those, of a file that it names",
    )
    made.add_argument("--on", nargs="+", action="extend", default=[], metavar="FILE", help="starts --run; not stored")
    config.add_options(made)
    return made


def run(options: Namespace, printer: Printer) -> None:
    from meshcue.client import uploading
    from meshcue.client.watching import rebuilding
    from meshcue.client.watching.loop import Watch

    given = options.fields
    given["file"] = [*options.paths, *given.get("file", [])]
    if not given["file"]:
        raise MeshCueError(Code.INVALID_INPUT, "There is no file to watch.", "Run `meshcue watch FILE`.")
    if options.on and not options.run:
        raise MeshCueError(Code.INVALID_INPUT, "--on names the files that start --run.", "Add --run COMMAND.")
    given.setdefault("project", uploading.absolute_path(given["file"][0]).stem)
    fields = parse(DesktopClient.input("open"), given).model_dump(exclude_unset=True)
    first = {name: fields.pop(name, usual) for name, usual in (("resume", False), ("browser", True), ("host", ""))}
    recipe = uploading.recipe_from(fields)
    named = [*recipe.attached, *map(uploading.absolute_path, options.on)]
    triggers = rebuilding.triggers(options.run, named, recipe.models) if options.run else set()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    Watch(Session(config.Config.resolve(options)), printer, recipe, fields, first, options.run, triggers).run()
