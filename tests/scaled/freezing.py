"""An import that cannot end, because the process that has it is frozen."""

import signal

from tests.scaled.teams import begin_publishing, publish
from tests.servers import eventually
from tests.stl_builder import box


def freeze_an_import(agent, worker, redis):
    """The process and the job. The worker must have only one geometry process, and it stays in touch with Redis."""
    publish(agent, "ready")
    (frozen,) = worker.geometry_processes()
    frozen.send_signal(signal.SIGSTOP)
    with redis.client() as client:
        earlier = set(client.keys("*.taken.*"))
        job = begin_publishing(agent, "stuck", box(2))
        eventually(lambda: set(client.keys("*.taken.*")) - earlier, 60)
    return frozen, job
