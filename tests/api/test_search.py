import pytest

from tests.stl_builder import box


def found(rest, text):
    return [(hit["kind"], hit.get("mark"), hit["text"]) for hit in rest.search(text=text)["hits"]]


def test_it_finds_every_kind_of_note_newest_first_but_no_draft(review):
    review.publish(summary="Wall of 2 mm")
    review.pin(note="This wall is thin")
    review.person.submit(note="Mind the WALLS")
    review.agent.reply(mark="A", text="The wall is now 3 mm")
    review.pin(note="An unsent wall")
    assert found(review.teammate, "wall") == [
        ("reply", "A", "The wall is now 3 mm"),
        ("submission", None, "Mind the WALLS"),
        ("mark", "A", "This wall is thin"),
        ("version", None, "Wall of 2 mm"),
    ]
    assert found(review.teammate, "thin wall") == [("mark", "A", "This wall is thin")]
    page = review.teammate.search(text="wall", offset=1, limit=2)
    assert ([hit["kind"] for hit in page["hits"]], page["more"]["left_out"]) == (["submission", "mark"], 1)


@pytest.mark.parametrize(
    ("text", "count"), [("ÜBER", 1), ("U\u0308ber", 1), ("стенка", 1), ("支架", 1), ("50%", 1), ("5_%", 0), ("ü.*", 0)]
)
def test_case_is_ignored_in_any_script_and_no_character_is_a_wildcard(review, text, count):
    review.publish(summary="über 50% Стенка 手机支架")
    assert len(found(review.person, text)) == count


@pytest.mark.parametrize(
    "spellings",
    [
        ("Höhe", "Ho\u0308he", "HÖHE"),
        ("Край", "краи\u0306"),
        ("받침", "\u1107\u1161\u11ae\u110e\u1175\u11b7"),
        ("Weiß", "WEISS"),
    ],
)
def test_each_spelling_of_a_word_finds_the_others(review, spellings):
    for size, word in enumerate(spellings, 10):
        review.publish(box(size), summary=word)
    for word in spellings:
        assert [text for _, _, text in found(review.person, word)] == list(reversed(spellings))


def test_without_a_project_it_searches_those_that_the_caller_sees(review, outsider):
    review.publish(summary=f"Only in {review.project}")
    assert [hit["project"] for hit in review.person.rest.search(text=review.project)["hits"]] == [review.project]
    assert outsider.search(text=review.project)["hits"] == []


def test_a_page_holds_the_newest_notes_also_where_older_ones_were_stored_later(review, server):
    review.publish()
    for note in ("late rib", "early rib", "earlier rib"):
        review.pin(note=note)
    review.person.submit()
    server.sql("UPDATE reviews_mark SET created = '2999-01-01 00:00:00' WHERE note = 'late rib'")
    page = review.person.search(text="rib", limit=1)
    assert ([hit["text"] for hit in page["hits"]], page["more"]["left_out"]) == (["late rib"], 2)
