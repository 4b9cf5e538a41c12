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
PROBED = """
import meshcue.asgi
from meshcue.data_folder import connect_directly
with connect_directly() as guard:
    print(*(guard.execute(f"SHOW tcp_keepalives_{each}").fetchone()[0] for each in ("idle", "interval", "count")))
"""


def test_a_query_whose_postgres_has_vanished_does_not_wait_the_systems_two_hours(tmp_path, postgres):
    folder = Folder(tmp_path, DATABASE_URL=postgres.new_database())
    assert subprocess.check_output([sys.executable, "-c", PROBING], env=folder.env).split() == [b"5", b"5"]


def test_postgres_gives_up_a_vanished_holder_of_a_turn_after_a_minute(tmp_path, postgres):
    folder = Folder(tmp_path, DATABASE_URL=postgres.new_database())
    idle, interval, count = map(int, subprocess.check_output([sys.executable, "-c", PROBED], env=folder.env).split())
    assert idle + interval * count == 60
