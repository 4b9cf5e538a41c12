import hashlib
import re
from datetime import UTC, datetime, timedelta

import pytest
from lxml import html

from tests import stl_builder
from tests.history.admin_browser import signed_in_administrator
from tests.history.conftest import HOSTILE, SECRET
from tests.history.inside import in_django
from tests.servers import Browser


@pytest.fixture(scope="module")
def owner(server, story):
    return signed_in_administrator(server, "admin's own", stl_builder.box())


def page(browser, address):
    response = browser.raw("GET", address)
    assert response.status == 200, address
    return html.fromstring(response.body.decode())


def labels(browser, query):
    return "".join(
        page(browser, f"/admin/reviews/mark/?in=Told+story&{query}").xpath("//th[@class='field-mark']//text()")
    )


@pytest.mark.parametrize(("typed", "is_listed"), [("OLD+stor", True), ("untold", False), ("%25", False)])
def test_a_project_is_found_by_part_of_its_name(owner, typed, is_listed):
    assert ("Good to print" in page(owner, f"/admin/reviews/approval/?in={typed}").text_content()) == is_listed


def test_the_first_page_searches_decisions_too(owner):
    (address,) = page(owner, "/admin/").xpath("//button[text()='Approvals']/@formaction")
    assert "Good to print" in page(owner, f"{address}?q=print").text_content()


@pytest.mark.parametrize(
    ("listed", "row"),
    [("approval", "Good to print"), ("submission", "Nearly there"), ("reply", "Fits"), ("mark", "Thin here")],
)
def test_a_search_knows_the_project_and_version_that_a_row_shows(owner, listed, row):
    address = f"/admin/reviews/{listed}/?q=told+story"
    assert row in page(owner, f"{address}+V2").text_content()
    assert row not in page(owner, f"{address}+v1").text_content()


def test_a_mark_whose_wall_changed_is_not_listed_as_unchanged(owner, review):
    review.publish(stl_builder.box((40, 20, 4)), units="mm")
    review.agent.mark(point=(10, 10, 0))
    review.publish(stl_builder.box((40, 20, 6)), units="mm")
    assert review.agent.marks()["marks"][0]["carry"]["status"] == "unchanged"
    [fate] = page(owner, f"/admin/reviews/mark/?in={review.project}").xpath("//td[@class='field-fate']")
    assert fate.text_content() == "changed"


def test_events_are_found_by_their_kind_and_by_words_in_any_script(owner, review):
    review.publish()
    review.agent.invite(name="Müller 支架")
    for words in ("M%C3%9CLLER", "%E6%94%AF%E6%9E%B6", "invited"):
        found = page(owner, f"/admin/reviews/event/?in={review.project}&q={words}")
        assert found.xpath("//td[@class='field-what']/text()") == ["made an invite link"]
    assert page(owner, f"/admin/reviews/event/?in={review.project}&q=published").xpath("//td[@class='field-what']")


def test_marks_are_found_by_word_person_state_version_and_date(owner):
    today = datetime.now(UTC).date()
    assert labels(owner, "") == labels(owner, f"q=&state=&by=&from={today - timedelta(1)}&to={today}") == "HGFEDCBA"
    assert labels(owner, "q=m6+CLEAR") == labels(owner, "q=fits") == labels(owner, "state=verified") == "A"
    assert labels(owner, "q=%C3%B8%E6%94%AF") == "B"
    assert labels(owner, "by=DESIGNER") == labels(owner, "on=v2") == "H"
    assert labels(owner, f"from={today + timedelta(1)}") == labels(owner, f"q={SECRET}") == ""
    assert labels(owner, "state=unsent") == ""
    for wrong in ("from=yesterday", "by=%00", "q=%00"):
        assert owner.raw("GET", f"/admin/reviews/mark/?{wrong}").status in (200, 302)


