"""The data folder, and how Django is put together."""

import environ

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from meshcue.home import Home

env = environ.Env()
HOME = Home.find()

SECRET_KEY = env.str("MESHCUE_SECRET_KEY", default="").strip() or HOME.secret("secret_key")
if len(SECRET_KEY) < 32:
    _remedy = "Set MESHCUE_SECRET_KEY to what `openssl rand -hex 32` prints."
    raise MeshCueError(Code.INVALID_INPUT, "The secret key is shorter than 32 characters.", _remedy)
LOCAL_TOKEN = HOME.secret(HOME.token.name)
DEBUG = False

INSTALLED_APPS = [
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "servestatic",
    "models3d",
    "reviews",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "api.guard.Guard",
    "servestatic.middleware.ServeStaticMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "axes.middleware.AxesMiddleware",
    "api.outages.Outages",
]
# The API does without these. It checks the CSRF token of a session itself.
MIDDLEWARE_OF_PAGES = [
    "servestatic.middleware.ServeStaticMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "axes.middleware.AxesMiddleware",
    "api.outages.Outages",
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

DATA_UPLOAD_MAX_MEMORY_SIZE = limits.REQUEST_BYTES

STATIC_URL = "/static/"
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_ALLOW_ALL_ORIGINS = False
SERVESTATIC_IMMUTABLE_FILE_TEST = "^/static/page/assets/"
# uv can install packages as links into its cache.
SERVESTATIC_ALLOW_UNSAFE_SYMLINKS = True

TIME_ZONE = "UTC"
USE_I18N = False
