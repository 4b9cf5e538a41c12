def next_submission(review):
    """What the agent reads once the page's next submission has arrived."""
    assert review.agent.wait(timeout=20)["submission"]
    return review.agent.read()["submission"]
