def test_it_tells_who_did_what_newest_first_and_leaves_drafts_out(review, server):
    review.publish(summary="First {try}", agent_name="Gear bot")
    review.send(note="Too thin")
    review.pin(note="Not sent")
    review.agent.read()
    server.rest("administrator", "--admin").edit_project(project=review.project, title=f"{{0}} {review.project}")
    moments = review.teammate.timeline()["moments"]
    told = [(moment["actor"], moment["text"], moment.get("quote")) for moment in moments]
    assert [moment for moment in told if not moment[1].startswith("showed")] == [
        ("administrator", f"renamed the project to {{0}} {review.project}", None),
        ("Gear bot", "read submission 1", None),
        ("reviewer", "sent submission 1 on v1", "Too thin"),
        ("Gear bot", "published v1", "First {try}"),
    ]
    assert review.teammate.timeline(offset=1, limit=2)["moments"] == moments[1:3]


def test_a_decision_is_one_moment_and_a_change_of_state_is_named(review):
    review.publish()
    review.send()
    review.person.reply(mark="A", version="v1", state="verified")
    review.person.approve(version="v1", note="Good")
    told = [(moment["text"], moment.get("quote")) for moment in review.person.timeline()["moments"]]
    assert told[:3] == [("approved v1", "Good"), ("verified A", None), ("sent submission 1 on v1", None)]
