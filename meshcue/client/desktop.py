"""The browser of the client's computer."""

import os
import subprocess
import sys

from meshcue.client.program import DETACHED


def open_in_browser(url: str) -> None:
    has_screen = sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    if has_screen and url.startswith(("http://", "https://")):
        # In a process of its own, because a browser may block, and may print into our JSON or MCP stream.
        subprocess.Popen(
            [sys.executable, "-P", "-m", "webbrowser", "-t", url],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            **DETACHED,
        )
