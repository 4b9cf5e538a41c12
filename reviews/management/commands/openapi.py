import json
from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand


class Command(BaseCommand):
    help = "Prints the OpenAPI document."
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> str:
        return json.dumps(import_module(settings.ROOT_URLCONF).api.get_openapi_schema(), indent=1)
