"""A caller hangs up while the database keeps its work waiting. What that work holds must still be given back."""

import json
import sqlite3
import time
from contextlib import closing

from tests.scaled.teams import publish
from tests.servers import Browser, eventually

# Daphne cancels an application ten seconds after its caller has gone, and again each second.
PAST_DAPHNES_PATIENCE = 14


def guest_of(server):
    publish(server.local, "left")
    guest = Browser(server)
    guest.join(server.local.invite(project="left")["url"])
    return guest


def test_a_page_that_closes_does_not_stay_present(own_server):
    server = own_server(DATABASE_URL="")
    with closing(sqlite3.connect(server.home / "meshcue.sqlite3", isolation_level=None, timeout=30)) as database:
        with guest_of(server).socket("left") as page:
            eventually(lambda: server.sql("SELECT 1 FROM reviews_presence"))
            database.execute("BEGIN IMMEDIATE")
            page.send(json.dumps({"version": "v1", "loaded": True}))
        time.sleep(PAST_DAPHNES_PATIENCE)
    eventually(lambda: not server.sql("SELECT 1 FROM reviews_presence"), 40)
