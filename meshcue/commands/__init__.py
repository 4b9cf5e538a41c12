"""Local commands. Each is a module here, with a docstring for --help, `parser()` and `run(options, printer)`."""

from pathlib import Path

# `browse` is what `meshcue` alone does.
COMMANDS = tuple(sorted({file.stem for file in Path(__file__).parent.glob("[a-z]*.py")} - {"browse"}))
