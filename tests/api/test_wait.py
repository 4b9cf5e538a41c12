from concurrent.futures import ThreadPoolExecutor

from tests.servers import refused


def test_signing_out_ends_that_sessions_wait(review):
    review.publish()
    guest = review.guest()
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(guest.wait, project=review.project, timeout=20)
        # A person's wait shows nowhere, so this one, begun after it, stands for it.
        review.agent.wait(timeout=0.5)
        assert guest.raw("POST", "/sign-out").status == 302
        with refused("UNAUTHENTICATED", 401):
            waiting.result()
