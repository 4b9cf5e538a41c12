from meshcue.client.shortening import MOST_BYTES, as_text, shorten


def test_a_paged_answer_ends_early_and_says_where_to_go_on():
    parts = [{"id": index, "name": "支架" * 40} for index in range(30, 230)]
    answer = {"version": "v2", "parts": parts, "more": {"left_out": 70, "offset": 230, "version": "v2"}}
    shorten("describe", {"offset": 30}, answer)
    assert MOST_BYTES * 0.8 < len(as_text(answer).encode()) <= MOST_BYTES
    following = answer["parts"][-1]["id"] + 1
    assert answer["more"] == {"left_out": 300 - following, "offset": following, "version": "v2"}


def test_any_other_answer_says_what_it_lost():
    answer = {"results": [{"answer": {"points": [[index, 0.5, 0.25] for index in range(8_000)]}}]}
    shorten("batch", {}, answer)
    assert len(as_text(answer).encode()) <= MOST_BYTES
    assert answer["cut"]["results.0.answer.points"] == "1000 of 8000"
    assert answer["results"][0]["answer"]["points"][-1] == [999, 0.5, 0.25]
