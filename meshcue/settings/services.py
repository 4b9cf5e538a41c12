"""The database, the channel layer and the workers."""

from meshcue.contract import limits
from meshcue.settings.base import HOME, env

IMPORT_SECONDS: float = env.float("MESHCUE_IMPORT_SECONDS", default=600)
INTERACTIVE_SECONDS: float = env.float("MESHCUE_INTERACTIVE_SECONDS", default=limits.WAIT_SECONDS)
WORKER_BYTES: int = env.int("MESHCUE_WORKER_MIB", default=6144) * limits.MIB

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": HOME.path / "meshcue.sqlite3",
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CHANNEL_LAYERS = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}
