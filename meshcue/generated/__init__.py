"""Files of the repository that are written from the code, by `python manage.py write_docs`."""

from collections.abc import Callable

from meshcue.generated import checks, plugin, reference

FILES: dict[str, Callable[[], str]] = {
    "docs/checks.md": checks.page,
    "docs/operations.md": reference.page,
    "skills/review/SKILL.md": plugin.skill,
    "scripts/plugin/greeting.json": plugin.greeting,
}
