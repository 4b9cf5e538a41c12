"""A caller hangs up while the database keeps its work waiting. What that work holds must still be given back."""

import http.client
import json
import sqlite3
import time
from contextlib import closing

import psycopg

from tests.scaled.teams import publish
from tests.servers import Browser, eventually
from tests.services import LOOPBACK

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


def test_a_request_for_a_page_gives_its_connection_back(own_server, postgres):
    address = postgres.new_database()
    server = own_server(DATABASE_URL=address, MESHCUE_DATABASE_CONNECTIONS="1")
    guest = guest_of(server)
    guest.raw("GET", "/")
    waiting = "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = 'django_session'::regclass"
    with psycopg.connect(address) as database:
        database.execute("LOCK TABLE django_session")
        with closing(http.client.HTTPConnection(LOOPBACK, server.port)) as browser:
            browser.request("GET", "/", headers={"Cookie": guest.cookie_header})
            eventually(lambda: server.sql(waiting), 60)
        time.sleep(PAST_DAPHNES_PATIENCE)
    assert guest.raw("GET", "/").status < 400
