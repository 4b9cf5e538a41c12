"""Metrics, each caller's limits, and stopping."""

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from meshcue.extras import require_server_extra
from meshcue.settings.base import env


def _whole_number(name: str, default: int, least: int) -> int:
    given: str = env.str(name, default="").strip() or str(default)
    if not given.isdecimal() or int(given) < least:
        raise MeshCueError(Code.INVALID_INPUT, f"{name} cannot be {given}.", f"Give a whole number, {least} or more.")
    return int(given)


MOST_AT_ONCE = {kind: _whole_number(f"MESHCUE_MOST_{kind.upper()}", most, 1) for kind, most in limits.AT_ONCE.items()}
DRAIN_SECONDS = _whole_number("MESHCUE_DRAIN_SECONDS", limits.DRAIN_SECONDS, 0)

METRICS_TOKEN: str = env.str("MESHCUE_METRICS_TOKEN", default="").strip()
if METRICS_TOKEN:
    require_server_extra("MESHCUE_METRICS_TOKEN", "prometheus_client")
    if len(METRICS_TOKEN) < 16:
        _remedy = "Set MESHCUE_METRICS_TOKEN to what `openssl rand -hex 32` prints."
        raise MeshCueError(Code.INVALID_INPUT, "The metrics token is shorter than 16 characters.", _remedy)
