"""docs/checks.md, from the checks and the profiles."""

from typing import Any

from meshcue.contract.quality import checks
from meshcue.contract.quality.profiles import BUILT_IN, Limits, report_order
from meshcue.generated.markdown import table
from models3d.findings import Check

_INTRODUCTION = """\
# Checks

`validate` checks a model against a profile, and gives each fault a place on the model.
`python manage.py write_docs` generates this page from the checks.

```sh
meshcue validate bracket.stl --profile print --fail-on fail --junit report.xml
meshcue validate --project bracket --limits '{"wall": 1.2, "PRN-002": "off"}'
meshcue gate --project bracket --profile print
meshcue gate --project bracket --part-id 0 --bed-face 0 -1 0
meshcue save_profile --name resin --base print --limits '{"wall": 0.5, "PRN-006": "fail"}'
```

Over REST, a version is checked at `POST /projects/{project}/validations` and a bare `file` at `POST /validations`.
A `file` given with a `project` is checked with that project's settings and is not published.

## The report

| Field | Holds |
| --- | --- |
| `verdict` | `fail` if a check fails; else `warn` if one warns or is `unfinished`; else `pass` |
| `checks` | Failures first, then warnings, unfinished checks, `info`, skips and passes |
| `checks[].status` | `pass`; on a fault, the check's level (`fail`, `warn` or `info`); or `skip`, with the reason |
| `checks[].unfinished` | The check was skipped for an error or its time limit |
| `checks[].places` | Up to five, worst first, in the file's frame and units. `mark` takes `part_id` and `point` |
| `since` | The ids that are `new` or `mended` since the parent version, under the same limits |
| `pictures` | Six standard views, with `mode: full` |

Values and limits are in mm where a file's units are known. A report is stored by its models, limits and the version
of the checks, unless a check is unfinished. `--fail-on` makes the exit status 1 from that verdict up.

Without `profile`, the project's is used; else `print` for STL and 3MF, `assembly` for CAD and `web` for the rest.
A profile set with `gate` runs after every publish, and a `checked` event tells when it is done.

## Printing

Outside slicer projects, each part is judged alone, by its size and not its position. It lies on its lowest side, or on
the `bed_face` that `gate` set, which the project remembers by the part's name. In a slicer project an object is judged
with all its parts, as it stands. PRN and ASM checks and the maps first subtract its negative parts, which needs closed
meshes. A map colours the file's own triangles, so it has no value where those are cut away, and a cut's new faces show
only in the report.
"""


def page() -> str:
    from models3d.geometry.checks.registry import CHECKS
    from reviews.checks import supplied

    every: list[Check[Any]] = [*CHECKS.values(), *supplied.CHECKS]
    every.sort(key=lambda check: report_order(check.id))
    profiles = BUILT_IN.values()
    levels = [
        [check.id, check.title, *(_level(check, profile.levels.get(check.id)) for profile in profiles)]
        for check in every
    ]
    limits = [
        [f"`{name}`", field.description or "", *(_limit(getattr(profile.limits, name)) for profile in profiles)]
        for name, field in Limits.model_fields.items()
    ]
    sections = [
        _INTRODUCTION.strip(),
        "## Profiles",
        "A check marked * waits for `mode: full`. In `limits`, a check's id takes `fail`, `warn`, `info` or `off`.",
        table(["Id", "Check", *BUILT_IN], levels),
        "## Limits",
        table(["Name", "Meaning", *BUILT_IN], limits),
        "## Methods",
        *(f"### {check.id} {check.title}\n\n{check.method}\n\nRemedy: {check.next}" for check in every),
        "## Maps",
        "`check_map` gives the thickness or the overhang all over a version, for a viewer to colour it by.",
        (checks.__doc__ or "").partition("\n\n")[2].strip(),
    ]
    return "\n\n".join(sections) + "\n"


def _level(check: Check[Any], level: Any) -> str:
    return f"{level}{'*' * check.waits_for_full(level)}" if level else ""


def _limit(value: float | None) -> str:
    return "" if value is None else f"{value:,g}"
