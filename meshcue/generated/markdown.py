"""What generated pages share."""

from collections.abc import Iterable, Sequence

NOTICE = "<!-- Written by `python manage.py write_docs`. Change its source, not this file. -->"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    cells = ([" ".join(cell.split()).replace("|", "\\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)
