from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from meshcue.generated import FILES


class Command(BaseCommand):
    help = "Writes the files that derive from the code: the operation reference and the plugin's skill and tool list."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is stale")
        parser.add_argument("--root", type=Path, default=Path(__file__).parents[3], help="default: this checkout")

    def handle(self, *args: Any, check: bool, root: Path, **options: Any) -> None:
        wanted = {root / name: text() for name, text in FILES.items()}
        stale = [file for file, text in wanted.items() if not file.exists() or file.read_text("utf-8") != text]
        if check and stale:
            names = ", ".join(file.relative_to(root).as_posix() for file in stale)
            raise CommandError(f"Stale: {names}. Run `python manage.py write_docs`.")
        for file in stale:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(wanted[file], "utf-8", newline="\n")
            self.stdout.write(f"Wrote {file}")
