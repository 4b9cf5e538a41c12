import subprocess

from tests.servers import BIN, Rest, Server


def test_a_failure_does_not_log_the_secret_in_an_address(tmp_path):
    class Logged(Server):
        def spawn(self, *words):
            command = [BIN / "meshcue", *map(str, words)]
            return subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    server = Logged(tmp_path).start()
    try:
        link = server.local.json("POST", "/local/link")["url"].removeprefix(server.url)
        server.sql("alter table reviews_invite rename to lost")
        assert Rest(server).raw("GET", link).status == 500
    finally:
        server.process.terminate()
    log = server.process.communicate(timeout=30)[1]
    assert "Internal Server Error: /join/..." in log
    assert link.removeprefix("/join/") not in log
