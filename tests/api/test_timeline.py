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
