"""A reader's folder and shell, in which an example runs as it is printed."""

import os
import shutil
import signal
import subprocess
import time
from contextlib import suppress

from tests.conftest import InProject
from tests.docs.pages import BLOCKS
from tests.servers import BIN, RefusedError, eventually

# Commands that go on until Ctrl-C are ended at their first answer.
_PREAMBLE = """
set -e -o pipefail
briefly() {
  exec 3< <(exec meshcue "$@")
  read -r answer <&3
  kill $! && cat <&3 >/dev/null
  echo "$answer"
}
meshcue() {
  case $1 in serve|watch) briefly "$@";; *) command meshcue "$@";; esac
}
"""


class Stage:
    def __init__(self, example, folder, server, person, samples, receiver):
        self.name, self.text = example
        self.folder, self.server, self.samples, self.receiver = folder, server, samples, receiver
        self.person = person
        # `--host lan` stays on loopback.
        self.env = server.env | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "MESHCUE_LAN_ADDRESS": "127.0.0.2"}
        self.status = 0
        self.says = []
        """Text that the output must hold."""
        self.writes = []
        """Files that must be there afterwards."""
        self._meanwhile = lambda: None

    def give(self, name, content):
        """Puts a file in the reader's folder: bytes, text, or a copy of a path."""
        (target := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, os.PathLike):
            return shutil.copyfile(content, target)
        return target.write_bytes(content if isinstance(content, bytes) else content.encode())

    def printed(self, name, language):
        """Another block of the manual."""
        return next(block.text for block in BLOCKS if (block.name, block.language) == (name, language))

    def replace(self, printed, real):
        """For an address, id or secret that only stands for the reader's own."""
        assert printed in self.text, f"{self.name} no longer has {printed}"
        self.text = self.text.replace(printed, str(real))

    def publish(self, project, *paths, sidecars=(), **fields):
        """A version for each path. Gives the agent's calls in that project."""
        agent = InProject(self.server.local, project)
        for path in paths:
            beside = [agent.rest.upload((self.folder / name).read_bytes(), name) for name in sidecars]
            agent.open(file=[agent.rest.upload(path.read_bytes(), path.name)], sidecars=beside, **fields)
        return agent

    def reviewer(self, project):
        return InProject(self.person, project)

    def as_person(self):
        """The reader is the server's administrator, not an agent."""
        self.env["MESHCUE_TOKEN"] = self.person.token

    def own_data_folder(self):
        """For an example that starts a server of its own."""
        self.env["MESHCUE_HOME"] = str(self.folder / "data")

    def meanwhile(self, act):
        """What a person does while the example runs."""
        self._meanwhile = act

    def when(self, look):
        """Waits for `look` to give something, also while its project or version is not there yet."""

        def patiently():
            try:
                return look()
            except RefusedError as error:
                assert error.code == "NOT_FOUND", error  # noqa: PT017
            time.sleep(0.1)
            return None

        return eventually(patiently, 120)

    def run(self):
        command = ["bash", "-c", _PREAMBLE + self.text]
        options = {"cwd": self.folder, "env": self.env, "stdin": subprocess.DEVNULL, "encoding": "utf-8"}
        with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True, **options) as shell:
            try:
                self._meanwhile()
                output = shell.communicate(timeout=180)[0]
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(shell.pid, signal.SIGKILL)
        assert [line for line in output.splitlines() if line.startswith('{"error"')] == [], output
        assert shell.returncode == self.status, output
        assert [words for words in self.says if words not in output] == [], output
        assert [name for name in self.writes if not (self.folder / name).exists()] == []
