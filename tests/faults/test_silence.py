import subprocess
import sys

from tests.servers import Folder

PROBING = """
import os, socket, meshcue.asgi
from django.db import connection
connection.ensure_connection()
with socket.socket(fileno=os.dup(connection.connection.fileno())) as link:
    print(*(link.getsockopt(socket.IPPROTO_TCP, each) for each in (socket.TCP_KEEPIDLE, socket.TCP_KEEPINTVL)))
connection.close()
connection.close_pool()
"""


def test_a_query_whose_postgres_has_vanished_does_not_wait_the_systems_two_hours(tmp_path, postgres):
    folder = Folder(tmp_path, DATABASE_URL=postgres.new_database())
    assert subprocess.check_output([sys.executable, "-c", PROBING], env=folder.env).split() == [b"5", b"5"]
