"""The Claude Code plugin's MCP server: `meshcue-mcp`, or a stand-in for it while it is being installed.

Usage: python launch.py DATA_FOLDER

A client gives a server about 30 s to start, and on a slow line even the MCP library takes longer to download. So the
stand-in needs nothing: it answers from `greeting.json`, and passes the session on once the installation has ended.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from installation import Installation

_PROTOCOLS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
_METHOD_NOT_FOUND = -32601


class StandIn:
    def __init__(self, installation: Installation) -> None:
        self._installation = installation
        self._installer = installation.begin()
        self._greeting = json.loads(Path(__file__).with_name("greeting.json").read_bytes())
        self._handshake: list[bytes] = []

    def serve(self) -> int:
        for line in sys.stdin.buffer:
            if self._installer.poll() == 0:
                self._hand_over(line)
            try:
                message = dict(json.loads(line))
            except (ValueError, TypeError):
                continue
            if message.get("method") in ("initialize", "notifications/initialized"):
                self._handshake.append(line.rstrip() + b"\n")
            if "id" in message and "method" in message:
                answer = self._answer(message["method"], message.get("params") or {})
                _send(json.dumps({"jsonrpc": "2.0", "id": message["id"], **answer}).encode() + b"\n")
        return 0

    def _answer(self, method: str, parameters: dict[str, Any]) -> dict[str, Any]:
        if method == "initialize":
            asked = parameters.get("protocolVersion")
            agreed = {"protocolVersion": asked if asked in _PROTOCOLS else _PROTOCOLS[-1]}
            return {"result": {**agreed, "capabilities": {"tools": {}}, **self._greeting["server"]}}
        if method == "tools/list":
            return {"result": {"tools": self._greeting["tools"]}}
        if method == "tools/call":
            text = json.dumps({"error": {"code": "SERVER_UNAVAILABLE", **self._excuse()}})
            return {"result": {"content": [{"type": "text", "text": text}], "isError": True}}
        if method == "ping":
            return {"result": {}}
        # This also tells a client that probes for a newer protocol to use `initialize`.
        return {"error": {"code": _METHOD_NOT_FOUND, "message": "Method not found"}}

    def _excuse(self) -> dict[str, str]:
        log = self._installation.log
        if not self._installer.poll():
            return {
                "message": "MeshCue is still installing. The first time, it downloads several hundred MB.",
                "next": f"Tell the person, and call again in a minute; no restart is needed. Progress is in {log}.",
            }
        ending = log.read_text(encoding="utf-8", errors="replace")[-800:].strip() if log.exists() else ""
        self._installer = self._installation.begin()
        return {
            "message": f"MeshCue could not be installed. Its log ended: {ending}",
            "next": "Tell the person the cause. Another attempt has begun: call again in a minute.",
        }

    def _hand_over(self, line: bytes) -> NoReturn:
        adapter = subprocess.Popen([self._installation.adapter], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        requests, answers = adapter.stdin, adapter.stdout
        assert requests
        assert answers

        def forward(*lines: bytes) -> None:
            requests.writelines(lines)
            requests.flush()

        def forward_the_rest() -> None:
            with suppress(OSError), requests:
                forward(*self._handshake[1:], line)
                for later in sys.stdin.buffer:
                    forward(later)

        if self._handshake:
            forward(self._handshake[0])
            answers.readline()  # the client has had its answer to `initialize`
        threading.Thread(target=forward_the_rest, daemon=True).start()
        for answer in answers:
            _send(answer)
        os._exit(adapter.wait())  # an ordinary exit aborts if the thread is still reading stdin


def _send(line: bytes) -> None:
    sys.stdout.buffer.write(line)
    sys.stdout.buffer.flush()


def main() -> int:
    installation = Installation(Path(sys.argv[1]).resolve())
    return subprocess.call([installation.adapter]) if installation.is_current() else StandIn(installation).serve()


if __name__ == "__main__":
    sys.exit(main())
