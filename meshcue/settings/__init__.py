"""Django's settings. Everything that a user can set comes from the environment; docs/running.md lists it."""

from meshcue.settings.accounts import *  # noqa: F403
from meshcue.settings.base import *  # noqa: F403
from meshcue.settings.logs import *  # noqa: F403
from meshcue.settings.monitoring import *  # noqa: F403
from meshcue.settings.security import *  # noqa: F403
from meshcue.settings.services import *  # noqa: F403