def test_a_mark_has_its_thread_and_fate_and_leads_to_the_workbench(owner):
    rows = page(owner, "/admin/reviews/mark/?in=told-story").xpath("//table[@id='result_list']/tbody/tr")
    assert rows[-1].xpath(".//a[@class='open']/@href") == ["/p/told-story?version=v1&mark=A"]
    hole, hostile = (page(owner, row.xpath("th/a/@href")[0]) for row in (rows[-1], rows[-2]))
    for told in ("Now Ø6.6", "Fits", "changed: Ø5 → Ø6.6", "pass, measured 6.6 mm"):
        assert told in hole.text_content()
    assert HOSTILE.partition("\x07")[2] in hostile.text_content()
    assert SECRET not in hostile.text_content()


def test_every_page_is_read_only_and_shows_no_draft_or_digest(owner, story):
    story.agent.invite(name="Visitor")
    lists = page(owner, "/admin/").xpath("//nav[@id='sections']/a/@href")
    assert len(lists) == 15
    for address in lists:
        listed = page(owner, address)
        records = listed.xpath("//table[@id='result_list']//a[contains(@href, '/change/')]/@href")[:3]
        for shown in (listed, *(page(owner, record) for record in records)):
            text = html.tostring(shown, encoding="unicode")
            assert SECRET not in text
            assert not re.search("[0-9a-f]{64}", text), address
            assert not shown.xpath("//*[@style] | //style | //script[not(@src)] | //form[@method='post']")
        for record in records[:1]:
            assert owner.raw("POST", record).status == 403
            assert owner.raw("POST", record.replace("/change/", "/delete/")).status == 404
        assert owner.raw("POST", f"{address}add/").status == 404
        assert owner.raw("GET", f"{address}?q=a&by=a&o=2").status in (200, 400)
    digest = hashlib.sha256(story.agent.rest.token.encode()).hexdigest()
    for probe in (f"token/?digest__startswith={digest[0]}", "person/?password__startswith=!", "reply/?unsent=1"):
        assert owner.raw("GET", f"/admin/reviews/{probe}").status == 400


def test_only_a_server_administrator_comes_in(server, review):
    review.publish()
    for browser in (Browser(server), review.guest()):
        assert browser.raw("GET", "/admin/reviews/mark/").status == 302
        assert b'type="password"' not in browser.raw("GET", "/admin/login/").body


def query_counts(home):
    """For each list and its first record, with 1 project and then with 4."""
    from django.db import connection
    from django.test import Client, override_settings
    from django.test.utils import CaptureQueriesContext

    from benchmarks import seeding
    from meshcue import data_folder
    from reviews.admin import site
    from reviews.models import Person

    data_folder.migrate(home)
    client, counts = Client(headers={"Host": "localhost"}), {}
    with override_settings(AXES_ENABLED=False):
        client.force_login(Person.objects.create(username="owner", is_superuser=True, is_local=True))
    for projects in (1, 3):
        seeding.fill(projects)
        addresses = ["/admin/"]
        for model in site._registry:
            address = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
            first = model.objects.order_by("pk").first()
            addresses += [address, *([f"{address}{first.pk}/change/"] if first else [])]
        for address in addresses:
            client.get(address)  # Django looks a content type up once
            with CaptureQueriesContext(connection) as queries:
                assert client.get(address).status_code == 200, address
            counts.setdefault(address, []).append(len(queries))
    return counts


def test_queries_are_few_and_do_not_grow_with_the_rows(tmp_path, own_server):
    counts = in_django(tmp_path / "home0", query_counts)
    assert {address: both for address, both in counts.items() if both[0] != both[1]} == {}
    assert {address: both for address, both in counts.items() if both[0] > (10 if "change" in address else 4)} == {}
    seeded = own_server().local
    assert len(seeded.projects()["projects"]) == 4
    assert len(seeded.status(project="project-3")["versions"]) == 10
    assert len(seeded.marks(project="project-3")["marks"]) == 100
    assert len(seeded.read(project="project-3", submission=2)["submission"]["marks"]) == 10
