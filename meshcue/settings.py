"""Django's settings. Everything that a user can set comes from the environment; docs/running.md lists it."""

import hashlib

import environ

from meshcue.contract import limits
from meshcue.home import Home

env = environ.Env()
HOME = Home.find()

SECRET_KEY = HOME.secret("secret_key")
LOCAL_TOKEN = HOME.secret(HOME.token.name)
DEBUG = False
LOOPBACK_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
# Set by `meshcue serve --host`.
LAN_HOST: str = env.str("MESHCUE_LAN_HOST", default="")
ALLOWED_HOSTS: list[str] = [*LOOPBACK_HOSTS, *filter(None, [LAN_HOST]), *env.list("MESHCUE_ALLOWED_HOSTS", default=[])]

IMPORT_SECONDS: float = env.float("MESHCUE_IMPORT_SECONDS", default=600)
INTERACTIVE_SECONDS: float = env.float("MESHCUE_INTERACTIVE_SECONDS", default=limits.WAIT_SECONDS)
WORKER_BYTES: int = env.int("MESHCUE_WORKER_MIB", default=6144) * limits.MIB

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "servestatic",
    "models3d",
    "reviews",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "api.guard.guard",
    "servestatic.middleware.ServeStaticMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
ROOT_URLCONF = "meshcue.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "reviews.pages.bundle.context",
            ]
        },
    }
]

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

AUTH_USER_MODEL = "reviews.Person"
# Browsers send a cookie to every port of its host, so two servers with the same names would sign each other out.
_FOLDER_ID = hashlib.sha256(f"cookie name {SECRET_KEY}".encode()).hexdigest()[:10]
SESSION_COOKIE_NAME = f"meshcue_{_FOLDER_ID}_session"
CSRF_COOKIE_NAME = f"meshcue_{_FOLDER_ID}_csrf"
SESSION_COOKIE_AGE = 30 * 24 * 60 * 60
CSRF_FAILURE_VIEW = "reviews.pages.views.stale_form"
# Browsers ignore this header on a plain-HTTP LAN address, and log an error about it.
SECURE_CROSS_ORIGIN_OPENER_POLICY = None
DATA_UPLOAD_MAX_MEMORY_SIZE = limits.REQUEST_BYTES

STATIC_URL = "/static/"
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_ALLOW_ALL_ORIGINS = False
SERVESTATIC_IMMUTABLE_FILE_TEST = "^/static/page/assets/"
# uv can install packages as links into its cache.
SERVESTATIC_ALLOW_UNSAFE_SYMLINKS = True

TIME_ZONE = "UTC"
USE_I18N = False
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"class": "meshcue.logs.Formatter", "format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # At WARNING, Django logs the path of every refused request.
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
