"""Metrics, each caller's limits, and stopping."""

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from meshcue.extras import require_server_extra
from meshcue.settings.base import env
from meshcue.settings.numbers import whole_number

MOST_AT_ONCE = {kind: whole_number(f"MESHCUE_MOST_{kind.upper()}", most) for kind, most in limits.AT_ONCE.items()}
DRAIN_SECONDS = whole_number("MESHCUE_DRAIN_SECONDS", limits.DRAIN_SECONDS, least=0)

METRICS_TOKEN: str = env.str("MESHCUE_METRICS_TOKEN", default="").strip()
if METRICS_TOKEN:
    require_server_extra("MESHCUE_METRICS_TOKEN", "prometheus_client")
    if len(METRICS_TOKEN) < 16:
        _remedy = "Set MESHCUE_METRICS_TOKEN to what `openssl rand -hex 32` prints."
        raise MeshCueError(Code.INVALID_INPUT, "The metrics token is shorter than 16 characters.", _remedy)
