import re

import pytest

from tests.docs.pages import PAGES, ROOT, Page


def links_of(page):
    """(file, anchor) for each link inside the repository."""
    for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", page.prose)):
        name, _, anchor = link.partition("#")
        if ":" not in name:
            yield (page.path.parent / name).resolve() if name else page.path, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.path.name)
def test_every_link_leads_somewhere(page):
    dead = [
        f"{file.name}#{anchor}"
        for file, anchor in set(links_of(page))
        if not file.exists() or (anchor and anchor not in Page(file).anchors)
    ]
    assert dead == []


def test_the_readme_lists_every_page():
    listed = {file for file, _ in links_of(Page(ROOT / "README.md"))}
    assert {page.path.name for page in PAGES if page.path not in listed} == {"README.md"}


def test_every_picture_is_shown():
    shown = {file for page in PAGES for file, _ in links_of(page)}
    assert set((ROOT / "docs" / "pictures").iterdir()) - shown == set()
